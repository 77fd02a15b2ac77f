package dev.rowhaul.target.cutover;

import dev.rowhaul.connect.Errors;
import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Failure;
import dev.rowhaul.table.Column;
import dev.rowhaul.table.Constraints;
import dev.rowhaul.table.Names;
import dev.rowhaul.table.Setting;
import dev.rowhaul.table.SourceTable;
import dev.rowhaul.table.TableName;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.target.shape.Field;
import dev.rowhaul.target.shape.Indexes;
import dev.rowhaul.target.stage.Rejection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Gives a table the source's unique indexes and foreign keys, unless it has them. */
final class KeyRules {
    private static final String COLUMN_NUMBERS = """
            ARRAY(SELECT attnum FROM unnest(?::name[]) WITH ORDINALITY given (attname, place)
                  JOIN pg_attribute a USING (attname) WHERE a.attrelid = %s ORDER BY place)""";
    private static final String IS_UNIQUE = "SELECT EXISTS (SELECT FROM pg_index WHERE indrelid = ?::regclass"
            + " AND indisunique AND indisvalid AND indpred IS NULL AND indnkeyatts = ? AND indkey::int2[] <@ "
            + COLUMN_NUMBERS.formatted("indrelid") + ")";
    private static final String REFERS = "SELECT EXISTS (SELECT FROM pg_constraint WHERE conrelid = ?::regclass"
            + " AND confrelid = to_regclass(?) AND conkey = " + COLUMN_NUMBERS.formatted("conrelid") + ")";
    private static final String ROW_WITHOUT_PARENT = "23503";

    private final Alterations table;
    private final Session session;
    private final TablePlan plan;

    KeyRules(Alterations table) {
        this.table = table;
        this.session = table.session();
        this.plan = table.target().plan();
    }

    void makeUnique() {
        for (SourceTable.Index index : plan.from().indexes()) {
            String what = "the unique index " + index.name();
            if (index.unique()) {
                table.fields(index.columns())
                        .ifPresentOrElse(
                                fields -> makeUnique(what, index, fields),
                                () -> table.leaveOut(what + ": not all of its columns are copied"));
            }
        }
    }

    /** @param parents the detached tables of this source, by their names in it */
    void addForeignKeys(Constraints source, Map<TableName, TablePlan> parents) {
        for (SourceTable.ForeignKey key : plan.from().foreignKeys()) {
            String what = ("the foreign key " + key.name()).strip();
            TablePlan parent = parents.get(key.parent());
            Constraints.Actions actions = source.actions().get(key.name());
            List<String> columns = names(table.fields(key.columns()).orElse(List.of()));
            List<String> referred = parent == null ? List.of() : columnsOf(parent, key.parentColumns());
            if (parent == null) {
                table.leaveOut(what + ": " + key.parent() + " is not detached");
            } else if (columns.isEmpty() || referred.size() != columns.size()) {
                table.leaveOut(what + ": not all of its columns are copied");
            } else if (actions == null) {
                table.leaveOut(what + ": its actions could not be read");
            } else if (!session.holds(
                    REFERS, table.target().sql(), Sql.name(parent.target()), columns.toArray(String[]::new))) {
                add(
                        what,
                        "ADD " + naming(key) + "FOREIGN KEY (" + Sql.names(columns) + ") REFERENCES "
                                + Sql.name(parent.target()) + " (" + Sql.names(referred) + ") ON DELETE "
                                + actions.onDelete().sql() + " ON UPDATE "
                                + actions.onUpdate().sql()
                                + (actions.deferrable() ? " DEFERRABLE" : "")
                                + (actions.deferred() ? " INITIALLY DEFERRED" : ""));
            }
        }
    }

    /** It takes the place and the name of the plain index that stood in for it. */
    private void makeUnique(String what, SourceTable.Index index, List<Field> fields) {
        List<String> columns = names(fields);
        Optional<String> plain = Indexes.plainOn(table.target(), columns);
        boolean unique = isUniqueOn(columns)
                || table.carry(what, () -> {
                    plain.ifPresent(name -> session.execute(
                            "DROP INDEX " + Sql.name(new TableName(plan.target().schema(), name))));
                    session.execute(
                            "CREATE UNIQUE INDEX " + plain.map(Sql::name).orElse("") + " ON "
                                    + table.target().sql() + " (" + Sql.names(columns) + ")");
                });
        if (unique && !index.btree()) {
            table.notes().add(what + " now compares whole values, and takes none of more than about 2,700 bytes");
        }
        if (unique && fields.stream().anyMatch(KeyRules::ignoresCase)) {
            table.leaveOut("that " + what + " ignores letter case");
        }
    }

    /** On just these columns, as a foreign key to them needs. */
    private boolean isUniqueOn(List<String> columns) {
        return session.holds(IS_UNIQUE, table.target().sql(), columns.size(), columns.toArray(String[]::new));
    }

    /** A key that old rows break still guards new ones, and no row is touched. */
    private void add(String what, String clause) {
        Failure refusal = table.refusalOf(() -> table.alter(clause)).orElse(null);
        if (refusal == null) {
            return;
        }
        if (Errors.sqlState(refusal).equals(ROW_WITHOUT_PARENT)
                && table.refusalOf(() -> table.alter(clause + " NOT VALID")).isEmpty()) {
            table.notes()
                    .add(what + " is NOT VALID, and holds only for new rows: " + Rejection.wordsWithDetail(refusal));
        } else {
            table.leaveOut(what + ": " + Rejection.wordsWithDetail(refusal));
        }
    }

    /** PostgreSQL finds a name where the source has none, or where the table already uses it. */
    private String naming(SourceTable.ForeignKey key) {
        String name = plan.settings().get(Setting.NAMES, Names.LOWER).apply(key.name());
        boolean isFree = !name.isEmpty()
                && session.holds(
                        "SELECT NOT EXISTS (SELECT FROM pg_constraint WHERE conrelid = ?::regclass AND conname = ?::name)",
                        table.target().sql(),
                        name);
        return isFree ? "CONSTRAINT " + Sql.name(name) + " " : "";
    }

    private static boolean ignoresCase(Field field) {
        return Objects.toString(field.column().source().collation(), "").matches("(?i).*_ci(_.*)?");
    }

    private static List<String> columnsOf(TablePlan parent, List<String> sourceNames) {
        return sourceNames.stream()
                .flatMap(name ->
                        Names.find(parent.columns(), column -> column.source().name(), name).stream())
                .map(Column::name)
                .toList();
    }

    private static List<String> names(List<Field> fields) {
        return fields.stream().map(Field::name).toList();
    }
}
