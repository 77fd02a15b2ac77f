package dev.rowhaul.source.mysql;

import dev.rowhaul.connect.Connector;
import dev.rowhaul.connect.Session;
import dev.rowhaul.run.Failure;
import dev.rowhaul.source.Snapshot;
import dev.rowhaul.table.Column;
import dev.rowhaul.table.RowSink;
import dev.rowhaul.table.Setting;
import dev.rowhaul.table.SourceColumn;
import dev.rowhaul.table.SourceTable;
import dev.rowhaul.table.TableName;
import dev.rowhaul.table.TablePlan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Opens the transactions of a snapshot. A snapshot holds rows still but not definitions, so each transaction at once
 * takes the shared metadata lock that its first SELECT would take anyway, and the columns are then checked against the
 * plan. No writer waits for that lock; an ALTER does.
 */
public final class Snapshots {
    static final String START = "START TRANSACTION WITH CONSISTENT SNAPSHOT";

    private Snapshots() {}

    /**
     * @param readers more than one only on MariaDB
     * @param started gets the first reader's session as soon as the snapshot stands, before it waits for any lock
     */
    public static Snapshot open(
            Connector connector,
            CharacterSets characterSets,
            List<TablePlan> tables,
            int readers,
            Consumer<Session> started) {
        List<Session> sessions = new ArrayList<>(List.of(connector.session()));
        try {
            if (tables.stream().allMatch(plan -> plan.from().pointInTime())) {
                addUpTo(readers, sessions, connector);
            }
            if (sessions.size() == 1 || !SharedView.open(sessions)) {
                while (sessions.size() > 1) {
                    Snapshot.end(sessions.remove(1));
                }
                sessions.get(0).execute(START);
            }
            started.accept(sessions.get(0));
            Map<TableName, Failure> refused = new HashMap<>();
            for (Session session : sessions) {
                pin(session, tables, refused);
            }
            requireUnaltered(sessions.get(0), tables);
            return new Snapshot(new MySqlDialect(characterSets, refused), sessions);
        } catch (RuntimeException e) {
            sessions.forEach(Snapshot::end);
            throw e;
        }
    }

    /**
     * A query that opens a table and reads no row.
     *
     * @param whole whether it fails if the user lacks the right to some column, which the catalogue would just omit
     */
    static String touch(TableName table, boolean whole) {
        String name = Literals.table(table);
        return "SELECT 1 FROM " + (whole ? "(SELECT * FROM " + name + ") whole" : name) + " WHERE FALSE";
    }

    /** The values that a query of these columns gives, written as a load writes them. */
    public static void read(
            Session session, CharacterSets characterSets, List<Column> columns, String from, RowSink sink) {
        MySqlDialect dialect = new MySqlDialect(characterSets, Map.of());
        String list = columns.stream().map(dialect::select).collect(Collectors.joining(", "));
        dialect.stream(session, "SELECT " + list + " FROM " + from, columns, sink);
    }

    private static void addUpTo(int readers, List<Session> sessions, Connector connector) {
        try {
            while (sessions.size() < readers) {
                sessions.add(connector.session());
            }
        } catch (Failure e) {
            // The first connection worked, so the server or the account has no more to give. Fewer readers will do.
        }
    }

    /** Opens all tables in one statement or, if the server refuses that, one by one to learn which it refuses. */
    private static void pin(Session session, List<TablePlan> tables, Map<TableName, Failure> refused) {
        if (tables.isEmpty()) {
            return;
        }
        try {
            session.execute(tables.stream()
                    .map(plan -> touch(plan.from().name(), isWhole(plan)))
                    .collect(Collectors.joining(" UNION ALL ")));
        } catch (Failure e) {
            Failure failure = explain(e);
            if (failure.retryable()) {
                throw failure;
            } else if (tables.size() == 1) {
                refused.put(tables.get(0).from().name(), failure);
            } else {
                tables.forEach(plan -> pin(session, List.of(plan), refused));
            }
        }
    }

    private static Failure explain(Failure failure) {
        if (Refusals.isMissingTable(failure)) {
            return Refusals.again(failure);
        }
        if (Refusals.isDenied(failure)) {
            String otherwise = " If only some columns are granted, list those under `columns`.";
            return Failure.of(Failure.Kind.SOURCE, failure.getMessage() + otherwise, failure.getCause());
        }
        return Refusals.explain(failure, "the table at the source");
    }

    private static boolean isWhole(TablePlan plan) {
        return plan.settings().get(Setting.COLUMNS).isEmpty();
    }

    private static void requireUnaltered(Session session, List<TablePlan> plans) {
        List<SourceTable> tables = plans.stream().map(TablePlan::from).toList();
        Map<TableName, List<SourceColumn>> current = new Catalogue(session)
                .columns(tables.stream().map(SourceTable::name).toList());
        for (SourceTable table : tables) {
            if (!shape(table.columns(), table).equals(shape(current.getOrDefault(table.name(), List.of()), table))) {
                throw Failure.altered(table.name().toString());
            }
        }
    }

    private static List<SourceColumn> shape(List<SourceColumn> columns, SourceTable table) {
        return columns.stream()
                .filter(column -> column.expression() == null)
                .map(column ->
                        Declaration.of(column).column(column.name(), table.view() || column.nullable(), null, null))
                .toList();
    }
}
