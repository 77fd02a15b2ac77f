package dev.rowhaul.singer.target;

import com.fasterxml.jackson.core.JsonToken;
import dev.rowhaul.run.Tally;
import dev.rowhaul.table.Column;
import dev.rowhaul.table.RowBuffer;
import dev.rowhaul.table.Substitution;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.target.stage.Changes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns the records of one schema into rows. A record is read first, since its fields may come in any order. */
final class Records {
    private static final int MOST_WARNINGS = 100;

    private final Layout layout;
    private final Layout.Field[] fields;
    private final Options options;
    private final Stamps stamps;
    private final Tally tally;
    private final Value deletedAt;
    private final Value version;
    private final TablePlan plan;
    private final boolean keyed;
    private final List<Column> form;
    private final Encoder encoder = new Encoder();
    private final Set<String> dropped = new HashSet<>();

    Records(Layout layout, TablePlan plan, Options options, Stamps stamps, Tally tally) {
        this.layout = layout;
        this.fields = layout.fields.toArray(Layout.Field[]::new);
        this.options = options;
        this.stamps = stamps;
        this.tally = tally;
        this.deletedAt = layout.deletedAt();
        this.version = layout.rule.members().get(Stamps.VERSION);
        this.plan = plan;
        this.keyed = plan.hasKey();
        this.form = new ArrayList<>(plan.columns());
        if (keyed) {
            form.addAll(options.hardDelete ? List.of(Changes.SEQUENCE, Changes.DELETE) : List.of(Changes.SEQUENCE));
        }
    }

    Layout layout() {
        return layout;
    }

    /** @param next one that {@link Layout#continues} this one's */
    Records under(Layout next) {
        return new Records(next, plan, options, stamps, tally);
    }

    /** What each row holds. */
    List<Column> form() {
        return form;
    }

    /** Reads the record that starts at the current token. */
    void read(Tokens tokens) throws IOException {
        if (tokens.parser.currentToken() != JsonToken.START_OBJECT) {
            throw new Violation("has a record that is not an object. Mend the tap.");
        }
        layout.rule.members().read(tokens);
    }

    /** That of the record read last, where it holds one itself, as those in files must. */
    Value version() {
        return version;
    }

    /** Writes the record that was read last, or nothing if it is refused. */
    void write(RowBuffer out, @Nullable Long tableVersion) throws IOException {
        if (options.validates) {
            layout.rule.checkMembers();
        }
        warnOfStrangers("", layout.rule.members());
        for (Layout.Opened object : layout.opened) {
            if (!object.value().isNull() && object.value().token != JsonToken.START_OBJECT) {
                throw new Violation("is " + object.value() + ", which cannot be flattened. Mend the tap.")
                        .in(object.name());
            }
            object.members().read(object.value());
            warnOfStrangers(object.name(), object.members());
        }
        out.startRow(form.size());
        writeFields(out);
        if (options.stamps) {
            stamps.write(out, tableVersion);
        }
        if (keyed) {
            out.putLong(stamps.nextRow());
        }
        if (keyed && options.hardDelete) {
            out.putBoolean(!deletedAt.isNull());
        } else if (!options.stamps && !deletedAt.isNull() && dropped.add(Stamps.DELETED_AT)) {
            tally.note("stores deleted records as if they were not. Turn on `add_record_metadata` or `hard_delete`");
        }
    }

    private void writeFields(RowBuffer out) throws IOException {
        for (Layout.Field field : fields) {
            try {
                if (field.inKey()) {
                    writeKey(out, field);
                } else {
                    encoder.write(out, field.form(), field.value());
                }
            } catch (Violation e) {
                out.dropLastRow();
                throw e.in(field.name());
            }
        }
    }

    /** Two times that are cut to the same microsecond would pass for one key sent twice, and a row would be lost. */
    private void writeKey(RowBuffer out, Layout.Field field) throws IOException {
        if (field.value().isNull()) {
            throw new Violation("is missing or null, and is in the key. Mend the tap or its `key_properties`.");
        }
        int before = out.substitutions().size();
        encoder.write(out, field.form(), field.value());
        if (out.substitutions().size() > before
                && out.substitutions().get(before).kind() != Substitution.Kind.CHARACTER) {
            throw field.value().unfit("which a key cannot hold exactly");
        }
    }

    private void warnOfStrangers(String parent, Members members) {
        if (members.strangers().isEmpty()) {
            return;
        }
        for (String name : members.strangers()) {
            String path = parent.isEmpty() ? name : parent + "." + name;
            if (dropped.size() < MOST_WARNINGS && dropped.add(path)) {
                tally.note("drops the field " + path + ", which is not in the stream's schema");
            }
        }
    }
}
