package dev.rowhaul.source.mysql.binlog;

import dev.rowhaul.connect.Session;
import dev.rowhaul.run.Failure;
import dev.rowhaul.source.log.Cascade.Action;
import dev.rowhaul.source.mysql.CharacterSets;
import dev.rowhaul.source.mysql.Declaration;
import dev.rowhaul.source.mysql.Family;
import dev.rowhaul.source.mysql.Literals;
import dev.rowhaul.source.mysql.Refusals;
import dev.rowhaul.source.mysql.Snapshots;
import dev.rowhaul.source.mysql.binlog.Definition.Role;
import dev.rowhaul.source.mysql.binlog.Definition.Rule;
import dev.rowhaul.source.mysql.binlog.Definition.Stored;
import dev.rowhaul.table.Column;
import dev.rowhaul.table.RowBuffer;
import dev.rowhaul.table.RowCursor;
import dev.rowhaul.table.SourceColumn;
import dev.rowhaul.table.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a {@link Definition} with no right but SELECT, to which MariaDB shows foreign keys' actions only as DDL. */
final class DefinitionReader {
    private static final String NAME = "`(?:[^`]|``)++`";
    private static final String NAMES = "\\(((?:" + NAME + "(?:, )?)+)\\)";
    private static final Pattern ONE_NAME = Pattern.compile(NAME);
    private static final Pattern FOREIGN_KEY = Pattern.compile("\n  CONSTRAINT " + NAME + " FOREIGN KEY " + NAMES
            + " REFERENCES (" + NAME + "(?:\\." + NAME + ")?) " + NAMES + "(.*)");
    /** MariaDB enforces a long unique key through a hidden column of hashes. */
    private static final Pattern HASHED_KEY = Pattern.compile("\n  UNIQUE KEY " + NAME + " \\(.*\\) USING HASH");

    private static final Pattern TABLE_OPTIONS =
            Pattern.compile("\n\\) (?:ENGINE=(\\w+))?.*?( WITH SYSTEM VERSIONING)?(?:\n|\\z)");
    private static final String OF_TABLE = " WHERE table_schema = ? AND table_name = ?";

    /** @param fallback the catalogue's text of its default; null for none or NULL */
    private record Listed(
            TableName table,
            String name,
            Declaration declared,
            Role role,
            @Nullable String fallback,
            boolean nullable) {}

    private final Session session;
    private final CharacterSets characterSets;
    private final Map<TableName, String> ddl = new LinkedHashMap<>();
    private final List<Rule> rules = new ArrayList<>();
    private @Nullable TableName denied;

    DefinitionReader(Session session, CharacterSets characterSets) {
        this.session = session;
        this.characterSets = characterSets;
    }

    /** The table, or one whose cascades reach it, if the user may not see how it is defined. */
    Optional<TableName> unreadable(TableName table) {
        climb(table);
        return Optional.ofNullable(denied);
    }

    Definition of(TableName table, Place until) {
        unreadable(table).ifPresent(hidden -> {
            throw Failure.source(
                    "following " + table + " needs the definition of " + hidden + ". Grant SELECT on all of it.");
        });
        Map<TableName, List<Stored>> columns = new LinkedHashMap<>();
        ddl.forEach((name, statement) -> columns.put(name, columns(name, statement, name.equals(table))));
        return new Definition(columns, rules, until);
    }

    private void climb(TableName table) {
        if (ddl.containsKey(table)) {
            return;
        }
        String statement;
        try {
            statement = session.query("SHOW CREATE TABLE " + Literals.table(table), row -> row.getString(2))
                    .get(0);
        } catch (Failure e) {
            if (Refusals.isDenied(e)) {
                denied = table;
            } else if (!Refusals.isMissingTable(e)) {
                throw e;
            }
            return;
        }
        ddl.put(table, statement);
        for (Matcher key = FOREIGN_KEY.matcher(statement); key.find(); ) {
            List<String> named = names(key.group(2));
            TableName parent =
                    new TableName(named.size() == 2 ? named.get(0) : table.schema(), named.get(named.size() - 1));
            Rule rule = new Rule(
                    table,
                    names(key.group(1)),
                    parent,
                    names(key.group(3)),
                    action(key.group(4), "DELETE"),
                    action(key.group(4), "UPDATE"));
            if (rule.onDelete() != Action.NOTHING || rule.onUpdate() != Action.NOTHING) {
                rules.add(rule);
                climb(parent);
            }
        }
    }

    private List<Stored> columns(TableName table, String statement, boolean followed) {
        List<Listed> listed = session
                .query(
                        "SELECT table_schema, table_name, column_name, column_type, collation_name, IFNULL(generation_expression, ''), column_default, is_nullable"
                                + " FROM information_schema.columns" + OF_TABLE + " ORDER BY ordinal_position",
                        row -> new Listed(
                                new TableName(row.getString(1), row.getString(2)),
                                row.getString(3),
                                Declaration.of(row.getString(4), row.getString(5)),
                                role(row.getString(6)),
                                row.getString(7),
                                row.getString(8).equals("YES")),
                        table.schema(),
                        table.name())
                .stream()
                .filter(column -> column.table.equals(table))
                .toList();
        Map<String, String> fallbacks = followed ? fallbacks(table, listed) : Map.of();
        List<Stored> columns = new ArrayList<>();
        for (Listed column : listed) {
            List<String> labels = followed && column.declared.family() == Family.LABELS
                    ? Labels.of(session, table, column.name, column.declared)
                    : List.of();
            columns.add(new Stored(column.name, column.declared, column.role, fallbacks.get(column.name), labels));
        }
        Matcher options = TABLE_OPTIONS.matcher(statement);
        if (options.find()) {
            if (options.group(2) != null && listed.stream().noneMatch(column -> column.role == Role.ROW_END)) {
                columns.add(hidden("timestamp(6)", Role.PLAIN));
                columns.add(hidden("timestamp(6)", Role.ROW_END));
            }
            if (statement.contains("USING HASH")
                    && !"MEMORY".equals(options.group(1))
                    && LogServer.of(session).mariaDb()) {
                HASHED_KEY.matcher(statement).results().forEach(key -> columns.add(hidden("bigint", Role.PLAIN)));
            }
        }
        return columns;
    }

    /**
     * A minimal row image leaves out what an insert left at a constant default. The server evaluates those only for a
     * row, so an empty table's stay unknown until it is re-synced.
     */
    private Map<String, String> fallbacks(TableName table, List<Listed> listed) {
        Map<String, String> fallbacks = new HashMap<>();
        List<Column> constants = new ArrayList<>();
        for (Listed column : listed) {
            SourceColumn value = column.declared.column(
                    column.name, true, null, "DEFAULT(" + Literals.identifier(column.name) + ")");
            if (column.role != Role.PLAIN || value.type() == null) {
                continue;
            }
            if (column.fallback == null && column.nullable) {
                fallbacks.put(column.name, "");
            } else if (column.fallback != null && isConstant(table, column)) {
                constants.add(Column.of(value));
            }
        }
        if (constants.isEmpty()) {
            return fallbacks;
        }
        RowBuffer buffer = new RowBuffer(1 << 20);
        Snapshots.read(session, characterSets, constants, Literals.table(table) + " LIMIT 1", () -> buffer);
        for (RowCursor row = buffer.cursor(); row.next(); ) {
            for (int i = 0; i < constants.size(); i++) {
                fallbacks.put(
                        constants.get(i).name(),
                        row.isNull(i)
                                ? ""
                                : HexFormat.of().formatHex(row.bytes(), row.fieldOffset(i), row.fieldOffset(i + 1)));
            }
            row.substitutions()
                    .forEach(made ->
                            fallbacks.remove(constants.get(made.column()).name()));
        }
        return fallbacks;
    }

    /** Both servers print a constant as a quoted string, a number or NULL, and anything else without quotes. */
    private boolean isConstant(TableName table, Listed column) {
        String line = "\n  " + Pattern.quote(Literals.identifier(column.name) + " " + column.declared.text());
        return Pattern.compile(line + "[^'\n]*? DEFAULT (?:b?'|x'|-?\\d|NULL)")
                .matcher(ddl.getOrDefault(table, ""))
                .find();
    }

    private static Stored hidden(String type, Role role) {
        return new Stored("", Declaration.of(type, null), role, null, List.of());
    }

    private static Role role(String generatedAs) {
        return generatedAs.isEmpty() ? Role.PLAIN : generatedAs.equals("ROW END") ? Role.ROW_END : Role.GENERATED;
    }

    private static Action action(String clauses, String event) {
        if (clauses.contains("ON " + event + " CASCADE")) {
            return Action.CASCADE;
        }
        return clauses.contains("ON " + event + " SET NULL") ? Action.SET_NULL : Action.NOTHING;
    }

    private static List<String> names(String quoted) {
        return ONE_NAME.matcher(quoted)
                .results()
                .map(name ->
                        name.group().substring(1, name.group().length() - 1).replace("``", "`"))
                .toList();
    }
}
