package dev.rowhaul.source;

import dev.rowhaul.run.Finding;
import dev.rowhaul.source.log.Log;
import dev.rowhaul.table.Constraints;
import dev.rowhaul.table.Names;
import dev.rowhaul.table.Origin;
import dev.rowhaul.table.SourceColumn;
import dev.rowhaul.table.SourceTable;
import dev.rowhaul.table.TableName;
import dev.rowhaul.table.TablePlan;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A database that rows come from. An implementation needs no right but SELECT, never writes, and may be called from
 * several threads. Its errors are {@link dev.rowhaul.run.Failure}s. It connects on first use.
 */
public interface Source extends AutoCloseable {
    /** A table or view, before it is described. */
    record Listed(TableName name, boolean view) {}

    Origin origin();

    /** The naming rule where the configuration has none. */
    Names defaultNames();

    /** The schema that a table name without one refers to. */
    String defaultSchema();

    /** The name that one of its schemas has in the target, unless the configuration gives another. */
    default String targetSchema(String schema) {
        return schema;
    }

    /**
     * Every user table and view. A partitioned table is listed as one table; its partitions count as views, so that
     * they are synced only when named.
     */
    List<Listed> list();

    /** Describes tables, in a fixed number of round trips if it can, and leaves out any that has vanished. */
    List<SourceTable> describe(List<TableName> tables);

    /** What a cut-over carries over besides the rows. */
    default Constraints constraints(TableName table) {
        return Constraints.UNKNOWN;
    }

    /** The column that an expression over a table's columns would be. */
    SourceColumn describe(TableName table, String name, String expression);

    /**
     * Opens one snapshot of these tables without blocking their writers.
     *
     * @param readers the most that the caller can use. There are more than one only if they provably see the same rows.
     * @throws dev.rowhaul.run.Failure a retryable one, here or on reading, if a table no longer matches its plan
     */
    Snapshot snapshot(List<TablePlan> tables, int readers);

    /** Its change log, if it is a kind of database that can be followed. */
    default Optional<Log> log(Log.Settings settings) {
        return Optional.empty();
    }

    /** JSON Schema keywords that say more of a column than its canonical type does, and replace the usual ones. */
    default Map<String, Object> jsonSchema(SourceColumn column) {
        return Map.of();
    }

    /** Checks the rights and server settings that reading these tables needs. */
    List<Finding> diagnose(List<SourceTable> tables);

    /** Cuts every connection; may be called from another thread to stop the readers. */
    @Override
    void close();
}
