package dev.rowhaul.target.cutover;

import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Failure;
import dev.rowhaul.table.Constraints;
import dev.rowhaul.table.TableName;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.target.claim.Claim;
import dev.rowhaul.target.claim.Claimed;
import dev.rowhaul.target.merge.References;
import dev.rowhaul.target.shape.Indexes;
import dev.rowhaul.target.shape.TargetTable;
import dev.rowhaul.target.state.Digests;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Completes the definitions of claimed tables and marks them detached, all in one transaction. */
public final class Cutover {
    private final Map<Alterations, Constraints> tables = new LinkedHashMap<>();

    /** One source's rows in a table. The label is empty for none. */
    public record Slice(TableName table, String label) {}

    public static List<Map.Entry<Slice, List<String>>> detached(Session session) {
        return session.query(
                """
                SELECT schema_name, table_name, label, detach_notes FROM _rowhaul.slices JOIN _rowhaul.tables t ON t.id = table_id
                WHERE detached_at IS NOT NULL
                  AND EXISTS (SELECT FROM pg_tables WHERE (schemaname, tablename) = (schema_name, table_name))
                """,
                row -> Map.entry(
                        new Slice(new TableName(row.getString(1), row.getString(2)), row.getString(3)),
                        List.of((String[]) row.getArray(4).getArray())));
    }

    /** All tables must be of one {@link Claim}. */
    public void add(Claimed table, Constraints source) {
        tables.put(new Alterations(table), source);
    }

    /** @param detached the tables that foreign keys may refer to: these, and those that were detached earlier */
    public void commit(List<TablePlan> detached) {
        Session session = tables.keySet().iterator().next().session();
        session.transact(() -> {
            tables.forEach((table, source) -> {
                table.table().fence(session);
                table.table().tally().phase("detach");
                new ColumnRules(table, source).setCounters();
            });
            archiveFlaggedRows();
            tables.forEach(Cutover::constrain);
            tables.forEach((table, source) -> {
                if (table.isOwn()) {
                    new KeyRules(table)
                            .addForeignKeys(source, ofSameSource(table.target().plan(), detached));
                }
                session.execute(
                        "UPDATE _rowhaul.slices SET detached_at = now(), detach_notes = ?::text[], plan = NULL, busy = false,"
                                + " standing = NULL WHERE id = ?",
                        table.notes().toArray(String[]::new),
                        table.table().slice());
                Digests.forget(table.table());
            });
        });
    }

    private static void constrain(Alterations table, Constraints source) {
        if (!table.isOwn()) {
            table.notes()
                    .add("keeps its definition, as it is "
                            + (table.target().isAdopted() ? "adopted" : "shared by label"));
            return;
        }
        new KeyRules(table).makeUnique();
        ColumnRules columns = new ColumnRules(table, source);
        columns.requireValues();
        columns.setDefaults();
        source.unportable().forEach(table::leaveOut);
    }

    private static Map<TableName, TablePlan> ofSameSource(TablePlan plan, List<TablePlan> all) {
        return all.stream()
                .filter(other -> other.source().equals(plan.source()))
                .collect(Collectors.toMap(other -> other.from().name(), other -> other));
    }

    /** Where users have tied tables together, flagged children must go before their parents. */
    private void archiveFlaggedRows() {
        List<Alterations> waiting = new ArrayList<>(tables.keySet());
        waiting.removeIf(table -> !table.target().plan().isTracked());
        while (!waiting.isEmpty()) {
            if (!waiting.removeIf(table -> archive(table).isEmpty())) {
                throw archive(waiting.get(0)).orElseThrow();
            }
        }
    }

    /** Returns what is in the way, if anything is. */
    private static Optional<Failure> archive(Alterations table) {
        TargetTable target = table.target();
        Session session = table.session();
        String flagged = target.inSlice("t") + " AND " + TargetTable.flagged("t");
        References references = new References(session, target);
        references.lock(flagged);
        Optional<String> referrer = references.firstBroken(flagged);
        if (referrer.isPresent()) {
            return Optional.of(Failure.blocked(target.plan().target() + ": " + referrer.get()
                    + ". Delete the rows that refer to it, or drop that key, and detach again."));
        }
        if (session.holds("SELECT EXISTS (SELECT FROM " + target.sql() + " t WHERE " + flagged + ")")) {
            TableName name = target.plan().target();
            TableName archive =
                    new TableName(name.schema(), Indexes.freeName(session, target, name.name() + "_deleted"));
            session.execute("CREATE TABLE " + Sql.name(archive) + " (LIKE " + target.sql() + ")");
            long rows = session.execute("WITH gone AS (DELETE FROM " + target.sql() + " t WHERE " + flagged
                    + " RETURNING t.*) INSERT INTO " + Sql.name(archive) + " TABLE gone");
            // No table can be altered while a deferred check of its rows is pending.
            session.execute("SET CONSTRAINTS ALL IMMEDIATE");
            table.notes().add("moved its flagged rows (" + rows + ") to " + archive);
        }
        return Optional.empty();
    }
}
