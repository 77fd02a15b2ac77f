package dev.rowhaul.singer.tap;

import dev.rowhaul.run.Json;
import dev.rowhaul.table.TablePlan;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A table as it is sent.
 *
 * @param properties one for each of the plan's columns
 * @param schemas their JSON Schemas, by name
 */
record Stream(Choice choice, TablePlan plan, List<Property> properties, Map<String, Object> schemas) {
    String id() {
        return choice.id();
    }

    List<String> key() {
        return plan.key().stream().map(column -> column.source().name()).toList();
    }

    /** @param more the schemas of properties that are no columns, or that replace a column's */
    Map<String, Object> schema(Map<String, Object> more) {
        Map<String, Object> all = new LinkedHashMap<>(schemas);
        all.putAll(more);
        return Json.object("type", "object", "properties", all, "required", plan.hasKey() ? key() : null);
    }
}
