package dev.rowhaul.target.state;

import dev.rowhaul.connect.Session;
import dev.rowhaul.run.Failure;
import dev.rowhaul.target.shape.Schemas;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/**
 * Creates and migrates the {@code _rowhaul} schema. Each format is one script that only adds to the last, so a release
 * also runs on a format newer than its own.
 */
public final class StateSchema {
    public static final String NAME = "_rowhaul";

    private static final int FORMAT = 1;
    private static final int OLDEST_SERVER = 140000;

    private StateSchema() {}

    /** The format that the target has; 0 for none. */
    public static long format(Session session) {
        if (session.number("SELECT current_setting('server_version_num')::integer") < OLDEST_SERVER) {
            throw Failure.target("the target runs PostgreSQL 13 or older. Upgrade it to 14 or later.");
        }
        return session.holds(
                        "SELECT EXISTS (SELECT FROM pg_tables WHERE (schemaname, tablename) = ('_rowhaul', 'format'))")
                ? session.number("SELECT max(version) FROM _rowhaul.format")
                : 0;
    }

    public static void migrate(Session session) {
        if (format(session) >= FORMAT) {
            return;
        }
        session.transact(() -> {
            Schemas.create(session, NAME);
            for (long version = format(session) + 1; version <= FORMAT; version++) {
                session.execute(script(version));
                session.execute("INSERT INTO _rowhaul.format VALUES (?)", version);
            }
        });
    }

    private static String script(long version) {
        try (InputStream in = StateSchema.class.getResourceAsStream("state-" + version + ".sql")) {
            return new String(Objects.requireNonNull(in).readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
