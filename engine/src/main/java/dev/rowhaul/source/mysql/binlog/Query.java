package dev.rowhaul.source.mysql.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A statement in the log. */
final class Query {
    private static final int CHARACTER_SETS = 4;
    private static final int UPDATED_DATABASES = 12;
    private static final int TOO_MANY_DATABASES = 254;
    private static final int LOAD_FIELDS = 13;

    private final Bytes variables;
    private final byte[] sql;
    private final String database;
    private final boolean doubtful;

    private Query(Bytes variables, byte[] sql, String database, boolean doubtful) {
        this.variables = variables;
        this.sql = sql;
        this.database = database;
        this.doubtful = doubtful;
    }

    /** Valid until the next event is read. */
    static Query of(LogEvent event) {
        Bytes body = event.body();
        body.skip(8);
        int databaseLength = body.next();
        boolean failed = body.number(2) != 0;
        long length = body.number(2);
        body.skip(event.type() == LogEvent.EXECUTE_LOAD_QUERY ? LOAD_FIELDS : 0);
        Bytes variables = new Bytes(body.array, body.skip(length), body.at);
        String database = body.text(databaseLength);
        body.skip(1);
        byte[] sql = event.type() == LogEvent.COMPRESSED_QUERY
                ? Bytes.inflate(body.array, body.at, body.end, false)
                : body.rest();
        return new Query(variables, sql, database, failed || event.usesTemporaryTable());
    }

    /** The one that names without a database refer to. */
    String database() {
        return database;
    }

    /** Whether it failed half-way, or may name a temporary table. */
    boolean isDoubtful() {
        return doubtful;
    }

    boolean is(String ascii) {
        return sql.length == ascii.length() && startsWith(ascii);
    }

    boolean startsWith(String ascii) {
        int matched = 0;
        while (matched < Math.min(sql.length, ascii.length()) && sql[matched] == ascii.charAt(matched)) {
            matched++;
        }
        return matched == ascii.length();
    }

    String after(String prefix) {
        return new String(sql, prefix.length(), sql.length - prefix.length(), UTF_8);
    }

    /** It is logged in the character set that its client used. */
    String text(Binlog log) {
        Bytes sets = variable(CHARACTER_SETS);
        if (sets == null || IntStream.range(0, sql.length).allMatch(i -> sql[i] >= 0)) {
            return after("");
        }
        return log.withSession(session -> {
            List<String> name = session.strings(
                    "SELECT character_set_name FROM information_schema.collations WHERE id = " + sets.number(2));
            // MariaDB does not list its newer collations there, all of which are Unicode's.
            return log.characterSets().decode(sql, name.isEmpty() ? "utf8mb4" : name.get(0), session);
        });
    }

    /** Those that it wrote to, its triggers and functions included; null if the server does not say, as MariaDB never does. */
    @Nullable
    List<String> updatedDatabases() {
        Bytes names = variable(UPDATED_DATABASES);
        int count = names == null ? TOO_MANY_DATABASES : names.next();
        if (names == null || count == TOO_MANY_DATABASES) {
            return null;
        }
        List<String> listed = List.of(names.text(names.end - names.at).split("\0", -1));
        Malformed.unless(count <= listed.size(), "it ends early");
        return listed.subList(0, count);
    }

    /** Variables come in the order of their codes, without lengths. Null if it is not there. */
    private @Nullable Bytes variable(int wanted) {
        Bytes rest = new Bytes(variables.array, variables.at, variables.end);
        while (rest.hasMore()) {
            int code = rest.next();
            if (code == wanted) {
                return rest;
            }
            switch (code) {
                case 0, 3, 10 -> rest.skip(4);
                case 1, 9 -> rest.skip(8);
                case CHARACTER_SETS -> rest.skip(6);
                case 5, 6 -> rest.skip(rest.next());
                case 7, 8 -> rest.skip(2);
                case 11 -> {
                    rest.skip(rest.next());
                    rest.skip(rest.next());
                }
                default -> rest.skip(rest.end - rest.at);
            }
        }
        return null;
    }
}
