package dev.rowhaul.model.project;

import dev.rowhaul.table.TableName;

/** What {@code __ref("model")} or {@code __source("schema.table")} names. */
public record Reference(boolean isModel, String name) {
    static Reference model(String name) {
        return new Reference(true, name);
    }

    /** The table of a source. */
    public TableName table() {
        int dot = name.indexOf('.');
        return new TableName(name.substring(0, dot), name.substring(dot + 1));
    }

    /** The name that qualifies its columns where the query gives it no alias. */
    String qualifier() {
        return isModel ? name : table().name();
    }
}
