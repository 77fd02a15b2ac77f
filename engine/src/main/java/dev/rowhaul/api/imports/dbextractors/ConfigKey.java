package dev.rowhaul.api.imports.dbextractors;

import dev.rowhaul.api.imports.Section;
import dev.rowhaul.api.yaml.Value;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** A key of a configuration, read as leniently as dbextractors does: one that is null or empty is not set. */
record ConfigKey(Optional<Value> value) {
    private static final Set<String> TRUE = Set.of("true", "t", "1", "yes", "y", "ano", "a");

    static ConfigKey of(Section section, String name) {
        return new ConfigKey(section.get(name).filter(value -> !value.isBlank()));
    }

    /** With an alias or a legacy key to fall back on. */
    ConfigKey or(Section section, String name) {
        ConfigKey other = of(section, name);
        return isSet() ? this : other;
    }

    boolean isSet() {
        return value.isPresent();
    }

    void require(String name, List<String> missing) {
        if (!isSet()) {
            missing.add(name);
        }
    }

    Optional<String> text() {
        return value.map(Value::text);
    }

    String word(String otherwise) {
        return text().orElse(otherwise).strip().toLowerCase(Locale.ROOT);
    }

    boolean flag(boolean otherwise) {
        return isSet() ? TRUE.contains(word("")) : otherwise;
    }

    /** One that has been through pandas may end in {@code .0}. */
    Optional<Long> number(long least, long most) {
        return value.map(one -> one.number(word("").replaceFirst("\\.0$", ""), least, most));
    }

    List<String> texts() {
        return value.stream()
                .flatMap(list -> list.items().stream())
                .filter(item -> !item.isBlank())
                .map(Value::text)
                .toList();
    }
}
