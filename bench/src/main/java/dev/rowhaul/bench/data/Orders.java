package dev.rowhaul.bench.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.postgresql.PGConnection;
import org.postgresql.copy.PGCopyOutputStream;

/** The reference table: twelve mixed columns, each a function of the key. */
public final class Orders {
    /** Without the key, which is built after the rows. */
    public static final String POSTGRES_TABLE = """
            CREATE TABLE orders (id bigint NOT NULL, customer_id integer NOT NULL, status varchar(16) NOT NULL,
              qty smallint NOT NULL, amount numeric(12,2) NOT NULL, discount double precision,
              email varchar(80) NOT NULL, city varchar(40) NOT NULL, note varchar(200), ship_date date,
              created_at timestamp NOT NULL, updated_at timestamp NOT NULL)""";

    public static final String ADD_KEY = "ALTER TABLE orders ADD PRIMARY KEY (id)";

    public static final String VALUE_COLUMNS =
            "customer_id, status, qty, amount, discount, email, city, note, ship_date, created_at, updated_at";

    private static final String MYSQL_COLUMNS = """
            (id bigint PRIMARY KEY, customer_id int NOT NULL, status varchar(16) NOT NULL,
              qty smallint NOT NULL, amount decimal(12,2) NOT NULL, discount double,
              email varchar(80) NOT NULL, city varchar(40) NOT NULL, note varchar(200), ship_date date,
              created_at datetime NOT NULL, updated_at datetime(6) NOT NULL) CHARSET utf8mb4""";

    private static final String ROW_OF_N = """
            n, mod(crc32(n), 1000000),
            elt(mod(n, 5) + 1, 'new', 'paid', 'packed', 'shipped', 'returned'),
            mod(n, 40) + 1,
            mod(crc32(3 * n), 10000000) * 0.01,
            CASE WHEN mod(n, 4) > 0 THEN mod(crc32(5 * n), 10000) / 10007e0 END,
            concat(substr(md5(n), 1, 12), '@example.com'),
            elt(mod(n, 7) + 1, 'Praha', 'Plzeň', 'Zürich', 'São Paulo', '東京', 'Oslo', 'New York'),
            CASE WHEN mod(n, 3) > 0
              THEN substr(concat_ws(' ', sha1(n), md5(7 * n), sha1(11 * n)), 1, mod(n, 90) + 20) END,
            CASE WHEN mod(n, 10) > 0 THEN adddate(DATE '2022-01-01', mod(n, 1500)) END,
            timestampadd(SECOND, 20 * n, TIMESTAMP '2022-01-01 00:00:00'),
            timestampadd(MICROSECOND, 20000000 * n + mod(crc32(n), 1000000), TIMESTAMP '2022-01-01 00:00:00')""";

    private static final int BATCH = 10_000;

    private Orders() {}

    /** A time after every earlier row's {@code updated_at}, and no later than this row's. */
    public static String createdAt(long id) {
        return LocalDateTime.of(2022, 1, 1, 0, 0).plusSeconds(20 * id).format(DateTimeFormatter.ISO_LOCAL_DATE_TIME);
    }

    static String create(String table) {
        return "CREATE TABLE " + table + " " + MYSQL_COLUMNS;
    }

    /** Adds the rows with keys in {@code (after, last]} to a MySQL or MariaDB table named orders. */
    static void generate(Database database, long after, long last) {
        List<String> statements = new ArrayList<>();
        statements.add("CREATE TEMPORARY TABLE steps (step bigint PRIMARY KEY)");
        statements.add(LongStream.rangeClosed(1, BATCH)
                .mapToObj(step -> "(" + step + ")")
                .collect(Collectors.joining(",", "INSERT INTO steps VALUES ", "")));
        for (long start = after; start < last; start += BATCH) {
            statements.add("INSERT INTO orders SELECT " + ROW_OF_N + " FROM (SELECT step + " + start
                    + " AS n FROM steps) numbers WHERE n <= " + last);
        }
        database.execute(statements);
    }

    /** Of the rows above a key in MySQL or MariaDB. */
    static Checksum checksum(Database from, long after) {
        Database scratch = Server.POSTGRES.database("scratch");
        scratch.recreate();
        transfer(from, after, scratch);
        Checksum checksum = Checksum.ofTables(scratch, List.of("orders"));
        scratch.drop();
        return checksum;
    }

    /** Creates orders in PostgreSQL from the rows above a key, as the text that the source prints for them. */
    static void transfer(Database from, long after, Database to) {
        to.execute(POSTGRES_TABLE);
        // No value holds a tab, a line break or a backslash, so nothing needs escaping.
        String fields = ("id, " + VALUE_COLUMNS).replaceAll("\\w+", "ifnull(cast($0 AS char), 'NULL')");
        try (Connection source = from.connect();
                Connection target = to.connect();
                Statement statement = source.createStatement();
                Writer copy = new BufferedWriter(new OutputStreamWriter(
                        new PGCopyOutputStream(target.unwrap(PGConnection.class), "COPY orders FROM STDIN NULL 'NULL'"),
                        UTF_8))) {
            statement.setFetchSize(BATCH);
            ResultSet lines =
                    statement.executeQuery("SELECT concat_ws('\t', " + fields + ") FROM orders WHERE id > " + after);
            while (lines.next()) {
                copy.append(lines.getString(1)).append('\n');
            }
        } catch (SQLException | IOException e) {
            throw new Fault(e);
        }
    }
}
