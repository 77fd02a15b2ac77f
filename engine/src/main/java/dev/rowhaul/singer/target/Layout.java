package dev.rowhaul.singer.target;

import dev.rowhaul.table.Codec;
import dev.rowhaul.table.Column;
import dev.rowhaul.table.Origin;
import dev.rowhaul.table.Planner;
import dev.rowhaul.table.Setting;
import dev.rowhaul.table.SourceColumn;
import dev.rowhaul.table.SourceTable;
import dev.rowhaul.table.TableName;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.table.TableSettings;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** A SCHEMA message laid out as columns, each tied to the {@link Value} that a record is read into. */
final class Layout {
    static final String SOURCE = "singer";

    /** All streams count as one source, since several often take turns at a table. */
    private static final Origin ORIGIN = new Origin("a Singer tap", null, "stream");

    /** PostgreSQL's 1,600, less what a stage adds. */
    private static final int MOST_COLUMNS = 1560;

    /** @param natural the form that the schema alone gives */
    record Field(String name, Value value, Form natural, Form form, boolean inKey) {}

    /** An object whose members have columns. */
    record Opened(String name, Value value, Members members) {}

    final Rule rule;
    /** In the order of the plan's columns, which then go on with {@link Stamps#WRITTEN}. */
    final List<Field> fields = new ArrayList<>();
    /** Each after the one that holds it. */
    final List<Opened> opened = new ArrayList<>();

    private final Options options;
    private final TableName table;
    private final List<String> key;

    Layout(Header header, Options options, Stamps stamps) {
        this.options = options;
        this.table = options.table(header.stream());
        this.key = options.method == Options.Method.APPEND ? List.of() : header.key();
        this.rule = new Rule(header.schema(), Stamps.DELETED_AT, Stamps.VERSION);
        add(header.schema(), rule, List.of());
        if (options.stamps) {
            add(Stamps.EXTRACTED_AT, stamps.extracted, Form.of(Codec.TIMESTAMPTZ));
            add(Stamps.DELETED_AT, deletedAt(), Form.of(Codec.TIMESTAMPTZ));
        }
        checkNames();
    }

    Value deletedAt() {
        return rule.members().get(Stamps.DELETED_AT);
    }

    /** Whether it has just the columns and the key of an earlier one. If so, its fields are fitted as those were. */
    boolean continues(Layout earlier) {
        if (!key.equals(earlier.key) || !naturalForms().equals(earlier.naturalForms())) {
            return false;
        }
        for (int i = 0; i < fields.size(); i++) {
            fit(i, earlier.fields.get(i).form);
        }
        return true;
    }

    /**
     * Fits the fields to their columns.
     *
     * @param existing the types of those that the table has
     * @param replaces whether the rows will be all that the table holds
     */
    TablePlan plan(Map<String, String> existing, boolean replaces) {
        TableSettings settings = options.settings
                .with(TablePlan.ACCUMULATES, !replaces)
                .with(
                        Setting.KEY,
                        key.stream()
                                .map(name -> new Setting.KeyPart(name, null))
                                .toList());
        // Only a plan knows the columns' names, and what `types` says of them.
        List<Column> draft = plan(existing, settings).columns();
        for (int i = 0; i < fields.size(); i++) {
            Column column = draft.get(i);
            fit(
                    i,
                    fields.get(i)
                            .natural
                            .into(
                                    column.override() != null
                                            ? column.override()
                                            : existing.getOrDefault(column.name(), "")));
        }
        return plan(existing, settings);
    }

    private List<Map.Entry<String, Form>> naturalForms() {
        return fields.stream()
                .map(field -> Map.entry(field.name, field.natural))
                .toList();
    }

    private void fit(int index, Form form) {
        Field field = fields.get(index);
        fields.set(index, new Field(field.name, field.value, field.natural, form, field.inKey));
    }

    private TablePlan plan(Map<String, String> existing, TableSettings settings) {
        List<SourceColumn> columns = new ArrayList<>();
        fields.forEach(field -> columns.add(column(field.name, field.natural.typeName(), field.form)));
        if (options.stamps) {
            Stamps.WRITTEN.forEach(stamp -> {
                Form form = Form.of(stamp.getValue());
                boolean zoneless = Codec.TIMESTAMP.sql().equals(existing.get(stamp.getKey()));
                // Versions are compared, so an entry of `types` for all bigints must pass the numbers by.
                String typeName = form.codec().isInteger() ? "metadata" : form.typeName();
                columns.add(column(stamp.getKey(), typeName, zoneless ? Form.of(Codec.TIMESTAMP) : form));
            });
        }
        // Calling the key unique spares each stage of changes an index. Such a stage is folded by key in any case.
        List<SourceTable.Index> indexes =
                key.isEmpty() ? List.of() : List.of(new SourceTable.Index("key", key, true, true, false, false));
        SourceTable from = new SourceTable(table, false, columns, indexes, List.of(), null, 0, 0, false);
        return new Planner(from, settings).plan(SOURCE, ORIGIN, table);
    }

    private static SourceColumn column(String name, String typeName, Form form) {
        return new SourceColumn(name, typeName, typeName, null, form.type(), true, false, null, null);
    }

    private void add(Schema object, Rule its, List<String> parents) {
        object.properties().forEach((property, schema) -> {
            List<String> path =
                    Stream.concat(parents.stream(), Stream.of(property)).toList();
            Value value = its.members().get(property);
            if (options.flattening.opens(schema, parents.size())) {
                Rule inner = its.property(property);
                opened.add(new Opened(String.join(".", path), value, inner.members()));
                add(schema, inner, path);
            } else if (!parents.isEmpty() || !Stamps.isOne(property)) {
                add(
                        options.flattening.name(path),
                        value,
                        options.flattening.makesText(schema)
                                ? Form.of(Codec.TEXT)
                                : Form.of(schema, options.decodesBytes));
            }
        });
    }

    /** Rowhaul must be able to read a key's values, which it cannot an array's. */
    private void add(String name, Value value, Form given) {
        boolean inKey = key.contains(name);
        Form form = inKey && given.style() == Form.Style.ARRAY ? Form.of(Codec.JSONB) : given;
        fields.add(new Field(name, value, form, form, inKey));
    }

    private void checkNames() {
        if (fields.size() + key.size() > MOST_COLUMNS) {
            throw new Violation(
                    "has more than " + MOST_COLUMNS + " fields, the most that a table takes. Select fewer.");
        } else if (fields.isEmpty()) {
            throw new Violation("has no field to store. Select some.");
        }
        Set<String> names = new HashSet<>();
        for (Field field : fields) {
            if (field.name.isEmpty() || field.name.contains("\0")) {
                throw new Violation("has a field whose name is empty or holds NUL, as no column's can. Deselect it.");
            } else if (!names.add(field.name)) {
                throw new Violation("is the name of two fields once they are flattened. Deselect one, or change"
                                + " `flattening_separator` or `flattening_max_key_length`.")
                        .in(field.name);
            }
        }
        for (String name : key) {
            if (!names.contains(name)) {
                throw new Violation("is among the `key_properties`, but not in the schema. Select it.").in(name);
            }
        }
    }
}
