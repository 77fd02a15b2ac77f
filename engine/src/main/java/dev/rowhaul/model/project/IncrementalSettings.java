package dev.rowhaul.model.project;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The settings of an incremental model.
 *
 * @param insertOnly columns that a merge does not update
 * @param replaySpan how far back a {@link Replay#BOUNDED} replay goes
 */
public record IncrementalSettings(
        Strategy strategy,
        @Nullable Cursor cursor,
        List<String> insertOnly,
        OnSchemaChange onSchemaChange,
        Replay replay,
        @Nullable Span replaySpan) {

    private static final List<String> CURSOR_KEYS = List.of(
            "cursor_type", "cursor_grain", "cursor_start", "cursor_inputs", "lookback", "append_cursor_inclusive");

    static final List<String> KEYS = List.of(
            "incremental_strategy",
            "cursor",
            "cursor_type",
            "cursor_grain",
            "cursor_start",
            "cursor_inputs",
            "lookback",
            "append_cursor_inclusive",
            "merge_exclude_columns",
            "on_schema_change",
            "replay_on_change");

    public enum Strategy {
        APPEND,
        DELETE_INSERT,
        MERGE
    }

    public enum OnSchemaChange {
        APPEND_NEW_COLUMNS,
        SYNC_ALL_COLUMNS,
        IGNORE,
        FAIL
    }

    public enum Replay {
        FORWARD,
        BOUNDED,
        FULL
    }

    public enum CursorType {
        TIMESTAMP,
        INTEGER
    }

    public enum Grain {
        SECOND,
        MINUTE,
        HOUR,
        DAY,
        MONTH,
        YEAR
    }

    /** A stretch of a cursor: seconds of a timestamp, or a count of an integer. */
    public record Span(long amount, CursorType type, Entry written) {
        private static final Pattern FORM = Pattern.compile("(\\d{1,9})([smhd]?)");

        static Span of(String text, Entry entry) {
            Matcher span = FORM.matcher(text);
            if (!span.matches()) {
                throw entry.invalid("needs a span such as 15s, 30m, 6h or 1d, or a number for an integer cursor.");
            }
            long unit = Map.of("m", 60, "h", 3600, "d", 86_400).getOrDefault(span.group(2), 1);
            return new Span(
                    Long.parseLong(span.group(1)) * unit,
                    span.group(2).isEmpty() ? CursorType.INTEGER : CursorType.TIMESTAMP,
                    entry);
        }
    }

    /**
     * @param type null to go by the column's
     * @param inputs the tables that are narrowed to the window, each by its column
     * @param inclusive whether the window starts at the highest value that the table has, or after it
     */
    public record Cursor(
            String column,
            @Nullable CursorType type,
            Grain grain,
            @Nullable String start,
            @Nullable Span lookback,
            Map<Reference, String> inputs,
            boolean inclusive) {}

    static IncrementalSettings of(Entry header, Query query) {
        boolean keyed = !header.texts("unique_key").isEmpty();
        Strategy strategy = header.choice("incremental_strategy", keyed ? Strategy.MERGE : Strategy.APPEND);
        if (strategy == Strategy.MERGE && !keyed) {
            throw header.place().failure("the strategy merge needs `unique_key`. Add it.");
        }
        Cursor cursor = header.get("cursor").isPresent() ? cursor(header, query, strategy) : null;
        if (cursor == null) {
            if (strategy == Strategy.DELETE_INSERT && !keyed) {
                throw header.place().failure("the strategy delete_insert needs `cursor` or `unique_key`. Add one.");
            }
            CURSOR_KEYS.stream()
                    .flatMap(key -> header.get(key).stream())
                    .filter(entry -> entry.place().file().equals(header.place().file()))
                    .findFirst()
                    .ifPresent(entry -> {
                        throw entry.invalid("needs a `cursor`. Add one, or remove this.");
                    });
        }
        Entry replay = header.get("replay_on_change").orElse(null);
        String mode = replay == null ? "forward" : replay.word();
        boolean bounded = mode.startsWith("bounded-");
        if (replay != null && !bounded && !Set.of("forward", "full").contains(mode)) {
            throw replay.invalid("must be forward, full, or bounded with a span, as in bounded-14d.");
        }
        if (replay != null && bounded && cursor == null) {
            throw replay.invalid("can be bounded only with a `cursor`.");
        }
        return new IncrementalSettings(
                strategy,
                cursor,
                header.texts("merge_exclude_columns"),
                header.choice("on_schema_change", OnSchemaChange.APPEND_NEW_COLUMNS),
                bounded ? Replay.BOUNDED : mode.equals("full") ? Replay.FULL : Replay.FORWARD,
                replay != null && bounded ? Span.of(mode.substring("bounded-".length()), replay) : null);
    }

    private static Cursor cursor(Entry header, Query query, Strategy strategy) {
        String column = header.require("cursor", "").text();
        Map<Reference, String> inputs = new LinkedHashMap<>();
        Entry listed = header.get("cursor_inputs").orElse(null);
        if (listed != null) {
            listed.nested().forEach((name, entry) -> inputs.put(input(name, entry, query), entry.text()));
        } else if (query.references().size() > 1) {
            throw header.place()
                    .failure("the query reads several tables, so `cursor` needs `cursor_inputs`: the tables to narrow"
                            + " to the window, each with its column, as in cursor_inputs (orders placed_at).");
        } else {
            query.references().keySet().forEach(only -> inputs.put(only, column));
        }
        return new Cursor(
                column,
                header.get("cursor_type")
                        .map(type -> type.choice(CursorType.class))
                        .orElse(null),
                header.choice("cursor_grain", Grain.SECOND),
                header.text("cursor_start"),
                header.get("lookback").map(span -> Span.of(span.word(), span)).orElse(null),
                inputs,
                strategy != Strategy.APPEND || header.flag("append_cursor_inclusive", true));
    }

    /** A source may be named without its schema. */
    private static Reference input(String name, Entry entry, Query query) {
        Set<Reference> read = query.references().keySet();
        List<Reference> exact =
                read.stream().filter(one -> one.name().equals(name)).toList();
        List<Reference> found = exact.isEmpty()
                ? read.stream().filter(one -> one.qualifier().equals(name)).toList()
                : exact;
        if (found.size() != 1) {
            throw entry.place()
                    .failure("`cursor_inputs` names " + name
                            + ", which must be one of the tables that the query reads: "
                            + String.join(
                                    ", ", read.stream().map(Reference::name).toList()) + ".");
        }
        return found.get(0);
    }
}
