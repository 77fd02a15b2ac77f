package dev.rowhaul.source.postgres.wal;

import dev.rowhaul.connect.Connector;
import dev.rowhaul.connect.Errors;
import dev.rowhaul.connect.Session;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Finding;
import dev.rowhaul.source.Snapshot;
import dev.rowhaul.source.log.Drift;
import dev.rowhaul.source.log.Handover;
import dev.rowhaul.source.log.Log;
import dev.rowhaul.source.log.LogListener;
import dev.rowhaul.source.log.Position;
import dev.rowhaul.source.postgres.Columns;
import dev.rowhaul.source.postgres.Database;
import dev.rowhaul.source.postgres.PostgresDialect;
import dev.rowhaul.source.postgres.RawText;
import dev.rowhaul.source.postgres.Refusals;
import dev.rowhaul.source.postgres.Snapshots;
import dev.rowhaul.source.postgres.wal.Definition.Attribute;
import dev.rowhaul.table.Names;
import dev.rowhaul.table.SourceColumn;
import dev.rowhaul.table.TableName;
import dev.rowhaul.table.TablePlan;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Logical decoding through the built-in pgoutput plugin. */
public final class PostgresLog implements Log {
    private static final Duration LAST_ACKNOWLEDGEMENT = Duration.ofSeconds(1);

    private final Connector connector;
    private final Connector replication;
    private final Columns columns;
    private final PostgresDialect dialect;
    private final Optional<RawText> rawText;
    private final Publication publication;
    private final Slot slot;
    private final Subscription subscription;
    private final Commits commits;
    private volatile boolean binary;

    public PostgresLog(
            Connector connector, Connector replication, Database database, Columns columns, Settings settings) {
        String name = Names.fit(settings.name().startsWith("rowhaul") ? settings.name() : "rowhaul_" + settings.name());
        this.connector = connector;
        this.columns = columns;
        this.dialect = new PostgresDialect(database, columns);
        this.rawText = RawText.of(database.encoding());
        this.publication = new Publication(
                Objects.requireNonNullElse(settings.publication(), name), settings.publication() == null, database);
        this.slot = new Slot(name);
        this.subscription = new Subscription(publication, slot);
        this.commits = new Commits(connector);
        // Unconverted text inside a binary value could not be told from the rest of it.
        this.binary = database.major() >= 14 && rawText.isEmpty();
        this.replication = replication;
    }

    @Override
    public Position parse(String text) {
        return Lsn.parse(text);
    }

    @Override
    public boolean retains(Position position) {
        return ask(session -> subscription.retains(session, (Lsn) position));
    }

    @Override
    public Map<TableName, Failure> subscribe(List<TablePlan> tables) {
        return ask(session -> subscription.subscribe(session, tables));
    }

    @Override
    public Lsn current() {
        return ask(Lsn::current);
    }

    /**
     * An ordinary snapshot, so it needs no slot and waits for no writer of another table. Of the transactions between
     * its two positions, the stream leaves out by their ids those that it holds.
     */
    @Override
    public Handover snapshot(TablePlan table, int readers) {
        long oid = ask(session -> subscription.renew(session, table));
        Lsn from = ask(session -> {
            Lsn now = Lsn.current(session);
            // These may have committed before that position, or written before the table was published.
            Commits.awaitWriters(session, oid);
            return now;
        });
        List<Session> sessions =
                Refusals.explained(() -> new Snapshots(connector, columns, List.of(table)).open(readers));
        Snapshot snapshot = new Snapshot(dialect, sessions);
        try {
            Standing standing = publication.standings(sessions.get(0), List.of(oid), true).stream()
                    .filter(found -> found.published() && isAsPlanned(found, table))
                    .findFirst()
                    .orElseThrow(() ->
                            Refusals.changed("the source table " + table.from().name()));
            Lsn until = current();
            return new Handover(
                    snapshot, from, until, standing.definition().until(until).text());
        } catch (RuntimeException e) {
            snapshot.close();
            throw e;
        }
    }

    @Override
    public List<Drift> drift(Map<TableName, String> definitions) {
        Map<TableName, Definition> old = new HashMap<>();
        definitions.forEach((table, text) -> old.put(table, Definition.parse(text)));
        List<Long> oids = old.values().stream().map(Definition::oid).toList();
        Map<Long, Standing> present = new HashMap<>();
        ask(session -> publication.standings(session, oids, false)).forEach(table -> present.put(table.oid(), table));
        List<Drift> found = new ArrayList<>();
        old.forEach((table, definition) -> {
            Standing now = present.get(definition.oid());
            if (now == null) {
                found.add(new Drift(table, null, Map.of(), "it was dropped"));
            } else {
                definition.drift(table, now.name(), now.definition()).ifPresent(found::add);
            }
        });
        return found;
    }

    @Override
    public void awaitVisible(Position position) {
        commits.awaitVisible((Lsn) position);
    }

    @Override
    public Stream stream(Position from) {
        // The server would start at the slot's own position without a word.
        if (!retains(from)) {
            throw lost(from);
        }
        Duration silence = Duration.ofSeconds(connector.endpoint().silentSeconds());
        return new Reading(Inbox.open(replication, slot, publication.name(), (Lsn) from, binary, silence), (Lsn) from);
    }

    @Override
    public void release() {
        ask(session -> {
            subscription.release(session);
            return true;
        });
    }

    @Override
    public List<Finding> diagnose(List<TablePlan> tables) {
        return ask(
                session -> subscription.diagnose(session, connector.endpoint().location(), tables));
    }

    Decoder decoder(LogListener listener, Lsn from) {
        return new Decoder(
                new Decoding(), listener, from, rawText.map(RawText::charset).orElse(StandardCharsets.UTF_8));
    }

    private static boolean isAsPlanned(Standing table, TablePlan plan) {
        return table.name().equals(plan.from().name())
                && table.definition().columns().stream()
                        .map(Attribute::name)
                        .toList()
                        .equals(plan.from().columns().stream()
                                .filter(column -> column.expression() == null)
                                .map(SourceColumn::name)
                                .toList());
    }

    private Failure lost(Position position) {
        return Failure.passing(
                Failure.Kind.SOURCE,
                "the source's slot " + slot.name() + " no longer has the log from " + position.text()
                        + ". Run again to replace it and heal the tables.",
                null);
    }

    private <T> T ask(Function<Session, T> question) {
        return Refusals.ask(connector, question);
    }

    private final class Decoding implements Decoder.Source {
        @Override
        public TableName name(Layout table) {
            return subscription.name(table.oid(), table.name());
        }

        @Override
        public void streamed(int transaction, long commit) {
            commits.streamed(transaction, commit);
        }

        @Override
        public Map<String, String> renamedColumns(TableName table, String definition) {
            return drift(Map.of(table, definition)).stream()
                    .findFirst()
                    .map(Drift::renamedColumns)
                    .orElse(Map.of());
        }

        @Override
        public RowWriter writer(TablePlan plan, Definition definition, Layout layout) {
            return new RowWriter(plan, definition, layout, new Evaluator(connector, dialect, rawText), rawText);
        }
    }

    private final class Reading implements Stream {
        private final Inbox inbox;
        private final Lsn from;

        Reading(Inbox inbox, Lsn from) {
            this.inbox = inbox;
            this.from = from;
        }

        @Override
        public void read(LogListener listener) {
            Decoder decoder = decoder(listener, from);
            for (Inbox.Batch batch = next(decoder); batch != null; batch = next(decoder)) {
                decoder.decode(batch.messages(), batch.reached());
            }
        }

        @Override
        public void acknowledge(Position position) {
            inbox.acknowledge((Lsn) position);
        }

        /** A run that ends must leave the slot where it got to, or the source keeps that log until the next. */
        @Override
        public void close() {
            try {
                inbox.unconfirmed()
                        .ifPresent(last -> ask(session -> Patience.await(
                                LAST_ACKNOWLEDGEMENT,
                                () -> slot.confirmed(session)
                                        .map(confirmed -> confirmed.covers(last))
                                        .orElse(true))));
            } catch (Failure e) {
                // The next stream acknowledges it again.
            } finally {
                inbox.close();
            }
        }

        private Inbox.@Nullable Batch next(Decoder decoder) {
            try {
                return inbox.take();
            } catch (Failure e) {
                throw explain(e, decoder.position());
            }
        }

        private Failure explain(Failure failure, Lsn position) {
            String state = Errors.sqlState(failure);
            if (failure.retryable()) {
                return failure;
            } else if (binary && state.equals("42883")) {
                // An array or a composite holds a type that has no binary form.
                binary = false;
                return Failure.passing(
                        Failure.Kind.SOURCE,
                        Refusals.said(failure) + ", so the source's log is read as text from here on.",
                        failure.getCause());
            } else if (state.equals("42704") && Refusals.said(failure).contains(publication.name())) {
                // The publication was missing at this point of the log, which the slot can therefore never pass.
                inbox.close();
                ask(session -> {
                    slot.drop(session);
                    return true;
                });
            }
            return retains(position)
                    ? Failure.of(
                            Failure.Kind.SOURCE,
                            "the source cannot send its log after " + position.text() + ": " + Refusals.said(failure)
                                    + ". To heal the tables instead, run: SELECT pg_drop_replication_slot('"
                                    + slot.name() + "');",
                            failure.getCause())
                    : lost(position);
        }
    }
}
