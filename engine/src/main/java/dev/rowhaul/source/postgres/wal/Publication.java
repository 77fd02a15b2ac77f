package dev.rowhaul.source.postgres.wal;

import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Failure;
import dev.rowhaul.source.postgres.CatalogueQuery;
import dev.rowhaul.source.postgres.Database;
import dev.rowhaul.source.postgres.wal.Definition.Attribute;
import dev.rowhaul.table.TableName;
import dev.rowhaul.table.TablePlan;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The list of tables that the log carries, and the rules for being on it. Publishing a table that breaks them would make
 * the source refuse its own updates, or leave the copy short.
 *
 * @param ours whether rowhaul makes and changes it
 */
record Publication(String name, boolean ours, Database database) {
    private static final String MEMBERS = """
            SELECT n.nspname, c.relname, c.oid FROM pg_publication p JOIN pg_publication_rel r ON r.prpubid = p.oid
            JOIN pg_class c ON c.oid = r.prrelid JOIN pg_namespace n ON n.oid = c.relnamespace WHERE p.pubname = ?""";

    private static final String COMPLETE =
            "SELECT pubinsert AND pubupdate AND pubdelete AND pubtruncate FROM pg_publication WHERE pubname = ?";

    private static final String BY_OWNER = "have its owner create a publication, and name that in `publication`";

    record Member(TableName name, long oid) {}

    boolean exists(Session session) {
        return isComplete(session).isPresent();
    }

    /** Why no table can be followed through it. */
    Optional<Failure> fault(Session session) {
        Optional<Boolean> complete = isComplete(session);
        if (complete.isPresent()) {
            return when(
                    !complete.get(),
                    "the publication " + name + " leaves out some kinds of change. Run: " + alter()
                            + " SET (publish = 'insert, update, delete, truncate');");
        } else if (!ours) {
            return when(true, "the source has no publication " + name + ". Create it, or correct `publication`.");
        }
        return when(
                !session.holds("SELECT has_database_privilege(current_database(), 'CREATE')"),
                "the user may not create a publication. Grant it CREATE on the database " + database.name()
                        + ", or name an existing one in `publication`.");
    }

    void create(Session session) {
        String options = (database.major() < 13 ? "" : ", publish_via_partition_root = true")
                + (carriesGenerated() ? ", publish_generated_columns = stored" : "");
        write(
                session,
                "CREATE PUBLICATION " + Sql.name(name) + " WITH (publish = 'insert, update, delete, truncate'" + options
                        + ")");
    }

    void drop(Session session) {
        write(session, "DROP PUBLICATION IF EXISTS " + Sql.name(name));
    }

    List<Member> members(Session session) {
        return session.query(MEMBERS, row -> new Member(CatalogueQuery.name(row, 1), row.getLong(3)), name);
    }

    /** ONLY keeps out the tables that inherit from it, but not its partitions. */
    void add(Session session, TableName table) {
        write(session, alter() + " ADD TABLE ONLY " + Sql.name(table));
    }

    void remove(Session session, TableName table) {
        write(session, alter() + " DROP TABLE ONLY " + Sql.name(table));
    }

    List<Standing> standings(Session session, Collection<Long> tables, boolean locked) {
        return Standing.read(session, database, name, tables, locked);
    }

    /**
     * Why a table cannot be followed, with the fix.
     *
     * @param others the OIDs of the tables that are followed along with it
     */
    Optional<Failure> refusal(TablePlan plan, Standing table, Set<Long> others) {
        String full = "ALTER TABLE " + Sql.name(table.name()) + " REPLICA IDENTITY FULL"
                + (table.definition().partitioned() ? ", and the same for each partition." : ";");
        return when(
                        !table.logged(),
                        "the log has no changes of views, unlogged tables or foreign tables. Copy it with `rowhaul sync`,"
                                + " or skip it.")
                .or(() -> when(
                        !table.identified(),
                        "it has no replica identity, so the source would refuse its updates and deletes if it were"
                                + " published. Give it a primary key that is not deferrable, or run: " + full))
                .or(() -> when(
                        table.virtual(),
                        "it has a virtual column and REPLICA IDENTITY FULL, so the source would refuse its updates and"
                                + " deletes if it were published. Give it a primary key and REPLICA IDENTITY DEFAULT."))
                .or(() -> when(
                        !isKeyLogged(plan, table.definition()),
                        "its replica identity lacks columns that rowhaul needs to find a changed row. Make `key` the"
                                + " identity's columns, or run: " + full))
                .or(() -> when(
                        isKeyDeferred(plan, table),
                        "its key is deferrable, so two rows can share it within a transaction. Name another in `key`,"
                                + " or copy it with `rowhaul sync`."))
                .or(() -> when(
                        table.narrowed(),
                        "the publication " + name + " filters its rows or lists its columns. Publish all of it, and"
                                + " narrow the copy with `where` or `exclude`."))
                .or(() -> ours ? whyNotAdded(table, others) : whyNotIn(table));
    }

    private Optional<Failure> whyNotAdded(Standing table, Set<Long> others) {
        boolean partitioned = table.definition().partitioned();
        return when(
                        !table.owned() && !table.published(),
                        "only its owner may publish it. Grant the user the owner's role, or " + BY_OWNER + ".")
                .or(() -> when(
                        table.ancestors().stream().anyMatch(others::contains),
                        "its changes are logged as those of its partitioned table, which is followed too. Skip one."))
                .or(() -> when(
                        partitioned && database.major() < 13,
                        "PostgreSQL 12 cannot publish a partitioned table. Follow its partitions by name."))
                .or(() -> when(
                        partitioned && !table.primary(),
                        "it has no primary key, so the source would refuse updates in each new partition if it were"
                                + " published. Give it one, or " + BY_OWNER + "."));
    }

    private Optional<Failure> whyNotIn(Standing table) {
        return when(
                !table.published(),
                "the publication " + name + " does not have it under its own name. Skip it, or run: " + alter()
                        + " ADD TABLE " + Sql.name(table.name()) + ";"
                        + (table.definition().partitioned() ? " It also needs publish_via_partition_root." : ""));
    }

    /** A row without a key is found by all of its columns. A computed key is found by comparing tables. */
    private boolean isKeyLogged(TablePlan plan, Definition table) {
        List<Attribute> key = key(plan, table);
        boolean plain = plan.hasKey() && (carriesGenerated() || key.stream().noneMatch(Attribute::isGenerated));

        return (plain ? key : table.columns()).stream().allMatch(Attribute::identifying);
    }

    private static boolean isKeyDeferred(TablePlan plan, Standing table) {
        List<String> numbers = key(plan, table.definition()).stream()
                .map(column -> String.valueOf(column.number()))
                .toList();
        return table.deferred().stream()
                .anyMatch(index -> Set.copyOf(List.of(index.split(" "))).equals(Set.copyOf(numbers)));
    }

    private static List<Attribute> key(TablePlan plan, Definition table) {
        return plan.key().stream()
                .filter(column -> column.source().expression() == null)
                .flatMap(column -> table.column(column.source().name()).stream())
                .toList();
    }

    private boolean carriesGenerated() {
        return database.major() >= 18;
    }

    private Optional<Boolean> isComplete(Session session) {
        return session.first(COMPLETE, row -> row.getBoolean(1), name);
    }

    private String alter() {
        return "ALTER PUBLICATION " + Sql.name(name);
    }

    private static Optional<Failure> when(boolean faulty, String message) {
        return faulty ? Optional.of(Failure.source(message)) : Optional.empty();
    }

    private static void write(Session session, String statement) {
        session.transact(() -> session.execute("SET TRANSACTION READ WRITE; " + statement));
    }
}
