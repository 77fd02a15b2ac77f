package dev.rowhaul.target.stage;

import dev.rowhaul.connect.Errors;
import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.CopyStream;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Failure;
import dev.rowhaul.table.RowBuffer;
import dev.rowhaul.table.RowCursor;
import dev.rowhaul.target.claim.Claimed;
import dev.rowhaul.target.shape.Field;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.postgresql.util.ServerErrorMessage;

/** Copies one buffer into a stage within the caller's transaction, through a cast where a column needs one. */
final class StageWriter {
    private static final String UNCAST = "pg_temp.rowhaul_uncast";

    private final Session session;
    private final Notes notes;
    private final String stage;
    private final List<Field> form;
    private final String columns;
    private final boolean casts;

    StageWriter(Claimed table, Session session, String stage, List<Field> form) {
        this.session = session;
        this.notes = new Notes(table);
        this.stage = stage;
        this.form = form;
        this.columns = " (" + Sql.list(form, Field::quoted) + ")";
        this.casts = form.stream().anyMatch(field -> field.cast() != null);
    }

    void write(RowBuffer rows) {
        notes.substitutions(session, form, rows);
        if (casts) {
            session.execute("CREATE TABLE IF NOT EXISTS " + UNCAST + " ("
                    + Sql.list(form, field -> field.quoted() + " " + field.copiedType())
                    + ") ON COMMIT DROP");
        }
        try {
            put(rows, 0, rows.size());
        } catch (Failure e) {
            if (!Rejection.isRejection(e)) {
                throw e;
            }
            sortOut(rows);
        }
    }

    private void put(RowBuffer rows, int from, int to) {
        session.savepoint(() -> {
            copy(rows, from, to);
            return casts
                    ? session.execute("INSERT INTO " + stage + columns + " SELECT " + Sql.list(form, Field::converted)
                            + " FROM " + UNCAST + "; TRUNCATE " + UNCAST)
                    : 0;
        });
    }

    private void copy(RowBuffer rows, int from, int to) {
        CopyStream.write(
                session, "COPY " + (casts ? UNCAST : stage) + columns + " FROM STDIN (FORMAT binary)", rows, from, to);
    }

    private void sortOut(RowBuffer rows) {
        int[] offsets = new int[rows.rows() + 1];
        RowCursor cursor = rows.cursor();
        for (int i = 0; cursor.next(); i++) {
            offsets[i + 1] = cursor.rowOffset() + cursor.rowLength();
        }
        Rejection.bisect(
                0, rows.rows(), (from, to) -> put(rows, offsets[(int) from], offsets[(int) to]), (at, cause) -> {
                    RowCursor row = rows.cursorAt(offsets[at.intValue()]);
                    row.next();
                    notes.reject(session, form, row, culprit(rows, row, cause).orElse(null), cause);
                });
    }

    /** The column to blame. A constraint names it, COPY ends its context with it in any language, and a cast is retried. */
    private Optional<String> culprit(RowBuffer rows, RowCursor row, Failure cause) {
        Optional<ServerErrorMessage> details = Errors.details(cause);
        String context = details.map(ServerErrorMessage::getWhere).orElse("");
        return details.map(ServerErrorMessage::getColumn)
                .or(() -> form.stream()
                        .map(Field::name)
                        .filter(name -> context.contains("COPY") && context.endsWith(" " + name))
                        .max(Comparator.comparing(String::length)))
                .or(() -> form.stream()
                        .filter(field -> field.cast() != null && !castSucceeds(field, rows, row))
                        .map(Field::name)
                        .findFirst());
    }

    private boolean castSucceeds(Field field, RowBuffer rows, RowCursor row) {
        try {
            session.savepoint(() -> {
                copy(rows, row.rowOffset(), row.rowOffset() + row.rowLength());
                return session.execute("CREATE TABLE pg_temp.rowhaul_probe (value " + field.type() + ");"
                        + " INSERT INTO pg_temp.rowhaul_probe SELECT " + field.converted() + " FROM " + UNCAST
                        + "; DROP TABLE pg_temp.rowhaul_probe; TRUNCATE " + UNCAST);
            });
            return true;
        } catch (Failure e) {
            if (!Rejection.isRejection(e)) {
                throw e;
            }
            return false;
        }
    }
}
