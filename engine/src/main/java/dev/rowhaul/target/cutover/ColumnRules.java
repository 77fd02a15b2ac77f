package dev.rowhaul.target.cutover;

import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.table.Codec;
import dev.rowhaul.table.ColumnDefault;
import dev.rowhaul.table.Constraints;
import dev.rowhaul.table.TableName;
import dev.rowhaul.target.shape.Field;
import dev.rowhaul.target.shape.Indexes;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Gives a table's columns the source's NOT NULL, defaults and counters. A default that the user has set stays. */
final class ColumnRules {
    private static final String SEQUENCE = """
            SELECT seqrelid::regclass::text, seqincrement FROM pg_attribute
            LEFT JOIN pg_attrdef d ON (adrelid, adnum) = (attrelid, attnum)
            JOIN pg_sequence ON seqrelid = pg_get_serial_sequence(attrelid::regclass::text, attname)::regclass
                OR seqrelid IN (SELECT refobjid FROM pg_depend
                                WHERE (classid, objid, refclassid) = (d.tableoid, d.oid, 'pg_class'::regclass))
            WHERE attrelid = ?::regclass AND attname = ?::name""";

    private record Sequence(String sql, long step) {}

    private final Alterations table;
    private final Session session;
    private final Constraints source;

    ColumnRules(Alterations table, Constraints source) {
        this.table = table;
        this.session = table.session();
        this.source = source;
    }

    /** Call while flagged rows are still in the table, so that their numbers are not given out again. */
    void setCounters() {
        for (Field field : table.target().fields()) {
            Constraints.Counter counter =
                    source.counters().get(field.column().source().name());
            Sequence existing = session.first(
                            SEQUENCE,
                            row -> new Sequence(row.getString(1), row.getLong(2)),
                            table.target().sql(),
                            field.name())
                    .orElse(null);
            String what = "the counter of " + field.name();
            boolean set = existing != null
                    ? table.carry(what, () -> advance(field, existing, counter == null ? null : counter.next()))
                    : counter != null
                            && table.isOwn()
                            && !hasDefault(field)
                            && table.carry(what, () -> create(field, counter));
            if (set && counter != null && counter.next() == null) {
                table.notes().add(what + " starts past the copied rows, as the source's own could not be read");
            }
        }
    }

    /** One scan finds the columns that hold NULL, and one more proves the others. */
    void requireValues() {
        List<Field> required = table.target().fields().stream()
                .filter(field -> !field.column().source().nullable())
                .toList();
        if (required.isEmpty()) {
            return;
        }
        List<String> clauses = new ArrayList<>();
        List<String> nulls = session.strings("SELECT unnest(nulls) FROM (SELECT ARRAY["
                + Sql.list(required, field -> "sum(num_nulls(" + field.quoted() + "))") + "] FROM "
                + table.target().sql() + ") counted (nulls)");
        for (int i = 0; i < required.size(); i++) {
            Field field = required.get(i);
            if (nulls.get(i) == null || nulls.get(i).equals("0")) {
                clauses.add("ALTER " + field.quoted() + " SET NOT NULL");
            } else {
                table.leaveOut(
                        "NOT NULL of " + field.name() + ": NULL was substituted in " + nulls.get(i) + " of its rows");
            }
        }
        if (!clauses.isEmpty()) {
            table.carry("NOT NULL", () -> table.alter(String.join(", ", clauses)));
        }
    }

    void setDefaults() {
        for (Field field : table.target().fields()) {
            ColumnDefault value = source.defaults().get(field.column().source().name());
            if (field.column().source().expression() != null) {
                table.leaveOut("the expression that computes the key column " + field.name());
            } else if (value != null && !hasDefault(field)) {
                String what = "the default " + value.text() + " of " + field.name();
                table.carry(
                        what,
                        () -> expression(field, value)
                                .ifPresentOrElse(
                                        sql -> table.alter("ALTER " + field.quoted() + " SET DEFAULT " + sql),
                                        () -> table.leaveOut(what)));
            }
        }
    }

    private Optional<String> expression(Field field, ColumnDefault value) {
        Codec codec = field.column().codec();
        return switch (value.kind()) {
            case CONSTANT ->
                readsAlike(codec, value.text()) ? Optional.of(constant(field, value.text())) : Optional.empty();
            case NOW -> Optional.of("CURRENT_TIMESTAMP").filter(any -> codec.isPointInTime());
            case TODAY -> Optional.of("CURRENT_DATE").filter(any -> codec.isPointInTime());
            case NEW_UUID -> Optional.of("gen_random_uuid()");
            case UNPORTABLE -> Optional.empty();
        };
    }

    /** PostgreSQL would freeze 'now', guess at the order of day and month, and read escapes in bytes. */
    private static boolean readsAlike(Codec codec, String text) {
        if (codec.isPointInTime()) {
            return text.matches("\\d{4}-\\d\\d-\\d\\d.*|-?infinity");
        }
        return codec == Codec.TIME
                ? text.matches("\\d.*")
                : codec != Codec.BYTEA || text.matches("(\\\\x\\p{XDigit}*)?");
    }

    /** Cast as the column's values are. */
    private String constant(Field field, String text) {
        UnaryOperator<String> cast = Objects.requireNonNullElse(field.cast(), UnaryOperator.identity());
        String value =
                "CAST(" + Sql.literal(text) + " AS " + field.column().type().wire() + ")";
        return Sql.literal(
                session.strings("SELECT (" + cast.apply(value) + ")::text").get(0));
    }

    private boolean hasDefault(Field field) {
        return session.holds(
                "SELECT atthasdef FROM pg_attribute WHERE attrelid = ?::regclass AND attname = ?::name",
                table.target().sql(),
                field.name());
    }

    /** Only the three integer types can be identities, and BIGINT UNSIGNED is none of them. */
    private void create(Field field, Constraints.Counter counter) {
        BigInteger start = start(field, counter.step(), counter.next());
        String options = "INCREMENT " + counter.step() + " START " + start
                + (counter.step() > 0
                        ? " MINVALUE " + start.min(BigInteger.ONE)
                        : " MAXVALUE " + start.max(BigInteger.ONE.negate()));
        String column = "ALTER " + field.quoted();
        if (field.type().matches("smallint|integer|bigint")
                && !field.column().source().nullable()) {
            table.alter(column + " SET NOT NULL");
            table.alter(column + " ADD GENERATED " + (counter.always() ? "ALWAYS" : "BY DEFAULT") + " AS IDENTITY ("
                    + options + ")");
            return;
        }
        TableName name = table.target().plan().target();
        String sequence = Sql.name(new TableName(
                name.schema(), Indexes.freeName(session, table.target(), name.name() + "_" + field.name() + "_seq")));
        session.execute("CREATE SEQUENCE " + sequence + " " + options + " OWNED BY "
                + field.of(table.target().sql()));
        table.alter(column + " SET DEFAULT nextval(" + Sql.literal(sequence) + ")");
    }

    /** Never backwards. */
    private void advance(Field field, Sequence sequence, @Nullable BigInteger sourceNext) {
        BigInteger start = start(field, sequence.step, sourceNext);
        session.execute("SELECT setval(" + Sql.literal(sequence.sql) + ", " + start + ", false) FROM " + sequence.sql
                + " WHERE last_value::numeric + is_called::int::numeric * " + sequence.step
                + (sequence.step > 0 ? " < " : " > ") + start);
    }

    /** The source's next value where that is past every row, so that a series keeps its rhythm. */
    private BigInteger start(Field field, long step, @Nullable BigInteger sourceNext) {
        BigInteger first = Objects.requireNonNullElse(sourceNext, BigInteger.valueOf(Long.signum(step)));
        String last = session.strings("SELECT round(" + (step > 0 ? "max(" : "min(") + field.quoted()
                        + ")::numeric) FROM " + table.target().sql())
                .get(0);
        boolean isPast = last == null || first.compareTo(new BigInteger(last)) == Long.signum(step);
        return isPast ? first : new BigInteger(last).add(BigInteger.valueOf(step));
    }
}
