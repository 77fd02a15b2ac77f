package dev.rowhaul.bench.data;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Tables in MariaDB that look nothing like orders. Each has the columns {@code n}, which numbers its rows, and {@code
 * v}, which an edit changes.
 */
public record Shape(String name, Database source, List<String> tables, List<String> key, List<Column> columns)
        implements Workload {

    /**
     * @param value SQL of {@code seq}
     * @param inSource SQL that gives its value as text, where {@code @} is the column
     * @param inTarget SQL that gives the same text
     */
    public record Column(String name, String type, String value, String inSource, String inTarget) {
        Column(String name, String type, String value) {
            this(name, type, value, "@", "@");
        }
    }

    private static final Column ID = new Column("id", "bigint", "seq");
    private static final Column NOTE = new Column("note", "varchar(120)", "concat(sha1(seq), ' Plzeň ', md5(seq))");
    private static final List<String> BY_ID = List.of("id");

    /** @param scale 1 for the usual sizes, at which the larger ones hold 50 to 200 MB */
    public static List<Shape> all(double scale) {
        long many = (long) (500_000 * scale);
        List<Column> wide = new ArrayList<>(List.of(ID));
        for (int i = 0; i < 197; i++) {
            wide.add(
                    i % 2 == 0
                            ? new Column("c" + i, "int", "mod(seq * " + (i + 7) + ", 99991)")
                            : new Column("c" + i, "varchar(12)", "concat('text ', seq + " + i + ")"));
        }
        Column blob = new Column(
                "body",
                "longblob",
                "concat(seq, (SELECT group_concat(random_bytes(1000) SEPARATOR '') FROM seq_1_to_1000))",
                "md5(@)",
                "md5(@)");
        Column document = new Column(
                "doc",
                "json",
                "concat('{\"items\": [', json_object('sku', md5(seq), 'qty', seq, 'tags', json_array('a', 'é')),"
                        + " repeat(concat(', ', json_object('sku', sha1(seq), 'price', seq * 0.01)), 14), ']}')",
                "json_value(@, '$.items[14].sku')",
                "@::jsonb #>> '{items,14,sku}'");
        return List.of(
                made("10 rows", 1, 10, BY_ID, List.of(ID, NOTE)),
                made("200 columns", 1, many / 10, BY_ID, wide),
                made("1 MB blobs", 1, many / 2500 + 2, BY_ID, List.of(ID, blob)),
                made("JSON", 1, many / 5, BY_ID, List.of(ID, document)),
                made(
                        "UUID keys",
                        1,
                        many,
                        BY_ID,
                        List.of(new Column("id", "uuid", "insert(insert(md5(seq), 13, 1, '4'), 17, 1, '8')"), NOTE)),
                made(
                        "composite text keys",
                        1,
                        many,
                        List.of("region", "code"),
                        List.of(
                                new Column("region", "varchar(20)", "concat('Région ', mod(seq, 7))"),
                                new Column("code", "varchar(40)", "md5(seq)"),
                                NOTE)),
                made(
                        "keys with huge gaps",
                        1,
                        many,
                        BY_ID,
                        List.of(
                                new Column("id", "bigint", "seq + (seq DIV 1000) * (seq DIV 1000) * 10000000000000"),
                                NOTE)),
                made("no key", 1, many, List.of(), List.of(NOTE)),
                made("1,000 tables", (int) Math.max(2, 1000 * scale), 100, BY_ID, List.of(ID, NOTE)));
    }

    /** Changes one row in a hundred, and at least one, through the log. */
    public void edit() {
        List<String> statements = new ArrayList<>(List.of("SET sql_log_bin = 1"));
        tables.forEach(table -> statements.add("UPDATE " + table + " SET v = v + 1 WHERE mod(n, 100) = 1"));
        source.execute(statements);
    }

    @Override
    public Checksum expected() {
        return sum(source, "cast(conv(left(md5(%s), 15), 16, 10) AS unsigned)", true);
    }

    @Override
    public Checksum foundIn(Database target) {
        return sum(target, "('x' || left(md5(%s), 15))::bit(60)::bigint", false);
    }

    private Checksum sum(Database database, String hash, boolean isSource) {
        // PostgreSQL's functions take at most 100 arguments.
        List<String> groups = new ArrayList<>();
        for (int from = 0; from < columns.size(); from += 50) {
            groups.add(columns.subList(from, Math.min(columns.size(), from + 50)).stream()
                    .map(column -> (isSource ? column.inSource() : column.inTarget()).replace("@", column.name()))
                    .collect(Collectors.joining(", ", "concat_ws('|', ", ")")));
        }
        String row = hash.formatted("concat_ws('|', " + String.join(", ", groups) + ")");
        List<String> total = database.rows("SELECT sum(a), coalesce(sum(b), 0) FROM ("
                        + tables.stream()
                                .map(table -> "SELECT count(*) AS a, sum(" + row + ") AS b FROM " + table)
                                .collect(Collectors.joining(" UNION ALL "))
                        + ") parts")
                .get(0);
        return new Checksum(Long.parseLong(total.get(0)), List.of(new BigInteger(total.get(1))));
    }

    private static Shape made(String name, int tableCount, long rows, List<String> key, List<Column> own) {
        List<Column> columns = new ArrayList<>(own);
        columns.addAll(List.of(new Column("n", "bigint", "seq"), new Column("v", "int", "0")));
        List<String> tables =
                IntStream.range(0, tableCount).mapToObj(i -> "t" + i).toList();
        Database source = Server.MARIADB.database(
                "shape_" + Integer.toHexString(name.hashCode()) + "_" + tableCount + "_" + rows);
        String definition = columns.stream()
                        .map(column -> column.name() + " " + column.type())
                        .collect(Collectors.joining(", "))
                + (key.isEmpty() ? "" : ", PRIMARY KEY (" + String.join(", ", key) + ")");
        String values = columns.stream().map(Column::value).collect(Collectors.joining(", "));
        source.keep(() -> source.execute(tables.stream()
                .flatMap(table -> List.of(
                        "CREATE TABLE " + table + " (" + definition + ") CHARSET utf8mb4",
                        "INSERT INTO " + table + " SELECT " + values + " FROM seq_1_to_" + rows,
                        "ANALYZE TABLE " + table)
                        .stream())
                .toList()));
        return new Shape(name, source, tables, key, columns);
    }
}
