package dev.rowhaul.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.rowhaul.connect.tls.SslMode;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Secret;
import dev.rowhaul.run.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EndpointTest {
    private static final Map<String, String> NO_VARIABLES = Map.of("PGPASSFILE", "/dev/null");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mysql://ann:pw-one@db.example/shop                      | MYSQL      | db.example:3306/shop | ann    | pw-one
            MARIADB://ann@DBI.example:3307                          | MYSQL      | dbi.example:3307/    | ann    |
            mysql+pymysql://ann:@localhost/                         | MYSQL      | 127.0.0.1:3306/      | ann    |
            jdbc:mysql://h/shop?user=ann&password=p@ss/1&sslMode=require | MYSQL | h:3306/shop          | ann    | p@ss/1
            jdbc:postgresql://h:5433/dw?user=ann@corp&password=a+b%26 | POSTGRESQL | h:5433/dw          | ann@corp | a+b&
            postgres://ann@[::1]:5433/my%20db%2F1                   | POSTGRESQL | [::1]:5433/my db/1   | ann    |
            postgresql+psycopg2://ann@h                             | POSTGRESQL | h:5432/ann           | ann    |
            postgresql:///dw?host=h&port=1&user=ann                 | POSTGRESQL | h:1/dw               | ann    |
            postgresql://ann@corp:pw-one@h_1/my@db                  | POSTGRESQL | h_1:5432/my@db       | ann@corp | pw-one
            """)
    void readsEachSpelling(String url, Protocol protocol, String location, String user, String password) {
        Endpoint endpoint = parse(url);

        assertThat(endpoint.protocol()).isEqualTo(protocol);
        assertThat(endpoint.location()).isEqualTo(location);
        assertThat(endpoint.user()).isEqualTo(user);
        assertThat(endpoint.password()).isEqualTo(password == null ? null : new Secret(password));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "p@ss",
                "p:s:s",
                "p/ss",
                "p#ss",
                "100%",
                "%zz%41",
                "%e9t",
                "p?ss",
                "p s+s",
                "123/456",
                "@:/#%? x",
                "a@b/c@d",
                "/pw?"
            })
    void takesAPasswordThatWasNotEncoded(String password) {
        Endpoint endpoint = parse("mysql://ann:" + password + "@h:3307/shop?sslmode=require");

        assertThat(endpoint.password().value()).isEqualTo(password);
        assertThat(endpoint.location()).isEqualTo("h:3307/shop");
    }

    @Test
    void followsLibpqWhereASpellingIsAmbiguous() {
        assertThat(parse("mysql://ann:x%41y@h/shop").password().value()).isEqualTo("xAy");
        assertThat(parse("mysql://ann:front@x/y@h").location()).isEqualTo("x:3306/y@h");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            oracle://ann:hush-1@h/x                           | unknown URL scheme oracle. Valid ones are mysql,
            ann:hush-2@h/x                                    | Its form is scheme://user@host:port/database
            mysql://ann:hush-3@h:port/x                       | cannot read the database URL
            mysql://ann:hush-4/x                              | cannot read the database URL
            postgresql://ann:hush-5@a,b/x                     | one host
            mysql://ann:hush-6@h:70000/x                      | the port must be a whole number from 1 to 65535
            mysql://ann:hush-7@h/x?allowLocalInfile=true      | unknown parameter allowlocalinfile. Valid ones are user, password, sslmode
            postgresql://h/x?socketFactory=a.B                | unknown parameter socketfactory
            mysql://h/x?password=front&hush=8                 | unknown parameter. Valid
            mysql://ann:1?hush=9@h/x                          | & as %26
            mysql://h/x?sslmode=yes                           | sslmode must be disable, allow, prefer, require
            mysql://h/x?connect_timeout=5s                    | connect_timeout, in seconds, must be
            postgresql:///x?host=/run/postgresql              | not through a Unix socket
            """)
    void refusesABadUrlWithoutQuotingItsPassword(String url, String message) {
        Failure failure = catchThrowableOfType(Failure.class, () -> parse(url));

        assertThat(failure.kind()).isEqualTo(Failure.Kind.CONFIG);
        assertThat(failure)
                .hasMessageContaining(message)
                .hasMessageNotContaining("hush")
                .hasNoCause();
    }

    @Test
    void masksThePasswordEvenOfARefusedUrl() {
        assertThatThrownBy(() -> parse("oracle://ann:first%2dsecret@h/x")).isInstanceOf(Failure.class);
        assertThatThrownBy(() -> parse("mysql://ann:second-secret@h:port/x")).isInstanceOf(Failure.class);

        assertThat(Secrets.redact("first%2dsecret first-secret second-secret")).isEqualTo("*** *** ***");
        assertThat(parse("mysql://h/x?password=third-secret").toString()).doesNotContain("third-secret");
    }

    @Test
    void variablesFillInOnlyWhatAPostgresUrlLeavesOut() {
        Map<String, String> variables = Map.of(
                "PGHOST",
                "envhost",
                "PGPORT",
                "6000",
                "PGUSER",
                "envuser",
                "PGDATABASE",
                "envdb",
                "PGPASSWORD",
                "from-env",
                "PGSSLMODE",
                "verify-full",
                "PGSSLROOTCERT",
                "ca.pem",
                "PGCONNECT_TIMEOUT",
                "3",
                "PGOPTIONS",
                "-c a=b");

        assertThat(EndpointParser.parse("postgresql://", null, variables))
                .isEqualTo(new Endpoint(
                        Protocol.POSTGRESQL,
                        "envhost",
                        6000,
                        "envdb",
                        "envuser",
                        new Secret("from-env"),
                        Map.of(
                                "sslmode",
                                "verify-full",
                                "sslrootcert",
                                "ca.pem",
                                "connect_timeout",
                                "3",
                                "options",
                                "-c a=b")));
        Endpoint explicit = EndpointParser.parse("postgresql://ann:from-url@h:1/dw?sslmode=disable", null, variables);
        assertThat(explicit.location()).isEqualTo("h:1/dw");
        assertThat(explicit.password().value()).isEqualTo("from-url");
        assertThat(explicit.sslMode()).isEqualTo(SslMode.DISABLE);
        assertThat(EndpointParser.parse("postgresql://ann:from-url@h", new Secret("given-one"), variables)
                        .password()
                        .value())
                .isEqualTo("given-one");
        assertThat(EndpointParser.parse("mysql://ann@h", null, variables))
                .isEqualTo(new Endpoint(Protocol.MYSQL, "h", 3306, "", "ann", null, Map.of()));
    }

    @Test
    void takesTheFirstMatchingLineOfThePasswordFile(@TempDir Path home) throws IOException {
        Files.writeString(home.resolve(".pgpass"), """
                # h:5432:dw:ann:comment
                h:5433:dw:ann:other-port
                h:*:dw:ann:co\\:lon\\\\\r
                \\:\\:1:*:*:*:for-ipv6
                *:*:*:ann:for-any
                """);
        Files.writeString(home.resolve("named"), "*:*:*:*:from-named");
        Map<String, String> variables = Map.of("HOME", home.toString());

        assertThat(password("postgresql://ann@h/dw", variables)).isEqualTo("co:lon\\");
        assertThat(password("postgresql://ann@[::1]/dw", variables)).isEqualTo("for-ipv6");
        assertThat(password("postgresql://ann@h/other", variables)).isEqualTo("for-any");
        assertThat(EndpointParser.parse("postgresql://bob@h/dw", null, variables)
                        .password())
                .isNull();
        assertThat(password("postgresql://bob@h/dw", Map.of("PGPASSFILE", home + "/named")))
                .isEqualTo("from-named");
    }

    @ParameterizedTest
    @CsvSource({
        "mysql://db.example/x, PREFER",
        "mysql://127.0.0.1.example/x, PREFER",
        "mysql://localhost/x, ALLOW",
        "mysql://localhost/x?sslmode=prefer, PREFER",
        "postgresql://h/x?sslmode=require&sslrootcert=ca.pem, VERIFY_CA"
    })
    void skipsTlsOnlyOnLoopbackAndUnasked(String url, SslMode mode) {
        assertThat(parse(url).sslMode()).isEqualTo(mode);
    }

    private static Endpoint parse(String url) {
        return EndpointParser.parse(url, null, NO_VARIABLES);
    }

    private static String password(String url, Map<String, String> variables) {
        return EndpointParser.parse(url, null, variables).password().value();
    }
}
