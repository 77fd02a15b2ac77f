package dev.rowhaul.api;

import dev.rowhaul.api.yaml.Document;
import dev.rowhaul.api.yaml.Fields;
import dev.rowhaul.api.yaml.Value;
import dev.rowhaul.target.compare.TablePair;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the pairs of tables that {@code compare --batch} takes: a YAML or JSON list, on its own or under {@code tables}. */
public final class Manifest {
    private static final List<String> KEYS = List.of("left", "right", "label", "key", "hash_column", "ignore_columns");

    private Manifest() {}

    /** @param common the options for every pair; an entry's own key and hash column win, and ignored columns add up */
    public static List<TablePair> read(Path file, TablePair common) {
        Value top = Document.readForeign(file);
        Value listed = top.isMap() ? top.fields(List.of("tables")).require("tables") : top;
        if (listed.items().isEmpty()) {
            throw listed.invalid("lists no tables. Add an entry with `left` and `right`.");
        }
        return listed.items().stream()
                .map(item -> pair(item.fields(KEYS), common))
                .toList();
    }

    private static TablePair pair(Fields entry, TablePair common) {
        return new TablePair(
                entry.require("left").text(),
                entry.require("right").text(),
                optional(entry, "label").map(Value::text).orElse(null),
                optional(entry, "key").map(Manifest::columns).orElse(common.key()),
                optional(entry, "hash_column").map(Value::text).orElse(common.hashColumn()),
                Stream.concat(
                                common.ignored().stream(),
                                optional(entry, "ignore_columns").map(Value::texts).orElse(List.of()).stream())
                        .toList(),
                common.asText(),
                common.rowLevel(),
                common.samples());
    }

    /** A program that writes JSON leaves a null where there is nothing to say. */
    private static Optional<Value> optional(Fields entry, String key) {
        return entry.get(key).filter(value -> !value.isNull());
    }

    /** A list, or {@code a,b} as on the command line. */
    private static List<String> columns(Value key) {
        return key.items().equals(List.of(key)) ? List.of(key.text().split(" *, *", 0)) : key.texts();
    }
}
