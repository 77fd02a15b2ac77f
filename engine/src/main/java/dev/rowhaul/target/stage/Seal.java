package dev.rowhaul.target.stage;

import dev.rowhaul.connect.Errors;
import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Failure;
import dev.rowhaul.table.Column;
import dev.rowhaul.table.SourceTable;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.target.claim.Claimed;
import dev.rowhaul.target.merge.Match;
import dev.rowhaul.target.shape.Field;
import dev.rowhaul.target.shape.Indexes;
import dev.rowhaul.target.stage.Stage.Kind;
import java.util.List;

/** Readies a full {@link Stage} for its use: settles keys that repeat, builds indexes and takes statistics. */
final class Seal {
    private static final int MANY_COLUMNS = 50;

    private final Stage stage;
    private final Claimed table;
    private final Session session;
    private final Kind kind;
    private final List<Field> fields;
    private final String sql;
    private final boolean substituted;

    /** @param substituted whether any value may have been replaced on its way in */
    Seal(Stage stage, boolean substituted) {
        this.stage = stage;
        this.table = stage.table();
        this.session = table.session();
        this.kind = stage.kind();
        this.fields = stage.fields();
        this.sql = stage.sql();
        this.substituted = substituted;
    }

    /** Returns how many rows it dropped because later ones supersede them. */
    long apply() {
        if (stage.keepsFirst()) {
            setAsideDuplicates();
        }
        long dropped = 0;
        try {
            if (keepsLatest()) {
                dropped = keepLatest();
            } else if (kind == Kind.REPLACEMENT
                    || (table.plan().hasKey() && kind != Kind.PARENTS && !isUniqueByNature())) {
                index();
            }
        } catch (Failure e) {
            throw Errors.sqlState(e).equals("23505") ? duplicate(e) : e;
        }
        analyze();
        return dropped;
    }

    boolean keepsLatest() {
        return kind != Kind.CHANGES && has(Changes.SEQUENCE);
    }

    /**
     * A small sample serves a merge and the first queries. Because the columns are named, autovacuum still counts the
     * rows as not analyzed, and takes a full one later.
     */
    private void analyze() {
        boolean whole = kind == Kind.REPLACEMENT
                || kind == Kind.PARENTS
                || !table.plan().hasKey();
        String columns = whole
                ? Sql.list(kind == Kind.REPLACEMENT ? table.target().fields() : fields, Field::quoted)
                : keyList() + (kind == Kind.CHANGES ? ", _rowhaul_delete" : "");
        int detail = whole && fields.size() <= MANY_COLUMNS ? 20 : 5;
        Scratch.execute(
                session,
                "SET default_statistics_target = " + detail + "; ANALYZE " + sql + " (" + columns
                        + "); RESET default_statistics_target");
    }

    private boolean has(Column column) {
        return fields.stream().anyMatch(field -> field.column().equals(column));
    }

    private void index() {
        if (kind == Kind.REPLACEMENT) {
            Indexes.buildAside(table, stage);
        } else {
            session.execute("CREATE UNIQUE INDEX ON " + sql + " (" + distinctList() + ")");
        }
    }

    /** Keys seldom repeat, and the index that is needed anyway tells whether any does. */
    private long keepLatest() {
        long dropped = 0;
        try {
            index();
        } catch (Failure e) {
            if (!Errors.sqlState(e).equals("23505")) {
                throw e;
            }
            dropped += session.execute(Changes.dropSuperseded(sql, keyList(), ""));
            index();
        }
        if (has(Changes.DELETE)) {
            dropped += session.execute("DELETE FROM " + sql + " WHERE _rowhaul_delete");
        }
        session.execute("ALTER TABLE " + sql + " DROP _rowhaul_sequence, DROP IF EXISTS _rowhaul_delete");
        return dropped;
    }

    /** Whether the source enforces the key, and nothing on the way could have made two keys one. */
    private boolean isUniqueByNature() {
        TablePlan plan = table.plan();
        List<String> key =
                plan.key().stream().map(column -> column.source().name()).toList();
        return !substituted
                && table.target().key().stream()
                        .allMatch(field ->
                                field.cast() == null && field.column().source().expression() == null)
                && plan.from().indexes().stream()
                        .filter(SourceTable.Index::unique)
                        .anyMatch(index -> key.containsAll(index.columns()));
    }

    private void setAsideDuplicates() {
        String later = sql + " s WHERE " + Stage.ARRIVAL + " IN (SELECT n FROM (SELECT " + Stage.ARRIVAL
                + " AS n, row_number() OVER" + " (PARTITION BY " + keyList() + " ORDER BY " + Stage.ARRIVAL
                + ") AS place FROM " + sql + ") r WHERE place > 1)";
        long duplicates = new Notes(table).setAside(session, later, fields, null, "an earlier row has the same key");
        session.execute("DELETE FROM " + later + "; ALTER TABLE " + sql + " DROP " + Stage.ARRIVAL);
        table.tally().setAside(duplicates);
    }

    private Failure duplicate(Failure cause) {
        String key = session.strings("SELECT " + Match.describe(table.target().key(), "s") + " FROM " + sql
                        + " s GROUP BY " + distinctList() + " HAVING count(*) > 1 LIMIT 1")
                .get(0);
        return Failure.of(
                Failure.Kind.SOURCE,
                "several rows have the key " + key + (substituted ? " once characters are substituted" : "")
                        + ". Mend them, choose another `key`, or set `on_duplicate: first`.",
                cause);
    }

    private String distinctList() {
        return keyList() + (kind == Kind.CHANGES ? ", _rowhaul_sequence, _rowhaul_delete" : "");
    }

    private String keyList() {
        return Sql.list(table.target().key(), Field::quoted);
    }
}
