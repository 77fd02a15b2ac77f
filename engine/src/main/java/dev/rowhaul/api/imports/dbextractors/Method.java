package dev.rowhaul.api.imports.dbextractors;

import dev.rowhaul.api.imports.Section;
import dev.rowhaul.table.Setting.OnDelete;
import dev.rowhaul.table.Setting.Strategy;
import java.util.Locale;

/** A {@code load_method}, and what does its job here. Those that deleted a lost row still do. */
enum Method {
    FULL(Strategy.FULL, OnDelete.DELETE),
    FULL_BY_SOURCE(Strategy.FULL_BY_SOURCE, OnDelete.DELETE),
    PARENT_INCREMENTAL(Strategy.PARENT_INCREMENTAL, OnDelete.DELETE),
    HASH(Strategy.HASH_DIFF, OnDelete.FLAG),
    HASH_DIFF(Strategy.HASH_DIFF, OnDelete.FLAG),
    ABRA_WATERMARK(Strategy.HASH_DIFF, OnDelete.FLAG),
    INCREMENTAL(Strategy.INCREMENTAL, OnDelete.FLAG),
    ID_WATERMARK(Strategy.ID_WATERMARK, OnDelete.FLAG),
    KEY_SYNC(Strategy.KEY_SYNC, OnDelete.FLAG);

    final Strategy strategy;
    final OnDelete onDelete;

    Method(Strategy strategy, OnDelete onDelete) {
        this.strategy = strategy;
        this.onDelete = onDelete;
    }

    /** The method that runs, which other settings may change. */
    static Method of(Section load) {
        Method named = ConfigKey.of(load, "load_method")
                .value()
                .map(name -> name.choice(Method.class))
                .orElse(FULL);
        boolean resumes = ConfigKey.of(load, "resume_full_load").flag(false);
        boolean ignoresHash = ConfigKey.of(load, "ignore_hash").flag(false);
        boolean hasParent = ConfigKey.of(load, "incremental_parent_table").isSet();
        return switch (named) {
            case FULL -> resumes ? ID_WATERMARK : FULL;
            case HASH, HASH_DIFF -> ignoresHash ? FULL : HASH;
            case INCREMENTAL -> hasParent ? PARENT_INCREMENTAL : INCREMENTAL;
            case ABRA_WATERMARK -> {
                load.warn("load_method", "abra_watermark runs as hash_diff, which also finds edits and deletes.");
                yield HASH;
            }
            case KEY_SYNC -> {
                load.warn(
                        "load_method",
                        "key_sync loads every row first, and whenever the columns differ from the last run's. Give it the same TABLE as the table's other method has.");
                yield named;
            }
            case FULL_BY_SOURCE, PARENT_INCREMENTAL, ID_WATERMARK -> named;
        };
    }

    boolean isIncremental() {
        return this != FULL && this != FULL_BY_SOURCE;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
