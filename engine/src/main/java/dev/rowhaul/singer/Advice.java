package dev.rowhaul.singer;

import dev.rowhaul.run.Failure;

/** The layers below advise in the terms of a sync. A Singer plugin's user has a config and a catalog instead. */
public final class Advice {
    /** A pattern and its replacement, applied in this order. */
    private static final String[][] REWORDINGS = {
        // Connections
        {"`key` of ", "`private_key` of "},
        {"`passphrase`", "`private_key_password`"},
        {"`ssh`", "`ssh_tunnel`"},
        {"`session_sql`", "`session_sqls`"},
        {" or --driver", ""},
        {"Lower --jobs, or raise", "Raise"},
        {"with the source's `charset` setting, or in its URL", "in `url`"},
        // The tap
        {"`exclude` the column", "deselect the column"},
        {"(what it may not read|its column out) with (`skip` or )?`exclude`", "$1 in the catalog"},
        {"list those under `columns`", "select only those"},
        {"the table's `where` and `key`", "the stream's `custom_where_clauses` and `key_properties`"},
        {"narrow the copy with `where` or `exclude`", "select the columns in the catalog"},
        {"opy it with `rowhaul sync`(, or skip it)?", "opy it with FULL_TABLE or INCREMENTAL"},
        {"Choose another key or cursor, or sync with --full", "Choose another replication key, or remove the bookmark"},
        {"(row), leave it out with `where`,", "$1"},
        {"(with|a name,) `where`", "$1 `custom_where_clauses`"},
        // The target
        {"(Use another schema, name or|Set) `label`.*", "Give the stream another table in `table_names`."},
        {"with `as`", "in `table_names`"},
        {"`schema` or --schema", "`default_target_schema`"},
        {"set `layout: tracked` to keep deleted rows", "turn `hard_delete` off"},
        {", choose another `key`, or set `on_duplicate: first`", ", or choose another `key`"},
        // Both
        {"(another|another in|old|change|Make|or) `key`", "$1 `key_properties`"}
    };

    private Advice() {}

    public static Failure reworded(Failure failure) {
        String message = failure.getMessage();
        for (String[] rewording : REWORDINGS) {
            message = message.replaceAll(rewording[0], rewording[1]);
        }
        return message.equals(failure.getMessage()) ? failure : Failure.of(failure.kind(), message, failure);
    }
}
