package dev.rowhaul.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.rowhaul.run.Failure;
import dev.rowhaul.testing.Await;
import dev.rowhaul.testing.Proxy;
import dev.rowhaul.testing.Server;
import dev.rowhaul.testing.TestDatabase;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ConnectorTest {
    /** Less than the time that connecting may take. */
    private static final Duration SOON = Duration.ofSeconds(8);

    @AutoClose
    final TestDatabase source = Server.MARIADB.newDatabase();

    @AutoClose
    final Proxy proxy = Proxy.to(source.readerUrl());

    @AutoClose
    final Connector connector =
            new Connector(Endpoint.parse(proxy.url(), null), Failure.Kind.SOURCE, Map.of(), session -> {});

    @Test
    void disconnectingDoesNotWaitForAStalledNetwork() {
        CompletableFuture<Long> query = startSlowQuery();
        proxy.stall();

        assertTimeoutPreemptively(SOON, connector::close);
        assertThat(query)
                .failsWithin(SOON)
                .withThrowableOfType(ExecutionException.class)
                .withCauseInstanceOf(Failure.class);
    }

    @Test
    void disconnectingStopsTheServersWork() {
        CompletableFuture<Long> query = startSlowQuery();

        connector.close();
        assertThat(query)
                .failsWithin(SOON)
                .withThrowableOfType(ExecutionException.class)
                .withCauseInstanceOf(Failure.class);
        Await.until("the query has ended", () -> !isQueried());
    }

    private CompletableFuture<Long> startSlowQuery() {
        Session session = connector.session();
        CompletableFuture<Long> query = CompletableFuture.supplyAsync(() -> session.number("SELECT SLEEP(200)"));
        Await.until("the query runs", this::isQueried);
        return query;
    }

    private boolean isQueried() {
        return !source.rows(
                        "SELECT 1 FROM information_schema.processlist WHERE db = database() AND info LIKE 'SELECT SLEEP%'")
                .isEmpty();
    }
}
