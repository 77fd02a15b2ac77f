package dev.rowhaul.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rowhaul.cli.Program.Outcome;
import dev.rowhaul.testing.Server;
import dev.rowhaul.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompareTest {
    @AutoClose
    static final TestDatabase DATABASE = Server.POSTGRES.newDatabase();

    @TempDir
    Path folder;

    @BeforeEach
    void createSchema() {
        DATABASE.execute("CREATE SCHEMA s");
    }

    @AfterEach
    void dropSchema() {
        DATABASE.execute("DROP SCHEMA s CASCADE");
    }

    @Test
    void showsEveryLevel() {
        DATABASE.execute("""
                CREATE TABLE s.l (id int PRIMARY KEY, price numeric, note text, size int, gone int);
                CREATE TABLE s.r (id int PRIMARY KEY, price numeric, note text COLLATE "C" NOT NULL, size bigint);
                INSERT INTO s.l VALUES (1, 5, 'a', 1), (2, 6, 'b', 1), (3, 7, 'c', 1);
                INSERT INTO s.r VALUES (1, 5, 'a', 2), (2, 6.5, 'b', 1)""");

        assertThat(compare().exited(1).out().replaceAll("checksum -?\\d+ \\| -?\\d+", "checksum"))
                .isEqualToNormalizingNewlines("""
                s.l and s.r: DIFF
                  1 row count   DIFF
                      rows 3 | 2
                  2 columns     DIFF
                      gone: only on the left
                  3 types       DIFF
                      note: nullability nullable | NOT NULL
                      note: collation default | "C"
                      size: type integer | bigint
                  4 aggregates  DIFF
                      id: sum 6 | 3
                      id: maximum 3 | 2
                      price: sum 18 | 11.5
                      price: maximum 7 | 6.5
                      note: checksum
                      size is left out: its types differ. --compare-as-text includes it
                  5 rows        DIFF     by id: 1 only left, 0 only right, 1 changed
                      only left: id=3
                      changed: id=2 (price)
                """);
        assertThat(compare("--compare-as-text").out()).contains("changed: id=1 (size)");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            text     | NULL              | ''
            text     | 'a'               | 'A'
            bpchar   | 'a'               | 'a '
            numeric  | 1.0               | 1.00
            float8   | 0                 | '-0'
            float8   | 0.3               | 0.30000000000000004
            interval | '1 day'           | '24 hours'
            json     | '{"a":1}'         | '{"a": 1}'
            int[]    | '{1,2}'           | '[0:1]={1,2}'
            bytea    | '\\x00ff'         | '00FF'
            point    | '(1,2)'           | '(2,1)'
            """)
    void tellsApartValuesThatAreNearlyEqual(String type, String left, String right) throws IOException {
        DATABASE.execute(
                "CREATE TABLE s.l (id int PRIMARY KEY, v " + type + "); CREATE TABLE s.r (LIKE s.l INCLUDING ALL);"
                        + " INSERT INTO s.l VALUES (1, " + left + "); INSERT INTO s.r TABLE s.l");
        assertThat(levels(compare("--json").exited(0))).isEqualTo("MATCH MATCH MATCH MATCH MATCH");

        DATABASE.execute("UPDATE s.r SET v = " + right);
        assertThat(levels(compare("--json").exited(1))).isEqualTo("MATCH MATCH MATCH DIFF DIFF");

        DATABASE.execute("ALTER TABLE s.l DROP CONSTRAINT l_pkey");
        assertThat(compare().exited(1).out()).contains("by whole rows: 1 only left, 1 only right, 0 changed");
    }

    @Test
    void onlyRowsShowValuesThatChangedPlaces() throws IOException {
        DATABASE.execute("""
                CREATE TABLE s.l AS VALUES (1, 'a'), (2, 'b');
                CREATE MATERIALIZED VIEW s.r AS VALUES (1, 'b'), (2, 'a')""");

        assertThat(levels(compare("--json").exited(1))).isEqualTo("MATCH MATCH MATCH MATCH DIFF");
        assertThat(levels(compare("--json", "--skip-row-level").exited(0))).endsWith("MATCH SKIPPED");
    }

    @Test
    void countsTwinsAndPairsKeysThatRepeatOrAreNull() throws IOException {
        DATABASE.execute("""
                CREATE TABLE s.l (k, v) AS VALUES (1, 'a'), (1, 'b'), (1, 'a'), (NULL, 'c'), (NULL, 'd');
                CREATE TABLE s.r AS SELECT * FROM s.l ORDER BY v DESC""");
        compare("--key", "k").exited(0);
        compare().exited(0);

        DATABASE.execute("UPDATE s.r SET v = translate(v, 'ab', 'ba')");
        assertThat(compare().exited(1).out()).contains("only left: k=1, v=a", "only right: k=1, v=b");
        assertThat(levels(compare("--key", "k", "--json").exited(1))).endsWith("DIFF");
    }

    @Test
    void pairsNullsInAUniqueIndex() {
        DATABASE.execute("""
                CREATE TABLE s.l (k int UNIQUE, v text); CREATE TABLE s.r (LIKE s.l INCLUDING ALL);
                INSERT INTO s.l VALUES (1, 'a'), (NULL, 'b'), (NULL, 'c'); INSERT INTO s.r TABLE s.l""");

        assertThat(compare().exited(0).out()).contains("MATCH    by k");
    }

    @Test
    void toleratesWhatASwitchDoesToMetadataButNoChangedValue() throws IOException {
        DATABASE.execute("""
                CREATE TABLE s.l (id int PRIMARY KEY, _order text, _deleted_in_source bool, _timestamp text);
                CREATE TABLE s.r (id int PRIMARY KEY, _order int, row_hash text, _timestamp timestamptz,
                                  _deleted_in_source bool NOT NULL);
                INSERT INTO s.l VALUES (1, '7', false, 'then'); INSERT INTO s.r VALUES (1, 7, 'ab', now(), false)""");
        Outcome tolerated = compare("--json").exited(0);
        assertThat(tolerated.json().get("verdict").asText()).isEqualTo("MATCH*");
        assertThat(levels(tolerated)).isEqualTo("MATCH MATCH* MATCH* MATCH MATCH");

        DATABASE.execute("UPDATE s.r SET _order = 8");
        assertThat(compare().exited(1).out()).contains("changed: id=1 (_order)");

        DATABASE.execute("UPDATE s.r SET _order = 7; ALTER TABLE s.l ADD row_hash text DEFAULT 'cd'");
        assertThat(compare().exited(1).out()).contains("changed: id=1 (row_hash)");
        compare("--ignore-column", "row_hash").exited(0);

        DATABASE.execute("ALTER TABLE s.r ADD _source text");
        compare("--ignore-column", "row_hash").exited(1);
    }

    @Test
    void takesNamesExactlyAndNeedsOnlySelect() throws IOException {
        DATABASE.execute("""
                CREATE TABLE s."a.B'?" ("x""; --" int PRIMARY KEY, t int, s int, r int, kind int);
                INSERT INTO s."a.B'?" SELECT n, n FROM generate_series(1, 30) n;
                CREATE VIEW s.r AS SELECT * FROM s."a.B'?" WHERE t > 25;
                GRANT USAGE ON SCHEMA s TO PUBLIC; GRANT SELECT ON ALL TABLES IN SCHEMA s TO PUBLIC""");
        String url = DATABASE.readerUrl();

        JsonNode rows = Program.inThisJvm("compare", "s.\"a.B'?\"", "s.r", "--url", url, "--samples", "2", "--json")
                .exited(1)
                .json()
                .at("/tables/0/rows");

        assertThat(rows.get("only_left").asInt()).isEqualTo(25);
        assertThat(rows.findValuesAsText("key")).containsExactly("x\"; --=1", "x\"; --=2");
        assertThat(Program.inThisJvm("compare", "s.R", "s.r", "--url", url)
                        .exited(1)
                        .out())
                .contains("table missing | exists");
        assertThat(DATABASE.rows("SELECT to_regnamespace('_rowhaul')")).containsExactly("NULL");
    }

    @Test
    void failsRatherThanCompareWhatAPolicyLetsThrough() {
        DATABASE.execute("""
                CREATE TABLE s.l AS VALUES (1); CREATE TABLE s.r AS VALUES (2);
                ALTER TABLE s.l ENABLE ROW LEVEL SECURITY; ALTER TABLE s.r ENABLE ROW LEVEL SECURITY;
                GRANT USAGE ON SCHEMA s TO PUBLIC; GRANT SELECT ON ALL TABLES IN SCHEMA s TO PUBLIC""");

        assertThat(Program.inThisJvm("compare", "s.l", "s.r", "--url", DATABASE.readerUrl())
                        .exited(4)
                        .error())
                .contains("row-level security");
    }

    @Test
    void comparesTheWidestTableAndOneWithNothingToCompare() {
        String columns =
                IntStream.range(0, 1600).mapToObj(i -> "c" + i + " int").collect(Collectors.joining(", "));
        DATABASE.execute("CREATE TABLE s.l (" + columns + "); CREATE TABLE s.r (LIKE s.l);"
                + " INSERT INTO s.l (c0, c1599) VALUES (1, 1); INSERT INTO s.r (c0, c1599) VALUES (1, 2)");
        assertThat(compare("--key", "c0").exited(1).out()).contains("c1599: sum 1 | 2", "changed: c0=1 (last columns)");

        DATABASE.execute("DROP TABLE s.l, s.r; CREATE TABLE s.l AS VALUES (1); CREATE TABLE s.r AS VALUES (2)");
        compare("--ignore-column", "column1").exited(0);
    }

    @Test
    void aBatchGoesOnAfterAnErrorAndTheHighestCodeWins() throws IOException {
        DATABASE.execute("CREATE TABLE s.l (a, b) AS VALUES (1, 1); CREATE TABLE s.r (a, b) AS VALUES (1, 2)");
        Path yaml = Files.writeString(folder.resolve("pairs.yaml"), """
                tables:
                  - {left: s.l, right: s.r, key: nope}
                  - {left: s.l, right: s.r, key: "a, b", label: strict}
                  - {left: s.l, right: s.r, key: [a], ignore_columns: b}
                  - {left: s.no, right: s.none}
                """);
        Path json = Files.writeString(
                folder.resolve("pairs.json"),
                "[\n\t{\n\t\t\"left\": \"s.l\", \"right\":\"s.r\", \"key\": null\n\t}\n]");

        Outcome outcome = batch(yaml).exited(2);

        assertThat(outcome.out())
                .contains("strict: DIFF", "by a, b:", "s.l and s.r: MATCH", "4 pairs: 1 MATCH, 1 DIFF, 2 ERROR");
        assertThat(outcome.err()).contains("the key column nope", "neither table exists");
        batch(json).exited(1);
        assertThat(batch(Files.writeString(yaml, "- {left: s.l, rigth: s.r}"))
                        .exited(2)
                        .error())
                .contains("line 1", "Did you mean `right`?");
        assertThat(batch(Files.writeString(yaml, "tables: []")).exited(2).error())
                .contains("lists no tables");
    }

    @Test
    void aUrlInPlaceOfATableIsNotRepeated() {
        Program.inThisJvm("compare", "postgresql://u:hush@127.0.0.1/d", "s.r", "--url", DATABASE.url())
                .exited(2)
                .hides("hush");
    }

    private static String levels(Outcome outcome) throws IOException {
        return String.join(" ", outcome.json().at("/tables/0/levels").findValuesAsText("verdict"));
    }

    private static Outcome batch(Path manifest) {
        return Program.inThisJvm("compare", "--batch", manifest.toString(), "--url", DATABASE.url());
    }

    private static Outcome compare(String... options) {
        return Program.inThisJvm(
                Stream.concat(Stream.of("compare", "s.l", "s.r", "--url", DATABASE.url()), Stream.of(options))
                        .toArray(String[]::new));
    }
}
