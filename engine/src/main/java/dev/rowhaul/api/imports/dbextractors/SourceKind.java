package dev.rowhaul.api.imports.dbextractors;

import java.util.Locale;

/** The kinds of source that dbextractors reads. Each name is a URL scheme of rowhaul's too. */
public enum SourceKind {
    MYSQL,
    MSSQL,
    POSTGRES,
    POSTGRESQL,
    FIREBIRD;

    /** The name that a source lists the table under. */
    String qualify(ConfigKey schema, String table) {
        return switch (this) {
            case MYSQL, FIREBIRD -> table;
            case MSSQL -> schema.text().orElse("dbo") + "." + table;
            case POSTGRES, POSTGRESQL -> schema.text().orElse("public") + "." + table;
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
