package dev.rowhaul.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.source.Filter;
import dev.rowhaul.source.Reader;
import dev.rowhaul.source.Snapshot;
import dev.rowhaul.source.Source;
import dev.rowhaul.table.Column;
import dev.rowhaul.table.Key;
import dev.rowhaul.table.Names;
import dev.rowhaul.table.Planner;
import dev.rowhaul.table.Range;
import dev.rowhaul.table.RowBuffer;
import dev.rowhaul.table.RowCursor;
import dev.rowhaul.table.SourceTable;
import dev.rowhaul.table.TableName;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.table.TableSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;

/** Drives a source without a target. Rows are their values' canonical text, joined by {@code |}. */
public final class Reads {
    private Reads() {}

    public static SourceTable describe(Source source, String table) {
        TableName name = Names.find(
                        source.list().stream()
                                .map(Source.Listed::name)
                                .filter(one -> one.schema().equals(source.defaultSchema()))
                                .toList(),
                        TableName::name,
                        table)
                .orElseThrow();
        return source.describe(List.of(name)).get(0);
    }

    public static TablePlan plan(Source source, String table) {
        return plan(source, describe(source, table));
    }

    public static TablePlan plan(Source source, SourceTable table) {
        return new Planner(table, TableSettings.NONE).plan("test", source.origin(), table.name());
    }

    public static List<String> rows(Source source, TablePlan plan) {
        try (Snapshot snapshot = source.snapshot(List.of(plan), 1)) {
            return rows(snapshot.reader(), plan);
        }
    }

    public static List<String> rows(Reader reader, TablePlan plan) {
        return rows(reader, plan, plan.columns(), Filter.NONE);
    }

    public static List<String> rows(Reader reader, TablePlan plan, List<Column> columns, Filter filter) {
        RowBuffer buffer = new RowBuffer(1 << 28);
        reader.read(plan, columns, filter, () -> buffer);
        return rows(buffer, columns);
    }

    /** Each key must part the rows that come up to it, in the source's order, from those that follow. */
    public static void assertRangesAgreeWithOrder(Source source, TablePlan plan, int count) {
        try (Snapshot snapshot = source.snapshot(List.of(plan), 1)) {
            Reader reader = snapshot.reader();
            RowBuffer buffer = new RowBuffer(1 << 28);
            reader.readInOrder(plan, plan.columns(), Filter.NONE, () -> buffer);
            List<String> inOrder = rows(buffer, plan.columns());
            assertThat(inOrder).hasSize(count);
            RowCursor row = buffer.cursor();
            for (int upTo = 1; row.next(); upTo++) {
                Key key = plan.keyOf(row, plan.columns()).orElseThrow();
                assertThat(rows(reader, plan, plan.columns(), new Filter.InRange(new Range(null, key))))
                        .as("up to %s", key)
                        .containsExactlyInAnyOrderElementsOf(inOrder.subList(0, upTo));
                assertThat(rows(reader, plan, plan.columns(), new Filter.InRange(new Range(key, null))))
                        .as("after %s", key)
                        .containsExactlyInAnyOrderElementsOf(inOrder.subList(upTo, count));
            }
        }
    }

    private static List<String> rows(RowBuffer buffer, List<Column> columns) {
        List<String> rows = new ArrayList<>();
        for (RowCursor cursor = buffer.cursor(); cursor.next(); ) {
            StringJoiner row = new StringJoiner("|");
            for (int field = 0; field < columns.size(); field++) {
                row.add(Objects.requireNonNullElse(
                        cursor.text(field, columns.get(field).codec()), "NULL"));
            }
            rows.add(row.toString());
        }
        return rows;
    }
}
