package dev.rowhaul.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.cli.Program.Outcome;
import dev.rowhaul.testing.Server;
import dev.rowhaul.testing.TestDatabase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BadInputTest {
    @AutoClose
    final TestDatabase source = Server.MARIADB.newDatabase();

    @AutoClose
    final TestDatabase target = Server.POSTGRES.newDatabase();

    @TempDir
    Path folder;

    @BeforeEach
    void fillSource() {
        source.execute("CREATE TABLE items (id int PRIMARY KEY); INSERT INTO items VALUES (1), (2)");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            myqsl://reader:hush-1@127.0.0.1/shop      | mysql, mariadb, postgresql
            reader:hush-1@127.0.0.1/shop              | scheme://user@host:port/database
            mysql://reader:hush 1@127.0.0.1:port/shop | scheme://user@host:port/database
            """)
    void aWrongUrl(String url, String fix) {
        assertThat(fails(2, "hush", url, target.ownerUrl())).contains(fix);
    }

    @Test
    void theTildeOfAnEmbeddedFolderIsTheShellsHome() throws IOException {
        Path taken = Files.createFile(folder.resolve("warehouse"));

        Outcome outcome = Program.in(folder)
                .with("HOME", folder.toString())
                .run("sync", source.readerUrl(), "embedded:~/warehouse");

        assertThat(outcome.exited(2).error()).contains(taken + " is a file");
    }

    @Test
    void aWrongPassword() {
        assertThat(fails(3, "hush", withPassword(source.readerUrl(), "hush-1"), target.ownerUrl()))
                .contains("wrong password for the user " + user(source.readerUrl()));
        assertThat(fails(4, "hush", source.readerUrl(), withPassword(target.ownerUrl(), "hush-1")))
                .contains("wrong password for the user " + user(target.ownerUrl()));
    }

    @Test
    void aHostThatRefuses() throws IOException {
        // Bound but not listening, so that the port is ours and nothing answers.
        try (Socket held = new Socket()) {
            held.bind(new InetSocketAddress(InetAddress.getAllByName("127.0.0.1")[0], 0));
            String rest = "://reader:hush-1@127.0.0.1:" + held.getLocalPort() + "/shop";

            assertThat(fails(3, "hush", "mysql" + rest, target.ownerUrl())).contains("Check the host and port");
            assertThat(fails(4, "hush", source.readerUrl(), "postgresql" + rest))
                    .contains("Check the host and port");
        }
    }

    @Test
    void aKeyColumnThatDoesNotExist() throws IOException {
        writeFile("tables: {items: {key: item_id}}");

        assertThat(fails(3, password(source.readerUrl()))).contains(".items: ", "item_id", "Its columns are id");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            pasword: hush   | Did you mean `password`?
            password: @hush | quote a value
            """)
    void aWrongYamlLine(String line, String fix) throws IOException {
        writeFile(line);

        assertThat(fails(2, "hush")).contains("rowhaul.yaml, line 5: ", fix);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            hush@a:b/c#d%e f | hush@a:b/c#d%e f
            hush@a:b/c#d%e f | hush%40a%3Ab%2Fc%23d%25e%20f
            """)
    void awkwardPasswordsWorkInUrls(String password, String typed) {
        setPasswords(password);

        syncs(
                Program.in(folder),
                "hush",
                withPassword(source.readerUrl(), typed),
                withPassword(target.ownerUrl(), typed));
    }

    @Test
    void aFileFromWindowsWithANumericPasswordReadsLikeACleanOne() throws IOException {
        setPasswords("00731e94052");
        Files.writeString(
                folder.resolve("rowhaul.yaml"),
                "\uFEFFtarget:\r\n  url: " + withPassword(target.ownerUrl(), "") + "\r\n  password: 00731e94052\r\n"
                        + "sources:\r\n  shop:\r\n    url: " + withPassword(source.readerUrl(), "")
                        + "\r\n    password: 00731e94052\r\n");

        syncs(Program.in(folder), "731e94052");
    }

    @Test
    void theTargetsPasswordMayComeFromPgpassword() {
        String password = password(target.ownerUrl());
        String[] urls = {source.readerUrl(), withPassword(target.ownerUrl(), "")};

        assertThat(fails(4, password, urls)).contains("PGPASSWORD");
        syncs(Program.in(folder).with("PGPASSWORD", password), password, urls);
    }

    @Test
    void theTargetsPasswordMayComeFromPgpass() throws IOException {
        setPasswords("hush:1");
        Files.writeString(folder.resolve(".pgpass"), "*:*:" + target.name() + ":*:hush\\:1\n");

        syncs(
                Program.in(folder).with("HOME", folder.toString()).with("PGPASSFILE", ""),
                "hush",
                withPassword(source.readerUrl(), "hush:1"),
                withPassword(target.ownerUrl(), ""));
    }

    /** Returns the one message. With --debug, since a stack trace is the likeliest place for a leak. */
    private String fails(int exitCode, String secret, String... urls) {
        Outcome outcome = sync(Program.in(folder), urls).exited(exitCode).hides(secret);
        assertThat(state()).doesNotContain(secret);
        return outcome.error();
    }

    private void syncs(Program program, String secret, String... urls) {
        sync(program, urls).exited(0).hides(secret);
        assertThat(query("SELECT count(*) FROM " + source.name() + ".items")).isEqualTo("2");
        assertThat(state()).contains("items").doesNotContain(secret);
    }

    private static Outcome sync(Program program, String... urls) {
        return urls.length == 0 ? program.run("sync", "--debug") : program.run("sync", "--debug", urls[0], urls[1]);
    }

    /** Every row of the state schema. */
    private String state() {
        return query("""
                SELECT coalesce(string_agg(query_to_xml(
                  format('SELECT t::text FROM _rowhaul.%I t', tablename), true, false, '')::text, ''), '')
                FROM pg_tables WHERE schemaname = '_rowhaul'""");
    }

    /** The test kit logs in as the owner with the first password, so that is put back first. */
    private String query(String query) {
        target.executeAsAdmin(
                "ALTER ROLE " + user(target.ownerUrl()) + " PASSWORD '" + password(target.ownerUrl()) + "'");
        return target.value(query);
    }

    private void setPasswords(String password) {
        source.execute("ALTER USER " + user(source.readerUrl()) + " IDENTIFIED BY '" + password + "'");
        target.executeAsAdmin("ALTER ROLE " + user(target.ownerUrl()) + " PASSWORD '" + password + "'");
    }

    private void writeFile(String fifthLine) throws IOException {
        Files.writeString(
                folder.resolve("rowhaul.yaml"),
                "target: " + target.ownerUrl() + "\nsources:\n  shop:\n    url: " + source.readerUrl() + "\n    "
                        + fifthLine + "\n");
    }

    private static String withPassword(String url, String typed) {
        return url.replace(":" + password(url) + "@", typed.isEmpty() ? "@" : ":" + typed + "@");
    }

    private static String user(String url) {
        return URI.create(url).getUserInfo().split(":")[0];
    }

    private static String password(String url) {
        return URI.create(url).getUserInfo().split(":")[1];
    }
}
