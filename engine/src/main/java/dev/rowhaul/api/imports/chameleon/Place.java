package dev.rowhaul.api.imports.chameleon;

import dev.rowhaul.api.yaml.Value;
import dev.rowhaul.table.Glob;
import java.util.List;

/** An item of a list of tables: {@code schema.table} or, where {@code table} is empty, a whole schema. */
record Place(String schema, String table) {
    static Place read(Value item) {
        String[] parts = item.text().split("\\.", 2);
        Place place = new Place(parts[0], parts.length == 1 ? "" : parts[1]);
        if (!new Glob(item.text()).isName()) {
            throw item.invalid("holds * or ?, which pg_chameleon takes literally and rowhaul as a pattern."
                    + " Remove it, and write what you mean under `tables` afterwards.");
        }
        return place;
    }

    static Place table(Value item) {
        Place place = read(item);
        if (place.table().isEmpty()) {
            throw item.invalid("must be written schema.table.");
        }
        return place;
    }

    /** The names of those that are in the schema. */
    static List<String> in(String schema, List<Place> places) {
        return places.stream()
                .filter(place -> place.schema().equals(schema))
                .map(Place::table)
                .toList();
    }
}
