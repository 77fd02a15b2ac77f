package dev.rowhaul.singer.target;

import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A JSON Schema. Taps write them loosely, so a keyword that is not of its proper form says nothing. */
record Schema(Map<?, ?> keywords) {
    enum JsonType {
        OBJECT,
        ARRAY,
        STRING,
        NUMBER,
        INTEGER,
        BOOLEAN,
        NULL;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static Schema of(@Nullable Object plain) {
        return new Schema(plain instanceof Map<?, ?> map ? map : Map.of());
    }

    /** Empty if it names none. */
    Set<JsonType> types() {
        Set<JsonType> types = EnumSet.noneOf(JsonType.class);
        for (JsonType type : JsonType.values()) {
            if (text("type").equals(type.toString()) || list("type").contains(type.toString())) {
                types.add(type);
            }
        }
        return types;
    }

    /** The types of its values other than null: its own, or else its branches'. */
    Set<JsonType> valueTypes() {
        Set<JsonType> types = types();
        if (types.isEmpty()) {
            branches().forEach(branch -> types.addAll(branch.valueTypes()));
        }
        types.remove(JsonType.NULL);
        return types;
    }

    /** Itself or, if it only has branches, the first that is not for null. */
    Schema main() {
        return !types().isEmpty()
                ? this
                : branches()
                        .filter(branch -> !branch.valueTypes().isEmpty())
                        .findFirst()
                        .map(Schema::main)
                        .orElse(this);
    }

    Map<String, Schema> properties() {
        Map<String, Schema> properties = new LinkedHashMap<>();
        of(keywords.get("properties")).keywords.forEach((name, one) -> properties.put(name.toString(), of(one)));
        return properties;
    }

    List<Schema> schemas(String keyword) {
        return list(keyword).stream().map(Schema::of).toList();
    }

    List<?> list(String keyword) {
        return keywords.get(keyword) instanceof List<?> list ? list : List.of();
    }

    /** Empty if absent. */
    String text(String keyword) {
        return keywords.get(keyword) instanceof String text ? text : "";
    }

    /** One whose exponent is beyond any value's would only take for ever to compute with. */
    Optional<BigDecimal> number(String keyword) {
        return keywords.get(keyword) instanceof BigDecimal number
                        && Math.abs((long) number.scale()) <= Value.FRACTION_DIGITS
                ? Optional.of(number)
                : Optional.empty();
    }

    boolean is(String keyword, boolean truth) {
        return Boolean.valueOf(truth).equals(keywords.get(keyword));
    }

    private Stream<Schema> branches() {
        return Stream.of("anyOf", "oneOf", "allOf").flatMap(keyword -> schemas(keyword).stream());
    }
}
