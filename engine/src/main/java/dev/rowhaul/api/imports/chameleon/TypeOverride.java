package dev.rowhaul.api.imports.chameleon;

import dev.rowhaul.api.imports.Section;
import dev.rowhaul.api.yaml.Value;
import java.util.ArrayList;
import java.util.List;

/** An entry of {@code type_override}, for every table or else for {@code tables}. */
record TypeOverride(String from, String to, boolean everywhere, List<Place> tables) {
    static List<TypeOverride> readAll(Section section) {
        List<TypeOverride> overrides = new ArrayList<>();
        for (String from : section.keys()) {
            Section entry = section.required(from);
            String to = entry.text("override_to");
            List<Value> items =
                    entry.require("override_tables").map(Value::items).orElse(List.of());
            boolean everywhere = !items.isEmpty() && items.get(0).text().equals("*");
            entry.warnOfUnknownKeys();
            if (from.matches("\\w+")) {
                section.warn(
                        from,
                        "also covers that type with a length or options here, and a column of that name."
                                + " Tables that exist keep their types.");
            }
            overrides.add(new TypeOverride(
                    from,
                    to,
                    everywhere,
                    everywhere ? List.of() : items.stream().map(Place::table).toList()));
        }
        return overrides;
    }
}
