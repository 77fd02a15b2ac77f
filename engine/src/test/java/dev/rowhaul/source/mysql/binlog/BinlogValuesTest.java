package dev.rowhaul.source.mysql.binlog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.source.mysql.Literals;
import dev.rowhaul.testing.Server;
import dev.rowhaul.testing.TestDatabase;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Random values of every type must come out of the log as the very bytes that a load gives. {@code -Dseed=N} varies them. */
class BinlogValuesTest {
    private static final int ROWS = 150;
    private static final String ALPHABET = "ab Z09'\"\\\n\t\1\177\0é€ž中😀,%";

    private final Random random = new Random(Long.getLong("seed", 5));
    private final Map<String, Supplier<String>> types = new LinkedHashMap<>();

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL"})
    void numbersAndTimes(Server server) {
        for (String type : List.of("tinyint", "smallint", "mediumint", "int", "bigint")) {
            types.put(type, () -> Long.toString(random.nextLong() >> random.nextInt(64)));
            types.put(type + " unsigned", () -> Long.toUnsignedString(random.nextLong() >>> random.nextInt(64)));
        }
        for (int i = 0; i < 25; i++) {
            int precision = 1 + random.nextInt(65);
            int scale = random.nextInt(Math.min(30, precision) + 1);
            types.put(
                    "decimal(" + precision + "," + scale + ")",
                    () -> sign() + "0" + digits(random.nextInt(precision - scale + 1)) + "." + digits(scale) + "0");
        }
        types.put("float", () -> floating(30));
        types.put("double", () -> floating(300));
        types.put("year", () -> random.nextInt(9) == 0 ? "0" : Integer.toString(1901 + random.nextInt(255)));
        types.put("date", () -> "'" + date() + "'");
        for (int bits : new int[] {1, 7, 8, 9, 33, 64}) {
            types.put("bit(" + bits + ")", () -> Long.toUnsignedString(random.nextLong() >>> (64 - bits)));
        }
        for (int digits = 0; digits <= 6; digits++) {
            types.put("datetime(" + digits + ")", () -> "'" + date() + " " + clock(24) + "'");
            types.put(
                    "timestamp(" + digits + ") NULL",
                    () -> random.nextInt(9) == 0
                            ? "0"
                            : "FROM_UNIXTIME(" + random.nextInt(Integer.MAX_VALUE) + "." + digits(6) + ")");
            types.put(
                    "time(" + digits + ")",
                    () -> "'" + sign() + (random.nextInt(4) == 0 ? "00:00:00." + digits(6) : clock(838)) + "'");
        }
        check(server);
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL"})
    void stringsLabelsAndTheRest(Server server) {
        for (String set : List.of("utf8mb4", "utf8", "latin1", "ucs2", "utf16", "utf32", "gbk")) {
            for (String type :
                    List.of("char(9)", "char(200)", "varchar(20)", "varchar(300)", "tinytext", "mediumtext")) {
                types.put(type + " CHARACTER SET " + set, () -> literal(text(12) + " ".repeat(random.nextInt(3))));
            }
        }
        for (String type : List.of("binary(6)", "binary(255)", "varbinary(9)", "blob", "longblob")) {
            types.put(type, () -> "x'" + hex(random.nextInt(7)) + "'");
        }
        String labels = "('a''s', 'back\\\\slash', 'new\\nline', ' é', '', '\"', 'why?', '😀')";
        types.put("enum" + labels, () -> Integer.toString(random.nextInt(9)));
        types.put("set" + labels, () -> Integer.toString(random.nextInt(256)));
        types.put("enum('x', 'é') CHARACTER SET latin1", () -> Integer.toString(random.nextInt(3)));
        types.put("enum('x', 'é') CHARACTER SET binary", () -> Integer.toString(random.nextInt(3)));
        types.put("enum" + numbered(300), () -> Integer.toString(random.nextInt(301)));
        types.put("set" + numbered(64), () -> Long.toUnsignedString(random.nextLong()));
        types.put(
                "geometry",
                () -> "ST_GeomFromText('POINT(" + random.nextInt(80) + " 2)', " + 4326 * random.nextInt(2) + ")");
        if (server == Server.MARIADB) {
            types.put(
                    "uuid",
                    () -> "'" + hex(6) + (1 + random.nextInt(7)) + "000" + "89ab".charAt(random.nextInt(4)) + "000"
                            + hex(6) + "'");
            types.put("inet4", () -> "x'" + hex(4) + "'");
            types.put("inet6", () -> "x'" + (random.nextInt(3) == 0 ? "00".repeat(10) + hex(6) : hex(16)) + "'");
            types.put("text COMPRESSED", () -> "REPEAT(" + literal(text(5)) + ", " + random.nextInt(90) + ")");
            types.put("varbinary(255) COMPRESSED", () -> "REPEAT(x'" + hex(2) + "', " + random.nextInt(120) + ")");
        }
        check(server);
    }

    @Test
    void binaryJson() {
        for (String nullable : List.of("json", "json NULL")) {
            types.put(nullable, () -> json(3));
        }
        types.put(
                "json COMMENT 'large'",
                () -> "JSON_ARRAY(" + (random.nextInt(20) == 0 ? "REPEAT('x', 70000), " : "") + json(0)
                        + ", 70000, JSON_OBJECT('k', " + json(0) + "))");
        check(Server.MYSQL);
    }

    @Test
    void editsOfJson() {
        try (TestDatabase database = Server.MYSQL.newDatabase()) {
            database.execute("CREATE TABLE t (id int PRIMARY KEY, other json, j json)");
            String document =
                    "JSON_OBJECT('pad', REPEAT('x', 900), 'a', JSON_ARRAY(1, 'a long string', JSON_OBJECT('b c', 'a long string'), 4), 'é', JSON_OBJECT('z', 1.5))";
            database.execute(IntStream.range(0, ROWS)
                    .mapToObj(id -> "(" + id + ", '[1]', " + document + ")")
                    .collect(Collectors.joining(", ", "INSERT INTO t VALUES ", "")));
            List<String> paths = List.of(
                    "$.a",
                    "$.a[0]",
                    "$.a[1]",
                    "$.a[last]",
                    "$.a[last-1]",
                    "$.a[9]",
                    "$.a[2].\"b c\"",
                    "$.\"é\".z",
                    "$.\"é\".y",
                    "$.new");
            StringBuilder edits = new StringBuilder(
                    "SET sql_mode = 'ALLOW_INVALID_DATES', binlog_row_value_options = 'PARTIAL_JSON';");
            for (int id = 0; id < ROWS; id++) {
                String value = "JSON_REPLACE(j, '$.\"é\".z', 7)";
                for (int edit = random.nextInt(3); edit >= 0; edit--) {
                    String path = ", '" + paths.get(random.nextInt(paths.size())) + "'";
                    value = random.nextInt(3) == 0
                            ? "JSON_REMOVE(" + value + path + ")"
                            : "JSON_SET(" + value + path + ", " + json(1) + ")";
                }
                edits.append("UPDATE t SET j = " + value + " WHERE id = " + id + ";");
            }
            try (BinlogTranscript transcript = new BinlogTranscript(database.followerUrl(), "t")) {
                FilePlace start = (FilePlace) transcript.position();
                database.execute(edits.toString());
                assertThat(database.rows("SHOW BINLOG EVENTS IN '" + start.file() + "' FROM " + start.offset()))
                        .filteredOn(event -> event.contains("Update_rows_partial"))
                        .hasSizeGreaterThan(ROWS / 4);
                assertSameAsLoaded(transcript);
            }
        }
    }

    @Test
    void aStringThatWasShortenedInPlaceLeavesAGapThatIsSteppedOver() {
        try (TestDatabase database = Server.MYSQL.newDatabase()) {
            database.execute(
                    "CREATE TABLE t (id int PRIMARY KEY, j json); INSERT INTO t VALUES (1, JSON_ARRAY('a long string', 'next'))");
            try (BinlogTranscript transcript = new BinlogTranscript(database.followerUrl(), "t")) {
                database.execute("UPDATE t SET j = JSON_SET(j, '$[0]', 'short')");
                assertThat(database.value("SELECT JSON_STORAGE_FREE(j) FROM t")).isEqualTo("8");
                assertThat(transcript.catchUp()).singleElement().asString().endsWith("[\"short\", \"next\"]");
            }
        }
    }

    /** The table has rows from the start, from which labels that the catalogue cannot show are learned. */
    private void check(Server server) {
        List<String> declared = List.copyOf(types.keySet());
        String columns = IntStream.range(0, declared.size())
                .mapToObj(i -> ", c" + i + " " + declared.get(i))
                .collect(Collectors.joining());
        String insert = IntStream.range(0, ROWS)
                .mapToObj(id -> types.values().stream()
                        .map(value -> random.nextInt(10) == 0 ? "NULL" : value.get())
                        .collect(Collectors.joining(", ", "(" + id + ", ", ")")))
                .collect(Collectors.joining(", ", "SET sql_mode = 'ALLOW_INVALID_DATES'; INSERT INTO t VALUES ", ""));
        try (TestDatabase database = server.newDatabase()) {
            database.execute("SET sql_mode = ''; CREATE TABLE t (id int PRIMARY KEY" + columns + "); " + insert);
            try (BinlogTranscript transcript = new BinlogTranscript(database.followerUrl(), "t")) {
                database.execute("DELETE FROM t; " + insert);
                assertSameAsLoaded(transcript);
            }
        }
    }

    private static void assertSameAsLoaded(BinlogTranscript transcript) {
        List<String> logged = transcript.catchUp();
        List<String> loaded = transcript.loaded();
        assertThat(transcript.heals).isEmpty();
        assertThat(logged).hasSize(ROWS);
        for (int row = 0; row < ROWS; row++) {
            List<String> expected = loaded.get(row).lines().toList();
            List<String> fields = logged.get(row).lines().toList();
            assertThat(fields).hasSameSizeAs(expected);
            IntStream.range(0, fields.size())
                    .forEach(i -> assertThat(fields.get(i)).isEqualTo(expected.get(i)));
        }
    }

    private String json(int depth) {
        return switch (random.nextInt(depth == 0 ? 11 : 17)) {
            case 0 ->
                "CAST('"
                        + List.of("null", "true", "false", "-0.0", "5e-324", "1e15", "1e14", "2e23")
                                .get(random.nextInt(8))
                        + "' AS JSON)";
            case 1 -> "CAST(" + (random.nextLong() >> random.nextInt(64)) + " AS JSON)";
            case 2 ->
                "CAST(CAST(" + Long.toUnsignedString(random.nextLong() >>> random.nextInt(64))
                        + " AS UNSIGNED) AS JSON)";
            case 3 -> "CAST(" + floating(20) + " AS JSON)";
            case 4 -> "CAST(" + floating(300) + " AS JSON)";
            case 5 ->
                "CAST(" + sign() + "0" + digits(random.nextInt(20)) + "." + digits(1 + random.nextInt(20))
                        + " AS JSON)";
            case 6 ->
                "CAST(CAST('" + date() + " " + clock(24) + "' AS " + (random.nextBoolean() ? "DATE" : "DATETIME(6)")
                        + ") AS JSON)";
            case 7 -> "CAST(CAST('" + sign() + clock(838) + "' AS TIME(6)) AS JSON)";
            case 8 ->
                "JSON_EXTRACT(JSON_ARRAY(x'" + hex(random.nextBoolean() ? 57 * random.nextInt(3) : random.nextInt(130))
                        + "'), '$[0]')";
            case 9, 10 -> "CAST(JSON_QUOTE(" + literal(text(random.nextBoolean() ? 5 : 200)) + ") AS JSON)";
            case 11, 12, 13 ->
                IntStream.range(0, random.nextInt(5))
                        .mapToObj(i -> json(depth - 1))
                        .collect(Collectors.joining(", ", "JSON_ARRAY(", ")"));
            default ->
                IntStream.range(0, random.nextInt(5))
                        .mapToObj(i -> literal(text(4)) + ", " + json(depth - 1))
                        .collect(Collectors.joining(", ", "JSON_OBJECT(", ")"));
        };
    }

    private String text(int longest) {
        int[] letters = ALPHABET.codePoints().toArray();
        return random.ints(random.nextInt(longest), 0, letters.length)
                .mapToObj(i -> Character.toString(letters[i]))
                .collect(Collectors.joining());
    }

    /** Half of its pairs of bytes are zero, to find where they are trimmed or shortened. */
    private String hex(int bytes) {
        StringBuilder hex = new StringBuilder();
        while (hex.length() < 2 * bytes) {
            hex.append(HexFormat.of()
                    .toHexDigits((short) (random.nextBoolean() ? 0 : random.nextInt(4) == 0 ? -1 : random.nextInt())));
        }
        return hex.substring(0, 2 * bytes);
    }

    private String floating(int largestExponent) {
        return sign() + digits(1) + "." + digits(random.nextInt(18)) + "0e" + sign() + random.nextInt(largestExponent);
    }

    private String date() {
        return random.nextInt(20) == 0 ? "0000-00-00" : digits(4) + "-" + random.nextInt(13) + "-" + random.nextInt(32);
    }

    private String clock(int hours) {
        return random.nextInt(hours) + ":" + random.nextInt(60) + ":" + random.nextInt(60) + "."
                + digits(random.nextInt(6)) + "0";
    }

    private String digits(int count) {
        return random.ints(count, 0, 10).mapToObj(Integer::toString).collect(Collectors.joining());
    }

    private String sign() {
        return random.nextBoolean() ? "-" : "";
    }

    private static String numbered(int count) {
        return IntStream.range(0, count).mapToObj(n -> "'n" + n + "'").collect(Collectors.joining(", ", "(", ")"));
    }

    private static String literal(String text) {
        return Literals.text(text);
    }
}
