package dev.rowhaul.target.rename;

import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Relation;
import dev.rowhaul.table.Names;
import dev.rowhaul.table.TableName;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names of relations that are out of use. Each holds the time from which it expires. */
public final class Archive {
    public static final String PREFIX = "_rowhaul_archive__";

    private static final Pattern FORM = Pattern.compile(PREFIX + "(\\d{8}t\\d{6}z)__.+", Pattern.DOTALL);
    private static final DateTimeFormatter STAMP = DateTimeFormatter.ofPattern("uuuuMMdd't'HHmmss'z'", Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT)
            .withZone(ZoneOffset.UTC);

    private Archive() {}

    /** @param role what the relation is to the table, such as {@code migration_stage__}; empty for the table itself */
    public static TableName freeName(Session session, TableName table, String role) {
        for (Instant time = now(session); ; time = time.minusSeconds(1)) {
            TableName name =
                    new TableName(table.schema(), Names.fit(PREFIX + STAMP.format(time) + "__" + role + table.name()));
            if (Relation.find(session, name).isEmpty()) {
                return name;
            }
        }
    }

    /** Forgets all that is known under a name, in the transaction in which its table gives that name up. */
    public static void forget(Session session, TableName table) {
        session.execute("""
                WITH known AS (SELECT id FROM _rowhaul.tables WHERE (schema_name, table_name) = (?, ?)),
                slices AS (DELETE FROM _rowhaul.slices WHERE table_id IN (TABLE known)),
                runs AS (DELETE FROM _rowhaul.runs WHERE table_name = ?)
                DELETE FROM _rowhaul.tables WHERE id IN (TABLE known)
                """, table.schema(), table.name(), table.toString());
    }

    /** Empty unless the name is exactly of this form. */
    public static Optional<Instant> timeOf(String name) {
        Matcher form = FORM.matcher(name);
        try {
            return form.matches() ? Optional.of(STAMP.parse(form.group(1), Instant::from)) : Optional.empty();
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }

    /** By the target's clock, which all machines that run rowhaul share. */
    public static Instant now(Session session) {
        return Instant.ofEpochSecond(session.number("SELECT floor(extract(epoch FROM clock_timestamp()))"));
    }
}
