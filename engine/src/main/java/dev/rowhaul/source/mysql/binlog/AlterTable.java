package dev.rowhaul.source.mysql.binlog;

import dev.rowhaul.table.TableName;
import io.debezium.ddl.parser.mariadb.generated.MariaDBParser;
import io.debezium.ddl.parser.mariadb.generated.MariaDBParser.AlterSpecificationContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.antlr.v4.runtime.ParserRuleContext;

/** The effects of a parsed ALTER TABLE. A clause changes the table unless it is known not to. */
final class AlterTable {
    private static final Set<Class<?>> HARMLESS = Set.of(
            MariaDBParser.AlterByAddIndexContext.class,
            MariaDBParser.AlterByAddUniqueKeyContext.class,
            MariaDBParser.AlterByAddSpecialIndexContext.class,
            MariaDBParser.AlterByRenameIndexContext.class,
            MariaDBParser.AlterByAlterIndexVisibilityContext.class,
            MariaDBParser.AlterByAlterIndexIgnoreContext.class,
            MariaDBParser.AlterByAddCheckTableConstraintContext.class,
            MariaDBParser.AlterByDisableKeysContext.class,
            MariaDBParser.AlterByEnableKeysContext.class,
            MariaDBParser.AlterBySetAlgorithmContext.class,
            MariaDBParser.AlterByLockContext.class,
            MariaDBParser.AlterByForceContext.class,
            MariaDBParser.AlterByOrderContext.class,
            MariaDBParser.AlterByValidateContext.class,
            MariaDBParser.AlterByDefaultCharsetContext.class,
            MariaDBParser.AlterByAddPartitionContext.class,
            MariaDBParser.AlterByCoalescePartitionContext.class,
            MariaDBParser.AlterByAnalyzePartitionContext.class,
            MariaDBParser.AlterByCheckPartitionContext.class,
            MariaDBParser.AlterByOptimizePartitionContext.class,
            MariaDBParser.AlterByRebuildPartitionContext.class,
            MariaDBParser.AlterByRemovePartitioningContext.class);

    private AlterTable() {}

    static List<Effect> effects(MariaDBParser.AlterTableContext alter, Function<ParserRuleContext, TableName> names) {
        TableName table = names.apply(alter.tableName());
        List<Effect> effects = new ArrayList<>();
        TableName renamed = table;
        if (alter.IGNORE() != null) {
            effects.add(new Effect.Altered(table, "ALTER IGNORE may have removed rows"));
        }
        for (AlterSpecificationContext specification : alter.alterSpecification()) {
            ParserRuleContext clause = specification instanceof MariaDBParser.AlterPartitionContext partition
                    ? partition.alterPartitionSpecification()
                    : specification;
            if (clause instanceof MariaDBParser.AlterByRenameContext rename) {
                renamed = names.apply(rename.uid() != null ? rename.uid() : rename.fullId());
            } else if (clause instanceof MariaDBParser.AlterByRenameColumnContext rename) {
                effects.add(column(table, rename.oldColumn, rename.newColumn));
            } else if (clause instanceof MariaDBParser.AlterByChangeColumnContext change) {
                effects.add(column(table, change.oldColumn, change.newColumn));
            } else if (clause instanceof MariaDBParser.AlterByDropIndexContext drop) {
                effects.add(
                        new Effect.DroppedIndex(table, Ddl.unquoted(drop.uid().getText())));
            } else if (clause instanceof MariaDBParser.AlterByExchangePartitionContext exchange) {
                effects.add(new Effect.Altered(table, "a partition was exchanged"));
                effects.add(new Effect.Altered(names.apply(exchange.tableName()), "it was exchanged for a partition"));
            } else if (!isHarmless(clause)) {
                effects.add(new Effect.Altered(
                        table,
                        clause.equals(specification) ? "its definition changed" : "a partition's rows went or came"));
            }
        }
        if (!renamed.equals(table)) {
            effects.add(new Effect.Renamed(table, renamed));
        }
        return effects;
    }

    private static boolean isHarmless(ParserRuleContext clause) {
        if (clause instanceof MariaDBParser.AlterByTableOptionContext options) {
            return options.tableOption().stream()
                    .noneMatch(option ->
                            option.getText().matches("(?is)WITH.*|UNION.*|CONNECTION.*|ENGINE=?+(?!INNODB).*"));
        }
        if (clause instanceof MariaDBParser.AlterByReorganizePartitionContext reorganize) {
            // New ranges must cover the old ones, but the rows of a value that the new lists lack are deleted.
            return reorganize.partitionDefinition().stream()
                    .allMatch(MariaDBParser.PartitionComparisonContext.class::isInstance);
        }
        return HARMLESS.contains(clause.getClass())
                || (clause instanceof MariaDBParser.AlterByDropConstraintCheckContext drop && drop.CHECK() != null);
    }

    private static Effect column(TableName table, ParserRuleContext before, ParserRuleContext after) {
        String from = Ddl.unquoted(before.getText());
        String to = Ddl.unquoted(after.getText());
        return from.equals(to)
                ? new Effect.Altered(table, "its definition changed")
                : new Effect.RenamedColumn(table, from, to);
    }
}
