package dev.rowhaul.model.project;

import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Spelling;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A value of a header, or a default for one: text, a list, pairs, or text with pairs as in {@code unique (severity
 * warn)}.
 *
 * @param key what messages call it
 */
public record Entry(
        Place place,
        String key,
        @Nullable String value,
        @Nullable List<Entry> list,
        Map<String, Entry> pairs) {

    public Failure invalid(String predicate) {
        return place.failure("`" + key + "` " + predicate);
    }

    /** Its pairs, over those of a layer of defaults. */
    Entry over(Entry defaults) {
        Map<String, Entry> all = new LinkedHashMap<>(defaults.pairs);
        all.putAll(pairs);
        return new Entry(place, key, value, list, all);
    }

    /** Refuses any other key. */
    Entry only(Collection<String> valid) {
        pairs.forEach((name, entry) -> {
            if (!valid.contains(name)) {
                throw entry.place.failure("unknown key `" + name + "` in " + key + ". Did you mean `"
                        + Spelling.nearest(name, valid) + "`?");
            }
        });
        return this;
    }

    Optional<Entry> get(String name) {
        return Optional.ofNullable(pairs.get(name));
    }

    Entry require(String name, String why) {
        return get(name).orElseThrow(() -> place.failure(why + " needs `" + name + "`. Add it."));
    }

    @Nullable
    String text(String name) {
        return get(name).map(Entry::text).orElse(null);
    }

    List<String> texts(String name) {
        return get(name).stream()
                .flatMap(entry -> entry.items().stream())
                .map(Entry::text)
                .toList();
    }

    boolean flag(String name, boolean otherwise) {
        return get(name).map(Entry::flag).orElse(otherwise);
    }

    <E extends Enum<E>> E choice(String name, E otherwise) {
        return get(name)
                .map(entry -> entry.choice(otherwise.getDeclaringClass()))
                .orElse(otherwise);
    }

    String text() {
        if (value == null || !pairs.isEmpty()) {
            throw invalid("must be one word or one quoted string.");
        }
        return value;
    }

    /** Anything but a list is a list of one. */
    List<Entry> items() {
        return list == null ? List.of(this) : list;
    }

    /** Its pairs, where a plain value would be a mistake. */
    Map<String, Entry> nested() {
        if (value != null || list != null) {
            throw invalid("must be pairs in parentheses, as in " + key + " (name value, name value).");
        }
        return pairs;
    }

    boolean flag() {
        return switch (word()) {
            case "true" -> true;
            case "false" -> false;
            default -> throw invalid("must be true or false.");
        };
    }

    <E extends Enum<E>> E choice(Class<E> type) {
        List<String> names = Arrays.stream(type.getEnumConstants())
                .map(constant -> constant.name().toLowerCase(Locale.ROOT))
                .toList();
        if (!names.contains(word())) {
            throw invalid("must be one of " + String.join(", ", names) + ".");
        }
        return type.getEnumConstants()[names.indexOf(word())];
    }

    String word() {
        return text().toLowerCase(Locale.ROOT);
    }
}
