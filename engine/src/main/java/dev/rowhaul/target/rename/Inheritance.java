package dev.rowhaul.target.rename;

import dev.rowhaul.connect.Errors;
import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.Relation;
import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Failure;
import dev.rowhaul.target.claim.Claimed;
import dev.rowhaul.target.promote.Attachments;
import dev.rowhaul.target.promote.UserIndex;
import dev.rowhaul.target.shape.Indexes;
import dev.rowhaul.target.stage.Rejection;
import dev.rowhaul.target.state.Made;
import dev.rowhaul.target.state.StoredState;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a migrated table gets from those before it: users' indexes, grants, policies, checks and comments. */
final class Inheritance {
    private final Claimed heir;
    private final Session session;

    /** By definition, each with the name that it should get. */
    private final Map<List<String>, String> indexes = new LinkedHashMap<>();

    private final List<String> statements = new ArrayList<>();
    private final List<String> optional = new ArrayList<>();

    Inheritance(Claimed heir) {
        this.heir = heir;
        this.session = heir.session();
    }

    /** @param isOrigin whether the rows are its own; of a table that is only replaced, what does not fit is left out */
    void from(Relation table, boolean isOrigin) {
        String name = heir.plan().target().name();
        List<String> own = List.copyOf(StoredState.read(session, table.name())
                .made()
                .get(Made.Part.INDEX)
                .values());
        for (UserIndex index : UserIndex.of(session, table, own, true)) {
            String rest = index.name().startsWith(table.name().name() + "_")
                    ? index.name().substring(table.name().name().length())
                    : "_" + index.name();
            indexes.putIfAbsent(List.of(index.before(), index.after()), name + rest);
        }
        List<String> lacking = table.attributes().stream()
                .map(Relation.Attribute::name)
                .filter(column -> !heir.target().shape().wanted().containsKey(column))
                .toList();
        (isOrigin ? statements : optional)
                .addAll(Attachments.forCopy(session, table.oid(), heir.plan().target(), lacking));
    }

    /** Within a transaction. */
    void buildIndexes(String table) {
        indexes.forEach((definition, wish) -> {
            String name = Sql.name(Indexes.freeName(session, heir.target(), wish));
            attempt(definition.get(0) + name + " ON " + table + definition.get(1));
        });
    }

    /** Within the transaction in which the heir gets its name. */
    void attach() {
        new Attachments(heir.plan().target(), statements).restore(session);
        optional.stream().filter(statement -> !statements.contains(statement)).forEach(this::attempt);
    }

    private void attempt(String statement) {
        try {
            session.savepoint(() -> session.execute(statement));
        } catch (Failure e) {
            if (!Errors.sqlState(e).matches("23...|42(?!501)...")) {
                throw e;
            }
            heir.tally().note("not carried over: " + statement + " (" + Rejection.words(e) + ")");
        }
    }
}
