package dev.rowhaul.model.plan;

import dev.rowhaul.connect.Session;
import dev.rowhaul.model.project.Materialization;
import dev.rowhaul.model.project.Project;
import dev.rowhaul.table.Origin;
import dev.rowhaul.table.TableName;
import dev.rowhaul.target.rename.Move;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the target has, read once: its relations, the builds on record and the moves so far. */
public final class Estate {
    private static final String RELATIONS = """
            SELECT nspname, relname, relkind::text, %s FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
            WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND nspname !~ '^pg_|^information_schema$|^_rowhaul$'
            """;

    /** @param address that of the source whose rows rowhaul last wrote to it; empty if it never has */
    private record Existing(String kind, String address) {}

    private final Project project;
    private final Map<TableName, Existing> relations = new HashMap<>();
    private final Map<TableName, Built> built = new LinkedHashMap<>();
    private final List<Move> moves;

    public Estate(Session session, Project project) {
        this.project = project;
        boolean hasState = session.holds("SELECT to_regclass('_rowhaul.models') IS NOT NULL");
        String query = hasState
                ? "WITH written AS MATERIALIZED (SELECT relation::oid, min(address) AS address FROM _rowhaul.tables t"
                        + " JOIN _rowhaul.slices ON table_id = t.id GROUP BY 1) "
                        + RELATIONS
                                .formatted("coalesce(address, '')")
                                .replace("WHERE", "LEFT JOIN written ON relation = c.oid WHERE")
                : RELATIONS.formatted("''");
        session.query(
                        query,
                        row -> Map.entry(
                                new TableName(row.getString(1), row.getString(2)),
                                new Existing(row.getString(3), row.getString(4))))
                .forEach(one -> relations.put(one.getKey(), one.getValue()));
        if (hasState) {
            Built.all(session).forEach(one -> built.put(one.relation(), one));
        }
        this.moves = hasState ? Move.history(session) : List.of();
    }

    public Project project() {
        return project;
    }

    public Iterable<TableName> relations() {
        return relations.keySet();
    }

    public boolean exists(TableName name) {
        return relations.containsKey(name);
    }

    public boolean isView(TableName name) {
        return kind(name).equals("v");
    }

    boolean isTable(TableName name) {
        return kind(name).equals("r") || kind(name).equals("p");
    }

    /** Whether it is the very table that a build or a migration made. */
    boolean isModelsTable(TableName name) {
        return address(name).equals(Origin.QUERY.address());
    }

    public boolean isSynced(TableName name) {
        return !address(name).isEmpty() && !isModelsTable(name);
    }

    /** The last build under a name, unless its relation has since gone, or another has taken its place. */
    Optional<Built> built(TableName name) {
        return Optional.ofNullable(built.get(name))
                .filter(one -> one.materialized() == Materialization.VIEW ? isView(name) : isModelsTable(name));
    }

    /** The identity that a name has had, even if its relation was dropped. */
    Optional<String> identity(TableName name) {
        return Optional.ofNullable(built.get(name))
                .filter(one -> !one.superseded())
                .map(Built::identity);
    }

    /** Every project's builds whose relations exist, the latest first. */
    List<Built> all() {
        return built.keySet().stream().flatMap(name -> built(name).stream()).toList();
    }

    /** Whether the last build under a name was another project's, or another target's. */
    boolean isOthers(TableName name) {
        Built last = built.get(name);
        return last != null && !last.project().equals(project.config().schema());
    }

    /** This project's relations that none of its models has any more. */
    public List<Built> vanished() {
        return all().stream()
                .filter(one -> !isOthers(one.relation()))
                .filter(one -> project.at(one.relation()).isEmpty())
                .toList();
    }

    /** Oldest first. */
    List<Move> moves() {
        return moves;
    }

    private String kind(TableName name) {
        return Optional.ofNullable(relations.get(name)).map(Existing::kind).orElse("");
    }

    private String address(TableName name) {
        return Optional.ofNullable(relations.get(name)).map(Existing::address).orElse("");
    }
}
