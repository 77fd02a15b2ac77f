package dev.rowhaul.singer.tap;

import dev.rowhaul.run.Json;
import dev.rowhaul.singer.JsonValue;
import dev.rowhaul.source.log.Log;
import dev.rowhaul.source.log.Position;
import dev.rowhaul.table.Origin;
import dev.rowhaul.table.TablePlan;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Where a LOG_BASED stream stands.
 *
 * @param server whose log it is
 * @param plan the fingerprint of what its snapshot held, and from which database
 * @param definition from that snapshot's handover
 */
record LogBookmark(Position position, String server, String plan, String definition, long version) {
    /** Empty if it is none of ours. */
    static Optional<LogBookmark> read(JsonValue bookmark, Log log) {
        return bookmark.get("log_position").map(position -> {
            String definition = bookmark.require("log_definition").text();
            // A log's reader trusts its definitions, and a state passes through other programs and people's hands.
            if (!check(position.text(), definition)
                    .equals(bookmark.require("log_check").text())) {
                throw bookmark.invalid("has been altered. Restore it, or remove it to send the table anew.");
            }
            return new LogBookmark(
                    parse(position, log),
                    bookmark.require("log_server").text(),
                    bookmark.require("log_plan").text(),
                    definition,
                    bookmark.require("version").number(0, Long.MAX_VALUE));
        });
    }

    static String server(Origin origin) {
        return Objects.requireNonNullElse(origin.server(), origin.address());
    }

    static String plan(TablePlan plan) {
        return plan.origin().database() + " " + plan.fingerprint();
    }

    /** Never back. */
    LogBookmark advancedTo(Position later, Origin origin) {
        return new LogBookmark(later.covers(position) ? later : position, server(origin), plan, definition, version);
    }

    Map<String, Object> json() {
        Map<String, Object> json = Json.object("version", version);
        position.ordinal()
                .ifPresent(
                        lsn -> json.putAll(Json.object("replication_key", Records.LSN, "replication_key_value", lsn)));
        json.put("log_position", position.text());
        json.put("log_server", server);
        json.put("log_plan", plan);
        json.put("log_definition", definition);
        json.put("log_check", check(position.text(), definition));
        return json;
    }

    private static Position parse(JsonValue position, Log log) {
        try {
            return log.parse(position.text());
        } catch (IllegalArgumentException e) {
            throw position.invalid("is from another kind of database. Remove the bookmark to send the table anew.");
        }
    }

    private static String check(String position, String definition) {
        return Integer.toHexString((position + "\n" + definition).hashCode());
    }
}
