package dev.rowhaul.singer.target;

import com.fasterxml.jackson.core.JsonToken;
import dev.rowhaul.singer.target.Schema.JsonType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** A schema, made ready to check one value after another. */
final class Rule {
    @FunctionalInterface
    interface Check {
        void on(Value value) throws IOException;
    }

    private record Member(String name, Value value, Rule rule, boolean required) {}

    private final Set<JsonType> types;
    private final Members members;
    private final Map<String, Rule> properties = new LinkedHashMap<>();
    private final Member[] checked;
    private final boolean closed;
    private final Check[] checks;

    /** @param alsoRead members to read though the schema may not declare them */
    Rule(Schema schema, String... alsoRead) {
        types = schema.types().isEmpty() ? EnumSet.allOf(JsonType.class) : schema.types();
        schema.properties().forEach((name, one) -> properties.put(name, new Rule(one)));
        List<?> required = schema.list("required");
        Set<String> names = new LinkedHashSet<>(properties.keySet());
        required.forEach(name -> names.add(String.valueOf(name)));
        Collections.addAll(names, alsoRead);
        members = new Members(names);
        checked = names.stream()
                .map(name -> new Member(name, members.get(name), property(name), required.contains(name)))
                .toArray(Member[]::new);
        closed = schema.is("additionalProperties", false) && !schema.keywords().containsKey("patternProperties");

        List<Check> all = new ArrayList<>(Bounds.of(schema));
        if (checked.length > 0 || closed) {
            all.add(this::checkObject);
        }
        if (schema.keywords().get("items") instanceof Map<?, ?> items && !items.isEmpty()) {
            Rule each = new Rule(new Schema(items));
            all.add(each::checkItemsOf);
        }
        schema.schemas("allOf").forEach(branch -> all.add(new Rule(branch)::check));
        // Formats are not checked, so branches that differ only in them would both fit a oneOf.
        for (String keyword : List.of("anyOf", "oneOf")) {
            List<Rule> branches =
                    schema.schemas(keyword).stream().map(Rule::new).toList();
            if (!branches.isEmpty()) {
                all.add(value -> checkAny(branches, value));
            }
        }
        checks = all.toArray(Check[]::new);
    }

    static Violation broken(Value value, String demand) {
        return broken("is " + value + ", but its schema " + demand);
    }

    private static Violation broken(String predicate) {
        return new Violation(predicate + ". Mend the tap or its schema, or set `validate_records` to false.");
    }

    Members members() {
        return members;
    }

    Rule property(String name) {
        return Objects.requireNonNullElseGet(properties.get(name), () -> new Rule(Schema.of(null)));
    }

    /** Checks the object that {@link #members} has read. */
    void checkMembers() throws IOException {
        for (Member member : checked) {
            try {
                if (member.value.token != null) {
                    member.rule.check(member.value);
                } else if (member.required) {
                    throw broken("is missing, but its schema requires it");
                }
            } catch (Violation e) {
                throw e.in(member.name);
            }
        }
        if (closed && !members.strangers().isEmpty()) {
            throw broken("is not in its schema, which allows no others")
                    .in(members.strangers().get(0));
        }
    }

    private void check(Value value) throws IOException {
        if (!takesTypeOf(value)) {
            throw broken(
                    value, "takes " + types.stream().map(JsonType::toString).collect(Collectors.joining(" or ")));
        }
        for (Check check : checks) {
            check.on(value);
        }
    }

    private boolean takesTypeOf(Value value) {
        return switch (Objects.requireNonNull(value.token)) {
            case VALUE_STRING -> types.contains(JsonType.STRING);
            case VALUE_NUMBER_INT -> types.contains(JsonType.INTEGER) || types.contains(JsonType.NUMBER);
            case VALUE_NUMBER_FLOAT ->
                types.contains(JsonType.NUMBER) || (types.contains(JsonType.INTEGER) && isWhole(value));
            case VALUE_TRUE, VALUE_FALSE -> types.contains(JsonType.BOOLEAN);
            case START_OBJECT -> types.contains(JsonType.OBJECT);
            case START_ARRAY -> types.contains(JsonType.ARRAY);
            default -> types.contains(JsonType.NULL);
        };
    }

    private static boolean isWhole(Value value) {
        return value.nonFinite() == null && value.decimal().stripTrailingZeros().scale() <= 0;
    }

    private void checkObject(Value value) throws IOException {
        if (value.token == JsonToken.START_OBJECT) {
            members.read(value);
            checkMembers();
        }
    }

    private void checkItemsOf(Value array) throws IOException {
        if (array.token != JsonToken.START_ARRAY) {
            return;
        }
        Value item = new Value();
        try (Tokens tokens = array.open()) {
            for (int i = 0; tokens.next(item); i++) {
                try {
                    check(item);
                } catch (Violation e) {
                    throw e.in("[" + i + "]");
                }
            }
        }
    }

    private static void checkAny(List<Rule> branches, Value value) throws IOException {
        Violation first = null;
        for (Rule branch : branches) {
            try {
                if (branch.takesTypeOf(value)) {
                    branch.check(value);
                    return;
                }
            } catch (Violation e) {
                first = first == null ? e : first;
            }
        }
        throw first == null ? broken(value, "has no branch of that type") : first;
    }
}
