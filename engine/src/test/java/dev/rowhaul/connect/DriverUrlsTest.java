package dev.rowhaul.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Secret;
import dev.rowhaul.run.Secrets;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The URLs of SQL Server, Firebird and other databases. */
class DriverUrlsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sqlserver://ann:pw-1@h/shop                                            | sqlserver | h:1433/shop       | shop | {}
            mssql://ann:pw-1@h\\SQLEXPRESS/shop                                    | sqlserver | h\\SQLEXPRESS/shop | shop | {instance=SQLEXPRESS}
            mssql://ann:pw-1@h%5CB:1500/shop                                       | sqlserver | h:1500/shop       | shop | {instance=B}
            mssql+pyodbc://ann:pw-1@h/shop?driver=ODBC+18&TrustServerCertificate=yes | sqlserver | h:1433/shop     | shop | {sslmode=require}
            jdbc:sqlserver://h:9;databaseName=a b;user=ann;password=pw-1;encrypt=true; | sqlserver | h:9/a b       | a b  | {sslmode=verify-full}
            jdbc:sqlserver://;serverName=h;instanceName=B;database={a;}}b};userName=ann;password={pw-1} | sqlserver | h\\B/a;}b | a;}b | {instance=B}
            firebird://ann:pw-1@h//data/shop.v2.fdb                                | firebird  | h:3050//data/shop.v2.fdb | shop.v2 | {}
            firebird+fdb://ann:pw-1@h:9/shop?charset=WIN1250                       | firebird  | h:9/shop          | shop | {charset=WIN1250}
            firebird://ann:pw-1@h/C:\\Data\\SHOP.FDB                               | firebird  | h:3050/C:\\Data\\SHOP.FDB | SHOP | {}
            jdbc:firebirdsql://h//d/shop.fdb?user=ann&password=pw-1&roleName=R     | firebird  | h:3050//d/shop.fdb | shop | {role=R}
            jdbc:firebirdsql:db/9:/d/shop.fdb?user=ann&password=pw-1&encoding=UTF8 | firebird  | db:9//d/shop.fdb  | shop | {charset=UTF8}
            """)
    void readsEachSpelling(String url, String scheme, String location, String shortName, String parameters) {
        Endpoint endpoint = EndpointParser.parse(url, null, Map.of());

        assertThat(endpoint.scheme()).isEqualTo(scheme);
        assertThat(endpoint.location()).isEqualTo(location);
        assertThat(endpoint.shortName()).isEqualTo(shortName);
        assertThat(endpoint.user()).isEqualTo("ann");
        assertThat(endpoint.password()).isEqualTo(new Secret("pw-1"));
        assertThat(new TreeMap<>(endpoint.parameters())).hasToString(parameters);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            firebird://ann:12/x/y@h//d/shop.fdb                 | 12/x/y
            jdbc:sqlserver://h;user=ann;password={a;b&c=%41 +@} | a;b&c=%41 +@
            sqlserver://ann:a;b=c@h/shop                        | a;b=c
            """)
    void keepsAnUnencodedPasswordWhole(String url, String password) {
        assertThat(EndpointParser.parse(url, null, Map.of()).password()).isEqualTo(new Secret(password));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            firebird://ann:hush@h/                                  | must name its database
            firebird://ann:hush@h/x?wireCrypt=DISABLED              | unknown parameter wirecrypt
            mysql://ann:hush@h\\B/x                                 | cannot read the database URL
            jdbc:sqlserver://h;password=y9;hush                     | goes in {braces}
            jdbc:sqlserver://h;password=y9;hush=1                   | unknown parameter.
            jdbc:sqlserver://h;encrypt=perhaps;password=hush        | encrypt must be
            jdbc:sqlserver://h;encrypt=strict;password=hush         | (TDS 8) is not supported
            sqlserver://ann:hush@h/x?encrypt=true&sslmode=disable   | Keep only sslmode
            """)
    void refusesWithoutQuotingThePassword(String url, String words) {
        assertThatThrownBy(() -> EndpointParser.parse(url, null, Map.of()))
                .isInstanceOf(Failure.class)
                .hasMessageContaining(words)
                .hasMessageNotContaining("hush");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jdbc:sqlite:/d/a@b/shop.db?password=secret-1&x=y                 | secret-1    | jdbc:sqlite:/d/a@b/shop.db
            jdbc:oracle:thin:ann/secret-2@//h:1521/shop                      | secret-2    | jdbc:oracle:thin://h:1521/shop
            jdbc:db2://h:50000/shop:user=ann@corp;password=secret-3;         | secret-3    | jdbc:db2://h:50000/shop
            jdbc:h2:./shop;USER=ann;PWD={secret;4}                           | secret;4    | jdbc:h2:./shop
            jdbc:teradata://shop/USER=ann,PASSWORD=secret-5,TMODE=ANSI       | secret-5    | jdbc:teradata://shop
            jdbc:other://ann:sec?r=et@6@h:1/shop?ssl=true                    | sec?r=et@6  | jdbc:other://h:1/shop
            jdbc:other://ann@corp:secret-8@h:1/shop                          | secret-8    | jdbc:other://h:1/shop
            jdbc:other://ann@h:1/shop?user=a@b&password=secret-9             | secret-9    | jdbc:other://ann@h:1/shop
            jdbc:tibero:thin:ann/secret-10@h:1:shop                          | secret-10   | jdbc:tibero:thin:h:1:shop
            jdbc:p6spy:oracle:oci:ann/secret-11@shop                         | secret-11   | jdbc:p6spy:oracle:oci:shop
            jdbc:other://h/shop?access_token=secret-7                        | secret-7    | jdbc:other://h/shop
            """)
    void showsOfAnotherDriversUrlOnlyWhereItLeads(String url, String secret, String location) {
        Endpoint endpoint = EndpointParser.parse(url, null, Map.of());

        assertThat(endpoint.location()).isEqualTo(location);
        assertThat(endpoint.shortName()).isEqualTo("shop");
        assertThat(endpoint.jdbcUrl().text()).isEqualTo(url);
        assertThat(endpoint.toString()).doesNotContain(secret);
        assertThat(Secrets.redact("refused " + secret + ".")).isEqualTo("refused ***.");
    }

    @Test
    void settingsThatNameTheDatabaseAreKeptForItsIdentity() {
        String url =
                "jdbc:oracle:thin:ann/secret-3@(DESCRIPTION=(ADDRESS=(HOST=one)(PORT=1521))(CONNECT_DATA=(SID=shop)))";
        assertThat(Endpoint.parse(url, null).namingSettings()).isEqualTo(";HOST=one;PORT=1521;SID=shop");
    }
}
