package dev.rowhaul.target.shape;

import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Sql;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;

/**
 * The one place where a value changes type. A cast goes to the bare type and leaves length and precision to the
 * assignment that follows, because an explicit cast to {@code varchar(5)} would cut silently.
 */
public final class Casts {
    private static final Set<String> FLOATS = Set.of("real", "double precision");

    /** Well-formed UTF-8 without NUL, that does not start with a backslash and an x. */
    private static final String UTF8_IN_HEX =
            "^(?!5c78)(?:0[^0]|[1-7].|(?:c[^01]|d.|e0[ab].|ed[89].|(?:e[^0d]|f0[9ab].|f[1-3]T|f48.)T)T)*$"
                    .replace("T", "[89ab].");

    /** A type without domain, length or precision, and its {@code pg_type.typcategory}. */
    private record Bare(String sql, char category) {}

    private final Map<String, Bare> bareTypes = new ConcurrentHashMap<>();
    private final Map<List<String>, Boolean> direct = new ConcurrentHashMap<>();

    /** The cast that a user asked for, which may round. */
    public UnaryOperator<String> between(Session session, String from, String to) {
        Bare source = bare(session, from);
        Bare target = bare(session, to);
        if (source.category() == 'N' && target.category() == 'B') {
            return value -> "(" + value + " <> 0)";
        }
        if (source.category() == 'V' && target.category() == 'B') {
            return value -> "(position(B'1' IN " + value + ") > 0)";
        }
        if (source.category() == 'V' && target.category() == 'N') {
            return value -> cast(cast(cast("lpad(" + value + "::text, 64, '0')", "bit(64)"), "bigint"), target.sql());
        }
        if (source.category() == 'B' && target.category() == 'N') {
            return value -> cast(cast(value, "integer"), target.sql());
        }
        if (source.sql().equals("bytea") && target.sql().equals("uuid")) {
            return value -> cast("encode(" + value + ", 'hex')", "uuid");
        }
        if (source.sql().equals("bytea") && target.category() == 'S') {
            return value -> "convert_from(" + value + ", 'UTF8')";
        }
        if (source.category() == 'S' && target.sql().equals("bytea")) {
            return value -> "convert_to(" + value + ", 'UTF8')";
        }
        // The built-in cast from a float to numeric keeps only 15 digits; its text has them all.
        boolean dropsDigits = FLOATS.contains(source.sql()) && target.sql().equals("numeric");
        return !dropsDigits && isDirect(session, source, target)
                ? value -> cast(value, target.sql())
                : value -> cast(cast(value, "text"), target.sql());
    }

    /** A cast that fails rather than round, cut or pad a number, time or string. */
    UnaryOperator<String> exactly(Session session, String from, String to) {
        UnaryOperator<String> there = between(session, from, to);
        char source = bare(session, from).category();
        Bare target = bare(session, to);
        if (from.equals("bytea") && target.category() == 'S') {
            return value -> exactly(session, "text", to).apply(textOrHex(value));
        }
        if (to.equals("text") && from.matches("inet|character\\(\\d+\\)")) {
            // As the value prints. The cast would give an address a mask, and strip a string's padding.
            return value -> "CASE WHEN " + value + " IS NOT NULL THEN concat(" + value + ") END";
        }
        if (source == 'V' && target.category() == 'B') {
            return value -> "CASE WHEN " + value + "::text ~ '1.' THEN " + refusal(value, to, target) + " ELSE "
                    + there.apply(value) + " END";
        }
        boolean parsesMoment =
                source == 'S' && (target.sql().equals("date") || target.sql().startsWith("timestamp"));
        boolean mayAlter = switch (source) {
            case 'N' -> target.category() == 'N';
            case 'D', 'T' -> target.category() == 'D' || target.category() == 'T';
            case 'S' -> parsesMoment || target.category() == 'N' || (target.category() == 'S' && !to.equals("text"));
            default -> false;
        };
        if (!mayAlter) {
            return there;
        }
        // A moment has many spellings, so it is compared as a moment.
        String common = parsesMoment ? "timestamp with time zone" : from;
        UnaryOperator<String> original = parsesMoment ? between(session, from, common) : value -> value;
        UnaryOperator<String> back = between(session, to, common);
        return value ->
                "CASE WHEN " + back.apply(cast(there.apply(value), to)) + " <> " + original.apply(value) + " THEN "
                        + refusal(value, to, target) + " ELSE "
                        + there.apply(value) + " END";
    }

    /** From an instant to what the clocks of a zone show then. */
    UnaryOperator<String> toWallClock(Session session, ZoneId zone, String to) {
        // As text, PostgreSQL would read an offset with the opposite sign.
        String spelled = zone instanceof ZoneOffset offset
                ? "INTERVAL '" + offset.getTotalSeconds() + " seconds'"
                : Sql.literal(zone.getId());
        UnaryOperator<String> fitted = exactly(session, "timestamp without time zone", to);
        return value -> fitted.apply("(" + value + " AT TIME ZONE " + spelled + ")");
    }

    private static String refusal(String value, String to, Bare target) {
        return cast("_rowhaul.refuse(" + value + "::text, " + Sql.literal(to) + ")", target.sql());
    }

    /** Bytes as the text that they spell or, if they spell none or one that could be taken for hex, as {@code \x00ff}. */
    private static String textOrHex(String value) {
        String hex = "encode(" + value + ", 'hex')";
        return "(CASE WHEN " + hex + " ~ '" + UTF8_IN_HEX + "' THEN convert_from(" + value
                + ", 'UTF8') ELSE chr(92) || 'x' || " + hex + " END)";
    }

    /** A real as the double that is written the same: 1.1 rather than 1.100000023841858. It casts back to that real. */
    static String sameDigits(String real) {
        return cast(cast(real, "text"), "double precision");
    }

    private Bare bare(Session session, String type) {
        return bareTypes.computeIfAbsent(
                type,
                name -> session.first(
                                """
                                WITH RECURSIVE chain AS (
                                  SELECT oid, typbasetype, typcategory FROM pg_type WHERE oid = to_regtype(?)
                                  UNION ALL
                                  SELECT t.oid, t.typbasetype, t.typcategory FROM pg_type t JOIN chain ON t.oid = chain.typbasetype)
                                SELECT format_type(oid, -1), typcategory FROM chain WHERE typbasetype = 0
                                """,
                                row -> new Bare(
                                        row.getString(1), row.getString(2).charAt(0)),
                                name)
                        // A preview meets types that the run itself would create.
                        .orElse(new Bare(name, 'U')));
    }

    private boolean isDirect(Session session, Bare from, Bare to) {
        return from.equals(to)
                || direct.computeIfAbsent(
                        List.of(from.sql(), to.sql()),
                        pair -> session.holds(
                                "SELECT EXISTS (SELECT FROM pg_cast WHERE castsource = to_regtype(?) AND casttarget = to_regtype(?))",
                                from.sql(),
                                to.sql()));
    }

    private static String cast(String value, String type) {
        return "CAST(" + value + " AS " + type + ")";
    }
}
