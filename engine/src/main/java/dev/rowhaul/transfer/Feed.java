package dev.rowhaul.transfer;

import dev.rowhaul.run.Failure;
import dev.rowhaul.source.Reader;
import dev.rowhaul.source.Snapshot;
import dev.rowhaul.source.Source;
import dev.rowhaul.source.Throttle;
import dev.rowhaul.source.log.Log;
import dev.rowhaul.table.Names;
import dev.rowhaul.table.Origin;
import dev.rowhaul.table.Planner;
import dev.rowhaul.table.Setting;
import dev.rowhaul.table.SourceColumn;
import dev.rowhaul.table.SourceTable;
import dev.rowhaul.table.TableName;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.table.TableSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A configured source, for the length of one job. */
public final class Feed {
    private final String name;
    private final Source source;
    private final @Nullable String schema;
    private final int maxConnections;
    private final @Nullable Throttle throttle;
    private final TableRules rules;
    private @Nullable Origin origin;
    private @Nullable List<Source.Listed> listed;
    private @Nullable Boolean provenDigests;

    /** @param schema the target schema; null for each table's own */
    public Feed(
            String name,
            Source source,
            @Nullable String schema,
            int maxConnections,
            @Nullable Throttle throttle,
            TableRules rules) {
        this.name = name;
        this.source = source;
        this.schema = schema;
        this.maxConnections = maxConnections;
        this.throttle = throttle;
        TableSettings naming = TableSettings.NONE.with(Setting.NAMES, source.defaultNames());
        this.rules = new TableRules(naming.then(rules.defaults()), rules.tables());
    }

    public String name() {
        return name;
    }

    public Source source() {
        return source;
    }

    public int maxConnections() {
        return maxConnections;
    }

    public boolean isThrottled() {
        return throttle != null;
    }

    /** Opens a snapshot within this source's limits on connections and rows. */
    public Snapshot snapshot(List<TablePlan> tables, int jobs) {
        return throttled(source.snapshot(tables, Math.min(jobs, maxConnections)));
    }

    public Snapshot throttled(Snapshot snapshot) {
        return throttle == null ? snapshot : snapshot.throttledBy(throttle);
    }

    /** @throws Failure if it is not a kind of database that can be followed */
    public Log log(String streamName) {
        return logIfAny(streamName)
                .orElseThrow(
                        () -> Failure.config(
                                "only MySQL, MariaDB and PostgreSQL have a log that can be followed. Use `sync` for this source."));
    }

    public Optional<Log> logIfAny(String streamName) {
        TableSettings settings = rules.defaults();
        return source.log(new Log.Settings(
                streamName,
                settings.get(Setting.PUBLICATION).orElse(null),
                settings.get(Setting.SERVER_ID).orElse(null)));
    }

    /** The tables and views that it had when they were last listed. */
    public Set<TableName> tables() {
        return listed().stream().map(Source.Listed::name).collect(Collectors.toSet());
    }

    /** Has the next roster list the tables anew. */
    public synchronized void forgetTables() {
        listed = null;
    }

    /** Whether the server can be trusted to hash rows. It is asked once. */
    synchronized boolean digestsOnServer(Reader reader) {
        if (provenDigests == null) {
            provenDigests = reader.provesDigests();
        }
        return provenDigests;
    }

    TableRules rules() {
        return rules;
    }

    public synchronized Origin origin() {
        if (origin == null) {
            origin = source.origin();
        }
        return origin;
    }

    synchronized List<Source.Listed> listed() {
        if (listed == null) {
            listed = source.list();
        }
        return listed;
    }

    TableName targetOf(TableName table, TableSettings settings) {
        String own = settings.get(Setting.NAMES, Names.LOWER).apply(source.targetSchema(table.schema()));
        return Planner.targetName(schema == null ? own : Names.fit(schema), table.name(), settings);
    }

    /** Finds and describes a table that a setting names. */
    SourceTable describe(String table, Setting<?> setting) {
        List<TableName> found = TableRules.matching(table, listed(), source.defaultSchema());
        List<SourceTable> described = found.size() == 1 ? source.describe(found) : List.of();
        if (described.isEmpty()) {
            throw Failure.source("`" + setting + "` names the table " + table + ", and the source has "
                    + (found.size() > 1 ? "several. Add its schema." : "none. Check its name and the rights on it."));
        }
        return described.get(0);
    }

    TablePlan plan(SourceTable table, TableSettings settings) {
        List<SourceColumn> columns = new ArrayList<>(table.columns());
        for (Setting.KeyPart part : settings.get(Setting.KEY, List.of())) {
            if (part.expression() != null) {
                // An expression may take the name of a stored column, and then stands in for it.
                table.column(part.name()).ifPresent(columns::remove);
                columns.add(source.describe(table.name(), part.name(), part.expression()));
            }
        }
        return new Planner(table.withColumns(columns), settings).plan(name, origin(), targetOf(table.name(), settings));
    }
}
