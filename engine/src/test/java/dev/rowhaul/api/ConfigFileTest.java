package dev.rowhaul.api;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.rowhaul.connect.ssh.Ssh;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Secret;
import dev.rowhaul.table.Names;
import dev.rowhaul.table.Setting;
import dev.rowhaul.table.Setting.KeyPart;
import dev.rowhaul.table.Setting.Parent;
import dev.rowhaul.table.Setting.Partitioning;
import dev.rowhaul.table.TableSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigFileTest {
    /** Four lines, so that whatever a test adds starts on line 5. */
    private static final String HEAD = """
            target: postgresql://loader@127.0.0.1/warehouse
            sources:
              shop:
                url: mysql://reader@127.0.0.1/shop
            """;

    private static final Map<String, String> ENVIRONMENT = Map.of("WORD", "a$1\\b ${EMPTY}", "EMPTY", "");

    @TempDir
    Path folder;

    @Test
    void readsEveryKeyOfASource() throws IOException {
        SourceConfig shop = source("""
                password: open sesame
                schema: raw_shop
                session_sql: SET a = 1
                max_connections: 3
                moved_from: old.example:3306/shop
                defaults: {layout: tracked}
                tables:
                  "*": {}
                  tmp_*: {skip: yes}
                  orders:
                """);

        assertThat(shop.name()).isEqualTo("shop");
        assertThat(shop.url()).isEqualTo("mysql://reader@127.0.0.1/shop");
        assertThat(shop.password().value()).isEqualTo("open sesame");
        assertThat(shop.schema()).isEqualTo("raw_shop");
        assertThat(shop.sessionSql()).containsExactly("SET a = 1");
        assertThat(shop.maxConnections()).isEqualTo(3);
        assertThat(shop.movedFrom()).isEqualTo("old.example:3306/shop");
        assertThat(shop.defaults().get(Setting.LAYOUT)).contains(Setting.Layout.TRACKED);
        assertThat(shop.tables().keySet()).containsExactly("*", "tmp_*", "orders");
        assertThat(shop.tables().get("tmp_*").is(Setting.SKIP)).isTrue();
    }

    static Stream<Arguments> settings() {
        KeyPart day = new KeyPart("day", null);
        KeyPart code = new KeyPart("code", "UPPER(c)");
        return Stream.of(
                arguments(Setting.SKIP, "No", false),
                arguments(Setting.AS, "2024", "2024"),
                arguments(Setting.STRATEGY, "ID_WATERMARK", Setting.Strategy.ID_WATERMARK),
                arguments(Setting.LAYOUT, "mirror", Setting.Layout.MIRROR),
                arguments(Setting.NAMES, "keep", Names.KEEP),
                arguments(Setting.KEY, "day", List.of(day)),
                arguments(Setting.KEY, "[]", List.of()),
                arguments(Setting.KEY, "{code: UPPER(c)}", List.of(code)),
                arguments(Setting.KEY, "[day, code: UPPER(c)]", List.of(day, code)),
                arguments(Setting.COLUMNS, "[no, 01, y]", List.of("no", "01", "y")),
                arguments(Setting.EXCLUDE, "pin", List.of("pin")),
                arguments(Setting.WHERE, "day >= '2020-01-01'", "day >= '2020-01-01'"),
                arguments(Setting.TYPES, "{tinyint(1): boolean}", Map.of("tinyint(1)", "boolean")),
                arguments(Setting.GRANT_SELECT_TO, "[a, b]", List.of("a", "b")),
                arguments(Setting.ADOPT, "true", true),
                arguments(Setting.STRICT, "on", true),
                arguments(Setting.ALLOW_EMPTY, "FALSE", false),
                arguments(Setting.ON_REJECT, "set_aside", Setting.OnReject.SET_ASIDE),
                arguments(Setting.ON_DUPLICATE, "first", Setting.OnDuplicate.FIRST),
                arguments(Setting.LABEL, "no", "no"),
                arguments(Setting.PARTITION, "region", new Partitioning("region", Partitioning.By.LIST)),
                arguments(Setting.PARTITION, "{column: at, by: month}", new Partitioning("at", Partitioning.By.MONTH)),
                arguments(Setting.HASH_INCLUDE, "a", List.of("a")),
                arguments(Setting.HASH_EXCLUDE, "b", List.of("b")),
                arguments(Setting.CURSOR, "at", "at"),
                arguments(Setting.CURSOR_FALLBACK, "made", "made"),
                arguments(Setting.OVERLAP, "30s", Duration.ofSeconds(30)),
                arguments(Setting.OVERLAP, "15m", Duration.ofSeconds(900)),
                arguments(Setting.OVERLAP_IDS, "010", 10L),
                arguments(Setting.DAYS_BACK, "14", 14L),
                arguments(Setting.LOOKBACK, "6h", Duration.ofSeconds(21_600)),
                arguments(Setting.RECONCILE, "7d", Duration.ofSeconds(604_800)),
                arguments(Setting.PARENT, "orders", new Parent("orders", List.of(), List.of())),
                arguments(
                        Setting.PARENT,
                        "{table: orders, columns: order_id, references: [id]}",
                        new Parent("orders", List.of("order_id"), List.of("id"))));
    }

    @ParameterizedTest
    @MethodSource("settings")
    void readsASetting(Setting<Object> setting, String yaml, Object expected) throws IOException {
        TableSettings read = source("defaults:\n  " + setting + ": " + yaml).defaults();

        assertThat(read.get(setting)).contains(expected);
    }

    @Test
    void knowsEverySetting() throws IllegalAccessException {
        List<String> declared = new ArrayList<>();
        for (var field : Setting.class.getFields()) {
            declared.add(field.get(null).toString());
        }

        // A key of the source, not of a table.
        declared.removeAll(List.of("moved_from", "publication", "server_id"));

        assertThat(SettingsReader.KEYS).containsExactlyInAnyOrderElementsOf(declared);
    }

    @ParameterizedTest
    @ValueSource(strings = {"tables: [a, b]", "tables:\n  - a\n  - b: {skip: no}", "tables:\n  a:\n  b: ~"})
    void tablesMayBeListedByName(String yaml) throws IOException {
        assertThat(source(yaml).tables().keySet()).containsExactly("a", "b");
    }

    @ParameterizedTest
    @ValueSource(strings = {"007", "1e3", "0x1F", "1_000", "1.50", "yes", "2001-01-01", "p@:/#%d", "a$$b$c"})
    void anUnquotedPasswordIsKeptAsTyped(String typed) throws IOException {
        assertThat(source("password: " + typed).password().value()).isEqualTo(typed);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            <${WORD}>            | <a$1\\b ${EMPTY}>
            ${UNSET:-one two}    | one two
            ${EMPTY:-other}      | other
            x${EMPTY}${UNSET:-}y | xy
            $${UNSET}            | ${UNSET}
            """)
    void expandsVariablesOnce(String typed, String expected) throws IOException {
        assertThat(source("schema: " + typed).schema()).isEqualTo(expected);
    }

    @Test
    void readsTheSettingsOfALog() throws IOException {
        TableSettings settings = source(
                        "publication: shared\nserver_id: 4294967295\ndefaults: {skip_events: [delete, update]}")
                .defaults();

        assertThat(settings.get(Setting.PUBLICATION)).contains("shared");
        assertThat(settings.get(Setting.SERVER_ID)).contains(4_294_967_295L);
        assertThat(settings.get(Setting.SKIP_EVENTS).orElseThrow())
                .containsOnly(Setting.SkippedEvent.DELETE, Setting.SkippedEvent.UPDATE);
    }

    @Test
    void ownKeysWinOverMergedOnesAndEarlierMergesOverLater() throws IOException {
        TableSettings orders = source("""
                x-first: &first {cursor: a, label: first}
                x-second: &second {cursor: b, label: second, as: second}
                tables:
                  orders: {cursor: own, <<: [*first, *second]}
                """).tables().get("orders");

        assertThat(orders.get(Setting.CURSOR)).contains("own");
        assertThat(orders.get(Setting.LABEL)).contains("first");
        assertThat(orders.get(Setting.AS)).contains("second");
    }

    @Test
    void mergesOfMergesDoNotMultiplyTheWork() throws IOException {
        StringBuilder yaml = new StringBuilder("x-0: &a0 {cursor: deep}\n");
        for (int i = 1; i <= 100; i++) {
            yaml.append("x-" + i + ": &a" + i + " {<<: [*a" + (i - 1) + ", *a" + (i - 1) + "]}\n");
        }

        assertThat(source(yaml + "defaults: *a100").defaults().get(Setting.CURSOR))
                .contains("deep");
    }

    @Test
    void readsFilesAsWindowsSavesThem() throws IOException {
        String yaml = (HEAD + "    schema: žluť🐘\n").replace("\n", "\r\n");
        for (byte[] bytes : List.of(("\uFEFF" + yaml).getBytes(UTF_8), yaml.getBytes(UTF_16))) {
            Path file = Files.write(folder.resolve("rowhaul.yaml"), bytes);

            assertThat(ConfigFile.read(file).sources().get(0).schema()).isEqualTo("žluť🐘");
        }
    }

    @Test
    void picksATargetAndNeedsOnlyItsVariables() throws IOException {
        Path file = write("""
                targets:
                  dev: embedded:data/dev
                  home: embedded:~/dev
                  test: {url: "postgresql://loader@127.0.0.1/test", password: 0042, schema: marts}
                  prod: ${ROWHAUL_UNSET}
                sources: {shop: "mysql://reader@127.0.0.1/shop"}
                """);

        assertThat(ConfigFile.read(file, "dev").target().url()).isEqualTo("embedded:" + folder.resolve("data/dev"));
        assertThat(ConfigFile.read(file, "home").target().url())
                .isEqualTo(
                        "embedded:" + System.getenv().getOrDefault("HOME", System.getProperty("user.home")) + "/dev");
        assertThat(ConfigFile.read(file, "test").target().password().value()).isEqualTo("0042");
        assertThatThrownBy(() -> ConfigFile.read(file)).hasMessageContaining("--target: dev, home, test, prod.");
        assertThatThrownBy(() -> ConfigFile.read(file, "live")).hasMessageContaining("no entry of that name");
    }

    @Test
    void theExampleIsValid() {
        Config config = ConfigFile.read(Path.of("../examples/rowhaul.yaml"), "dev", Map.of("SHOP_PASSWORD", "007"));

        assertThat(config.sources()).extracting(SourceConfig::name).containsExactly("shop", "crm");
    }

    static Stream<Arguments> faults() {
        return Stream.of(
                arguments("pasword: hush", 5, "unknown key `pasword` in `shop`. Did you mean `password`?"),
                arguments("tables:\n  a:\n    stratgy: full", 7, "Did you mean `strategy`?"),
                arguments("defaults: {label: a,hush}", 5, "unknown key in `defaults`"),
                arguments("defaults: {label:hush}", 5, "Did you mean `label`?"),
                arguments("schema: a\nschema: hush", 6, "`schema` is already set on line 5"),
                arguments("tables: [a, a]", 5, "listed twice"),
                arguments("tables: []", 5, "remove the key to sync every table"),
                arguments("tables:", 5, "`tables` has no value"),
                arguments("password: ${UNSET}hush", 5, "variable UNSET is not set"),
                arguments("password: a${hush", 5, "write $${"),
                arguments("password: [hush]", 5, "must be a single value"),
                arguments("password: #hush", 5, "needs quotes"),
                arguments("password: !hush", 5, "needs quotes"),
                arguments("password: !hush hush", 5, "needs quotes"),
                arguments("password: &hush", 5, "needs quotes"),
                arguments("password: &hush hush", 5, "needs quotes"),
                arguments("password: *hush", 5, "in quotes"),
                arguments("password: @hush", 5, "starts with a symbol"),
                arguments("password: hush: hush", 5, "not valid YAML"),
                arguments("password:hush\nschema: a", 5, "space after each colon"),
                arguments("password: \"hush\nschema: a", 5, "not closed"),
                arguments("password: \"\\qhush\"", 5, "single quotes"),
                arguments("password: hush\u0001", 5, "control character"),
                arguments("defaults: {label: ${WORD}}", 5, "a variable needs quotes"),
                arguments("defaults: {label: hush", 5, "closing bracket"),
                arguments("defaults:\n\tlabel: hush", 6, "tab"),
                arguments("tables:\n  *: {}", 6, "as in \"*\""),
                arguments("tables:\n  *_old: {}", 6, "as in \"*\""),
                arguments("schema:\u00a0a\npassword: hush", 5, "no-break space"),
                arguments("defaults: hush", 5, "must be a map"),
                arguments("defaults: &loop {<<: *loop}", 5, "contains itself"),
                arguments("defaults: {where: null}", 5, "has no value"),
                arguments("defaults: {skip: hush}", 5, "true or false"),
                arguments("defaults: {layout: hush}", 5, "one of mirror, tracked"),
                arguments("defaults: {overlap: 15}", 5, "such as 30s"),
                arguments("defaults: {partition: {by: day}}", 5, "`partition` has no `column`"),
                arguments("max_connections: 0", 5, "from 1 to 1024"),
                arguments("schema: ${EMPTY}", 5, "is empty"));
    }

    @ParameterizedTest
    @MethodSource("faults")
    void aFaultNamesItsLineAndItsFixButNoValue(String yaml, int line, String fix) {
        Failure failure = catchThrowableOfType(Failure.class, () -> source(yaml));

        assertThat(failure.kind()).isEqualTo(Failure.Kind.CONFIG);
        assertThat(failure)
                .hasMessageStartingWith(folder.resolve("rowhaul.yaml") + ", line " + line + ": ")
                .hasMessageContaining(fix)
                .hasMessageNotContaining("hush")
                .hasNoCause();
    }

    @Test
    void aFileThatCannotBeUsedSaysWhy() throws IOException {
        assertRefused(folder.resolve("absent.yaml"), "does not exist");
        assertRefused(folder, "cannot be read");
        assertRefused(write("# nothing\n"), "is empty");
        assertRefused(write("```yaml\n" + HEAD + "```\n"), "line 1: this is a Markdown fence");
        assertRefused(write("target: 'embedded:'\n"), "line 1: an embedded target needs a folder");
        assertRefused(write(HEAD.replace("mysql:", "myqsl:")), "line 4: unknown URL scheme");
        assertRefused(write("sources: {}\n"), "has no `target`");
        assertRefused(write("target: embedded:db\nsources:\n"), "line 2: `sources` is empty");
        assertRefused(write(HEAD + "---\na: b\n"), "line 5: a second YAML document");
        assertRefused(write(HEAD + "#".repeat(3 << 20)), "larger than 3 MB");
        assertRefused(write("a: " + "[".repeat(100_000)), "nests too deeply");
        assertRefused(Files.writeString(folder.resolve("latin.yaml"), "a: é\n", ISO_8859_1), "Save it as UTF-8");
    }

    @Test
    void readsTunnels() throws IOException {
        SourceConfig shop = source("""
                max_rows_per_second: 500
                ssh: {host: Jump.example, port: 2222, user: ann, key: keys/id, passphrase: 007, mode: auto,
                      host_key_checking: off, known_hosts: hosts}
                """);
        TargetConfig target = ConfigFile.read(write(HEAD.replaceFirst(
                        "(postgresql:.*)", "{url: '$1', ssh: {host: j, user: bo, password: pw-of-bo}}")))
                .target();

        assertThat(shop.maxRowsPerSecond()).isEqualTo(500);
        assertThat(shop.ssh())
                .isEqualTo(Ssh.of("jump.example", 2222, "ann")
                        .withKey(folder.resolve("keys/id").toString(), new Secret("007"))
                        .withMode(Ssh.Mode.AUTO)
                        .withHostKeys(Ssh.HostKeyChecking.OFF, folder.resolve("hosts")));
        assertThat(target.ssh())
                .isEqualTo(new Ssh(
                        "j",
                        22,
                        "bo",
                        null,
                        null,
                        new Secret("pw-of-bo"),
                        Ssh.Mode.SSH,
                        Ssh.HostKeyChecking.ACCEPT_NEW,
                        null));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {host: j, user: ann}                                | has neither a `key` nor a `password`
            {host: j, key: k}                                   | has no `user`
            {host: "ann@j:22", user: ann, key: k}               | the SSH host must be one name
            {host: j, user: ann, key: k, host_key_checking: on} | must be one of accept-new, strict, off
            """)
    void refusesAWrongTunnel(String ssh, String why) {
        assertThatThrownBy(() -> source("ssh: " + ssh)).hasMessageContainingAll("line 5", why);
    }

    private static void assertRefused(Path file, String why) {
        assertThatThrownBy(() -> ConfigFile.read(file))
                .isInstanceOf(Failure.class)
                .hasMessageContaining(why);
    }

    private SourceConfig source(String keys) throws IOException {
        return ConfigFile.read(write(HEAD + keys.indent(4)), null, ENVIRONMENT)
                .sources()
                .get(0);
    }

    private Path write(String yaml) throws IOException {
        return Files.writeString(folder.resolve("rowhaul.yaml"), yaml);
    }
}
