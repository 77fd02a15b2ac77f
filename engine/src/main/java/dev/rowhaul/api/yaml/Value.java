package dev.rowhaul.api.yaml;

import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Spelling;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/** A node of a YAML file, read as the type that its place calls for. */
public final class Value {
    private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");
    private static final Pattern DURATION = Pattern.compile("(\\d{1,8}) ?([smhd])");

    /** A key of any other form may be a URL, or a password that lost the space after its colon. */
    private static final Pattern SAFE_TO_SHOW = Pattern.compile("[\\p{L}\\d_.*?$-]{1,80}");

    private final Document document;
    private final String subject;
    private final Node node;
    private final int line;

    /** @param subject what messages call it */
    Value(Document document, String subject, Node node, int line) {
        this.document = document;
        this.subject = subject;
        this.node = node;
        this.line = line;
    }

    public boolean isMap() {
        return node instanceof MappingNode;
    }

    public boolean isList() {
        return node instanceof SequenceNode;
    }

    public int line() {
        return line;
    }

    /** A failure at this value's line. */
    public Failure failure(String message) {
        return document.failure(line, message);
    }

    /** A failure that names this value's key and goes on with {@code predicate}. */
    public Failure invalid(String predicate) {
        return failure(subject + " " + predicate);
    }

    /** A password, which may be empty. An anchor is refused, as it would swallow the start of {@code &ab cd}. */
    public String secret() {
        String text = scalar();
        if (node instanceof ScalarNode typed
                && typed.isPlain()
                && typed.getAnchor().isPresent()) {
            throw invalid("starts with &, so it needs quotes. To share it through an anchor, write &name 'value'.");
        }
        return text;
    }

    /** The scalar as it was typed, with its variables expanded. */
    private String scalar() {
        if (!(node instanceof ScalarNode scalar)) {
            throw invalid("must be a single value. Put it in quotes if it starts with [ or { or holds \": \".");
        }
        if (isNull() || !node.getTag().getValue().startsWith(Tag.PREFIX)) {
            throw invalid("has no value. Give it one or remove it; a value that starts with #, & or !, or that is the"
                    + " word null, needs quotes.");
        }
        return document.expand(scalar.getValue(), line);
    }

    public String text() {
        String text = scalar();
        if (text.isBlank()) {
            throw invalid("is empty. Give it a value, or remove it.");
        }
        return text;
    }

    public boolean flag() {
        return switch (word()) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> throw invalid("must be true or false.");
        };
    }

    public long number(long least, long most) {
        return number(word(), least, most);
    }

    /** @param text this value, tidied */
    public long number(String text, long least, long most) {
        if (!text.matches("\\d{1,18}") || Long.parseLong(text) < least || Long.parseLong(text) > most) {
            throw invalid("must be a whole number from " + least + " to " + most + ", in digits alone.");
        }
        return Long.parseLong(text);
    }

    public Duration duration() {
        return durationOf(text().strip())
                .orElseThrow(() -> invalid("must be a whole number and a unit, such as 30s, 15m, 6h or 7d."));
    }

    public static Optional<Duration> durationOf(String text) {
        Matcher match = DURATION.matcher(text);
        if (!match.matches()) {
            return Optional.empty();
        }
        long amount = Long.parseLong(match.group(1));
        return Optional.of(
                switch (match.group(2)) {
                    case "s" -> Duration.ofSeconds(amount);
                    case "m" -> Duration.ofMinutes(amount);
                    case "h" -> Duration.ofHours(amount);
                    default -> Duration.ofDays(amount);
                });
    }

    public ZoneId zone() {
        try {
            return ZoneId.of(text().strip().replaceFirst("^([+-])(?=\\d:)", "$10"))
                    .normalized();
        } catch (DateTimeException e) {
            throw invalid("must be an offset such as +01:00, or a zone such as Europe/Prague.");
        }
    }

    public <E extends Enum<E>> E choice(Class<E> type) {
        List<String> names = Arrays.stream(type.getEnumConstants())
                .map(constant -> constant.name().toLowerCase(Locale.ROOT))
                .toList();
        int index = names.indexOf(word());
        if (index < 0) {
            throw invalid("must be one of " + String.join(", ", names) + ".");
        }
        return type.getEnumConstants()[index];
    }

    /** The items of a list. Anything else is a list of one. */
    public List<Value> items() {
        return node instanceof SequenceNode list
                ? list.getValue().stream()
                        .map(item -> new Value(document, "an item of " + subject, item, lineOf(item)))
                        .toList()
                : List.of(this);
    }

    public List<String> texts() {
        return items().stream().map(Value::text).toList();
    }

    /** A map whose keys are the user's own names, in order. No value at all is an empty map. */
    public Map<String, Value> entries() {
        if (isNull()) {
            return Map.of();
        }
        if (!(node instanceof MappingNode map)) {
            throw invalid("must be a map: `key: value` lines, each with a space after its colon.");
        }
        if (map.isRecursive()) {
            throw invalid("contains itself through an alias. Remove that alias.");
        }
        Map<String, Value> entries = document.resolvedMaps.get(map);
        if (entries == null) {
            entries = Collections.unmodifiableMap(resolve(map));
            document.resolvedMaps.put(map, entries);
        }
        return entries;
    }

    /** A map with the given keys and no others, except those that start with {@code x-}, which are for anchors. */
    public Fields fields(Collection<String> valid) {
        Map<String, Value> entries = entries();
        entries.forEach((key, value) -> {
            if (!valid.contains(key) && !key.startsWith("x-")) {
                throw value.failure(
                        unknown(key, value, valid) + " The keys here are " + String.join(", ", valid) + ".");
            }
        });
        return new Fields(this, entries);
    }

    /** A warning, with its line, for each key of a map that is not among these. */
    public List<String> unknownKeys(Collection<String> valid) {
        return entries().entrySet().stream()
                .filter(entry -> !valid.contains(entry.getKey()))
                .map(entry -> entry.getValue()
                        .failure(unknown(entry.getKey(), entry.getValue(), valid) + " It is ignored.")
                        .getMessage())
                .toList();
    }

    private String unknown(String key, Value value, Collection<String> valid) {
        // In {password: ab,cd} the comma makes a key without a value out of half a password.
        boolean show = !value.isNull() && SAFE_TO_SHOW.matcher(key).matches();
        return "unknown key " + (show ? "`" + key + "` " : "") + "in " + subject + ". Did you mean `"
                + Spelling.nearest(key, valid) + "`?";
    }

    private Map<String, Value> resolve(MappingNode map) {
        Map<String, Value> own = new LinkedHashMap<>();
        for (NodeTuple tuple : map.getValue()) {
            int keyLine = lineOf(tuple.getKeyNode());
            if (!(tuple.getKeyNode() instanceof ScalarNode scalar)
                    || scalar.getValue().isEmpty()) {
                throw document.failure(keyLine, "a key must be a name. Put it in quotes.");
            }
            String key = document.expand(scalar.getValue(), keyLine);
            String name = SAFE_TO_SHOW.matcher(key).matches() ? "`" + key + "`" : "this entry";
            Value value = new Value(document, name, tuple.getValueNode(), keyLine);
            Value earlier = own.put(key, value);
            if (earlier != null) {
                throw value.invalid("is already set on line " + earlier.line + ". Keep one of the two.");
            }
        }
        // YAML's merge key: the map's own keys win, and then the earlier of the merged maps.
        Map<String, Value> all = new LinkedHashMap<>();
        Value merged = own.remove("<<");
        if (merged != null) {
            merged.items().forEach(item -> item.entries().forEach(all::putIfAbsent));
        }
        all.putAll(own);
        return all;
    }

    public boolean isNull() {
        return node instanceof ScalarNode scalar && scalar.isPlain() && NULLS.contains(scalar.getValue());
    }

    /** Whether it is null, or a text of nothing but spaces. */
    public boolean isBlank() {
        return isNull()
                || (node instanceof ScalarNode scalar && scalar.getValue().isBlank());
    }

    private String word() {
        return text().strip().toLowerCase(Locale.ROOT);
    }

    private static int lineOf(Node node) {
        return node.getStartMark().map(Mark::getLine).orElseThrow() + 1;
    }
}
