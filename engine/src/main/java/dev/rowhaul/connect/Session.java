package dev.rowhaul.connect;

import dev.rowhaul.run.Failure;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One connection, borrowed from a {@link Connector}, whose errors arrive as {@link Failure}s. Closing it hands it back.
 * Its own transactions are plain SQL, for a driver that stays in auto-commit mode.
 */
public final class Session implements AutoCloseable {
    /** Turns the current row into a value. */
    @FunctionalInterface
    public interface Mapper<T> {
        T map(ResultSet row) throws SQLException;
    }

    /** Work that needs the driver's own interface. */
    @FunctionalInterface
    public interface Work<T> {
        T with(Connection connection) throws SQLException;
    }

    private final Connector connector;
    private final Route.Link link;
    private final Connection connection;
    private volatile boolean discarded;
    private volatile boolean rehearsing;
    private volatile Probe.@Nullable Id id;
    private volatile @Nullable Duration timedOutAfter;

    Session(Connector connector, Route.Link link) {
        this.connector = connector;
        this.link = link;
        this.connection = link.connection();
    }

    /** Runs a statement and returns the rows that it changed. Without parameters, a {@code ?} is just a character. */
    public long execute(String sql, @Nullable Object... parameters) {
        return call(jdbc -> {
            try (Statement statement = run(sql, parameters)) {
                return Math.max(0, statement.getLargeUpdateCount());
            }
        });
    }

    public <T> List<T> query(String sql, Mapper<T> mapper, @Nullable Object... parameters) {
        return call(jdbc -> {
            try (Statement statement = run(sql, parameters);
                    ResultSet rows = statement.getResultSet()) {
                List<T> values = new ArrayList<>();
                while (rows.next()) {
                    values.add(mapper.map(rows));
                }
                return values;
            }
        });
    }

    public <T> Optional<T> first(String sql, Mapper<T> mapper, @Nullable Object... parameters) {
        return query(sql, mapper, parameters).stream().findFirst();
    }

    /** The first column of every row. */
    public List<String> strings(String sql, @Nullable Object... parameters) {
        return query(sql, row -> row.getString(1), parameters);
    }

    /** The one number that a query returns. */
    public long number(String sql, @Nullable Object... parameters) {
        return first(sql, row -> row.getLong(1), parameters).orElseThrow();
    }

    /** The one truth value that a query returns; NULL is false. */
    public boolean holds(String sql, @Nullable Object... parameters) {
        return first(sql, row -> row.getBoolean(1), parameters).orElseThrow();
    }

    public <T> T call(Work<T> work) {
        try {
            return work.with(connection);
        } catch (SQLException e) {
            Failure failure = connector.failure(e, timedOutAfter);
            if (timedOutAfter != null || Errors.isConnectionLost(e)) {
                discard();
            }
            throw failure;
        }
    }

    /** For a driver that can only poll: sleeps until the server sends something, and says whether it has. */
    public boolean awaitInput(Duration longest) {
        return call(jdbc -> {
            try {
                return Objects.requireNonNull(link.wire()).awaitInput(longest);
            } catch (IOException e) {
                throw new SQLException("the connection broke", "08006", e);
            }
        });
    }

    /** Commits if {@code body} returns, and rolls back if it throws. */
    public <T> T transaction(Supplier<T> body) {
        return rehearsing ? savepoint(body) : bracket("BEGIN", body, "COMMIT", "ROLLBACK");
    }

    /** Runs {@code body}, and then undoes all that it did, its transactions included. */
    public <T> T rehearse(Supplier<T> body) {
        rehearsing = true;
        try {
            return bracket("BEGIN", body, "ROLLBACK", "ROLLBACK");
        } finally {
            rehearsing = false;
        }
    }

    public void transact(Runnable body) {
        transaction(() -> {
            body.run();
            return true;
        });
    }

    /** @param settings a statement that opens the transaction, in the same round trip */
    public void transact(String settings, Runnable body) {
        if (rehearsing) {
            transact(body);
        } else {
            bracket(
                    "BEGIN; " + settings,
                    () -> {
                        body.run();
                        return true;
                    },
                    "COMMIT",
                    "ROLLBACK");
        }
    }

    /** Within a transaction, undoes just {@code body} if it throws. */
    public <T> T savepoint(Supplier<T> body) {
        return bracket(
                "SAVEPOINT attempt",
                body,
                "RELEASE SAVEPOINT attempt",
                "ROLLBACK TO SAVEPOINT attempt",
                "RELEASE SAVEPOINT attempt");
    }

    /** Cuts the connection at once, from any thread, rather than let it be borrowed again in an unknown state. */
    public void discard() {
        beginDiscard().join();
    }

    /** Side by side, since each can take a second over a stalled network. */
    public static void discardAll(Collection<Session> sessions) {
        sessions.stream().map(Session::beginDiscard).toList().forEach(CompletableFuture::join);
    }

    private CompletableFuture<?> beginDiscard() {
        discarded = true;
        return link.abort();
    }

    public boolean isDiscarded() {
        return discarded;
    }

    @Override
    public void close() {
        connector.takeBack(this);
    }

    /** Ends the connection with a goodbye, which keeps the server's log clean. */
    void hangUp() {
        try {
            connection.close();
        } catch (SQLException e) {
            discard();
        }
    }

    /** Makes the call that waits on this session fail, on its own thread. */
    void timeOut(Duration silence) {
        timedOutAfter = silence;
        Objects.requireNonNull(link.wire()).cut();
    }

    /** Makes a read fail, and the connection with it, after that long without a byte; zero for no limit. */
    public void limitWaits(Duration longest) {
        call(jdbc -> {
            jdbc.setNetworkTimeout(Runnable::run, (int) longest.toMillis());
            return true;
        });
    }

    void identify(Probe probe) {
        try {
            id = probe.identify(this).orElse(null);
        } catch (Failure e) {
            // A server that only speaks the protocol may lack what the probe reads, and is usable all the same.
            if (discarded) {
                throw e;
            }
        }
    }

    Probe.@Nullable Id id() {
        return id;
    }

    boolean isOnServerOf(Probe.Id other) {
        Probe.Id own = id;
        return own != null && own.server().equals(other.server());
    }

    @Nullable
    Wire wire() {
        return link.wire();
    }

    private <T> T bracket(String begin, Supplier<T> body, String commit, String... rollback) {
        execute(begin);
        T result;
        try {
            result = body.get();
        } catch (RuntimeException | Error e) {
            try {
                for (String statement : rollback) {
                    execute(statement);
                }
            } catch (Failure second) {
                discard();
            }
            throw e;
        }
        execute(commit);
        return result;
    }

    private Statement run(String sql, @Nullable Object[] parameters) throws SQLException {
        Statement statement = parameters.length == 0 ? connection.createStatement() : connection.prepareStatement(sql);
        try {
            if (statement instanceof PreparedStatement prepared && parameters.length > 0) {
                for (int i = 0; i < parameters.length; i++) {
                    prepared.setObject(i + 1, parameters[i]);
                }
                prepared.execute();
            } else {
                statement.setEscapeProcessing(false);
                statement.execute(sql);
            }
            return statement;
        } catch (SQLException e) {
            // On a lost connection closing fails too, and that error would hide the one that says so.
            try {
                statement.close();
            } catch (SQLException second) {
                e.addSuppressed(second);
            }
            throw e;
        }
    }
}
