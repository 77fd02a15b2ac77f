package dev.rowhaul.bench.data;

import static dev.rowhaul.bench.data.Server.MARIADB;
import static dev.rowhaul.bench.data.Server.POSTGRES;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.postgresql.PGConnection;

/** Makes each workload on first use and leaves it on its server for later runs. */
public final class Workloads {
    private static final int SMALL_TABLE_ROWS = 200;
    private static final List<String> ORDERS = List.of("orders");

    private record Fixed(Database source, List<String> tables, Checksum expected) implements Workload {}

    private final Path folder;
    private final Map<Long, Checksum> checksums = new HashMap<>();

    public Workloads(Path folder) {
        this.folder = folder;
    }

    public Workload orders(Server server, long rows) {
        Database source = server == POSTGRES ? reference(rows) : generated(server, "orders", rows);
        return new Fixed(warm(source), ORDERS, checksum(rows));
    }

    /** The first rows of orders, dealt out to tables of 200. */
    public Workload small(int tableCount) {
        long rows = (long) tableCount * SMALL_TABLE_ROWS;
        List<String> tables =
                IntStream.range(0, tableCount).mapToObj(i -> "t" + i).toList();
        Database source = MARIADB.database("small_" + tableCount);
        source.keep(() -> {
            String orders = generated(MARIADB, "orders", rows).name() + ".orders";
            List<String> statements = new ArrayList<>();
            for (int i = 0; i < tableCount; i++) {
                statements.add(Orders.create(tables.get(i)));
                statements.add("INSERT INTO " + tables.get(i) + " SELECT * FROM " + orders + " WHERE id > "
                        + i * SMALL_TABLE_ROWS + " ORDER BY id LIMIT " + SMALL_TABLE_ROWS);
            }
            source.execute(statements);
        });
        return new Fixed(source, tables, checksum(rows));
    }

    /** Orders ten times over, under new keys. */
    public Workload tenfold(long rows) {
        Database source = MARIADB.database("tenfold_" + rows);
        source.keep(() -> {
            String orders = generated(MARIADB, "orders", rows).name() + ".orders";
            source.execute(Orders.create("orders"));
            for (int i = 0; i < 10; i++) {
                source.execute(
                        "INSERT INTO orders SELECT id + " + i * rows + ", " + Orders.VALUE_COLUMNS + " FROM " + orders);
            }
            source.execute("ANALYZE TABLE orders");
        });
        return new Fixed(source, ORDERS, Checksum.ofQuery(reference(rows), repeated(rows)));
    }

    /** The same rows as a view in PostgreSQL, for a tool that only reads them. */
    public Workload tenfoldView(long rows) {
        Database source = POSTGRES.database("tenfold_view_" + rows);
        source.keep(() -> {
            source.recreateFrom(reference(rows));
            source.execute(
                    "CREATE VIEW tenfold AS " + repeated(rows),
                    "ALTER TABLE orders RENAME TO once",
                    "ALTER VIEW tenfold RENAME TO orders");
        });
        return new Fixed(source, ORDERS, Checksum.ofTables(source, ORDERS));
    }

    private static String repeated(long rows) {
        return "SELECT id + i * " + rows + " AS id, " + Orders.VALUE_COLUMNS + " FROM orders, generate_series(0, 9) i";
    }

    public Churn churn(Server server, long rows) {
        return new Churn(server == POSTGRES ? reference(rows) : generated(server, "orders", rows), rows);
    }

    public Workload firebird(long rows, boolean blobs) {
        return FirebirdOrders.of(reference(rows), rows, blobs);
    }

    public EditedOrders edited(long rows) {
        return new EditedOrders(generated(MARIADB, "edited", rows), reference(rows), checksum(rows));
    }

    public GrowingOrders growing(long rows) {
        return new GrowingOrders(generated(MARIADB, "growing", rows), checksum(rows));
    }

    /** Orders in PostgreSQL's binary COPY format. Its length is what the page calls the table's bytes. */
    public Path copyFile(long rows) {
        Path file = folder.resolve("orders-" + rows + ".copy");
        if (!Files.exists(file)) {
            Path partial = folder.resolve("partial.copy");
            try (Connection connection = reference(rows).connect();
                    OutputStream out = Files.newOutputStream(partial)) {
                connection.unwrap(PGConnection.class).getCopyAPI().copyOut("COPY orders TO STDOUT BINARY", out);
                Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
            } catch (SQLException | IOException e) {
                throw new Fault(e);
            }
        }
        return file;
    }

    private Checksum checksum(long rows) {
        return checksums.computeIfAbsent(rows, size -> Checksum.ofTables(reference(size), ORDERS));
    }

    /** Orders in PostgreSQL: a source in its own right, and where expected checksums come from. */
    private static Database reference(long rows) {
        Database reference = POSTGRES.database("orders_" + rows);
        return reference.keep(() -> {
            Orders.transfer(generated(MARIADB, "orders", rows), 0, reference);
            reference.execute(Orders.ADD_KEY, "VACUUM (FREEZE, ANALYZE) orders");
        });
    }

    private static Database generated(Server server, String name, long rows) {
        Database database = server.database(name + "_" + rows);
        return database.keep(() -> {
            database.execute(Orders.create("orders"));
            Orders.generate(database, 0, rows);
            database.execute("ANALYZE TABLE orders");
        });
    }

    /** Reads the table once, so that the first tool to run does not pay for a cold cache. */
    private static Database warm(Database source) {
        source.execute("SELECT max(qty) FROM orders");
        return source;
    }
}
