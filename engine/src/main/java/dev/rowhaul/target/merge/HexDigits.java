package dev.rowhaul.target.merge;

import dev.rowhaul.connect.Session;
import dev.rowhaul.table.Codec;
import dev.rowhaul.target.shape.Field;
import dev.rowhaul.target.shape.TargetTable;
import dev.rowhaul.target.stage.Stage;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the bytea columns of an archive in which another tool stored hex digits instead of bytes. A merge would correct
 * only the rows that the source still has, and the others could never be told from them again.
 */
final class HexDigits {
    private static final Pattern PADDED = Pattern.compile("(?i)binary\\((\\d+)\\)");

    private final Stage stage;
    private final Session session;
    private final TargetTable target;

    HexDigits(Stage stage) {
        this.stage = stage;
        this.session = stage.table().session();
        this.target = stage.table().target();
    }

    List<Field> columns() {
        if (!target.plan().skipsDeletes() || target.isGainingLabel()) {
            return List.of();
        }
        return target.fields().stream()
                .filter(field ->
                        field.column().codec() == Codec.BYTEA && field.type().equals("bytea"))
                .filter(field -> !target.shape().added().contains(field.name()))
                .filter(field ->
                        holdsOnlyDigits(field) && inSource(field, bytes(field)) > inSource(field, field.of("t")))
                .toList();
    }

    void decode(Field field) {
        session.execute("UPDATE " + target.sql() + " t SET " + field.quoted() + " = " + bytes(field) + " WHERE "
                + target.inSlice("t") + " AND " + field.of("t") + " <> " + bytes(field));
    }

    private boolean holdsOnlyDigits(Field field) {
        return !session.holds("SELECT EXISTS (SELECT FROM " + target.sql() + " t WHERE " + target.inSlice("t")
                + " AND (length(" + field.of("t") + ") % 2 = 1 OR " + digits(field) + " ~ '[^0-9A-Fa-f]'))");
    }

    /** How many rows have a value that the source has too. That tells damage from a source which itself holds digits. */
    private long inSource(Field field, String value) {
        return session.number("SELECT count(*) FROM " + target.sql() + " t WHERE " + target.inSlice("t")
                + " AND EXISTS (SELECT FROM " + stage.sql() + " s WHERE " + field.of("s") + " = " + value + ")");
    }

    /** The binary log leaves out the zero bytes that a BINARY value ends in. */
    private static String bytes(Field field) {
        Matcher padded = PADDED.matcher(field.column().source().declaration());
        String digits = digits(field);
        if (padded.matches()) {
            digits += " || repeat('00', " + padded.group(1) + " - length(" + field.of("t") + ") / 2)";
        }
        return "decode(" + digits + ", 'hex')";
    }

    private static String digits(Field field) {
        return "encode(" + field.of("t") + ", 'escape')";
    }
}
