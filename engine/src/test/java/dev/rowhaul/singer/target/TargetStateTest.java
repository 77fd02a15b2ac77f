package dev.rowhaul.singer.target;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowhaul.api.SingerTarget;
import dev.rowhaul.run.Failure;
import dev.rowhaul.testing.Await;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** With a tap that keeps the input open. */
class TargetStateTest extends OnOneDatabase {
    private final Pipe pipe = Pipe.open();
    private final OutputStream tap = Channels.newOutputStream(pipe.sink());
    private final InputStream input = Channels.newInputStream(pipe.source());
    private final List<String> committedAtEachState = new CopyOnWriteArrayList<>();

    TargetStateTest() throws IOException {}

    @AfterEach
    void closePipe() throws IOException {
        tap.close();
        input.close();
    }

    private CompletableFuture<?> start(SingerTarget target) {
        return CompletableFuture.runAsync(
                () -> {
                    try (target) {
                        target.load(input, state -> committedAtEachState.add(state + " after " + idsAndValues()));
                    }
                },
                work -> new Thread(work).start());
    }

    @Test
    void anIdleInputCommitsAndPrintsItsStateWhileASecondWriterIsBlocked() throws IOException {
        CompletableFuture<?> running = start(target());

        tap.write(bytes(schema(ID_AND_V), row(1, "a"), state(1)));
        Await.until("the first state is printed", () -> committedAtEachState.size() == 1);
        Failure second = failure(schema(ID_AND_V), row(9, "z"));
        tap.write(bytes(row(1, "b"), row(2, "c"), state(2), "{`type`: `STATE`, `value`: {}}"));
        Await.until("the second state is printed", () -> committedAtEachState.size() == 2);
        tap.close();
        running.join();

        assertThat(committedAtEachState).containsExactly("1 after [1|a]", "2 after [1|b, 2|c]");
        assertThat(second).hasMessageStartingWith("s.t: another run is writing this table");
    }

    @Test
    void aRefusedRowEndsTheRunThoughTheInputIsSilent() throws IOException {
        database.execute("CREATE TABLE s.t (id bigint PRIMARY KEY, v varchar(1))");
        CompletableFuture<?> running = start(target());

        tap.write(bytes(schema(ID_AND_V), row(1, "long"), state(1)));

        Await.until("the run ends", running::isDone);
        assertThatThrownBy(running::join).hasMessageContaining("rejects the row id=1 at the column v");
        assertThat(committedAtEachState).isEmpty();
    }

    @Test
    void aStopDoesNotTakeHalfAStreamForTheWholeTable() throws IOException {
        load(schema(ID_AND_V), row(1, "a"));
        config.put("load_method", "overwrite");
        SingerTarget target = target();
        CompletableFuture<?> running = start(target);
        tap.write(bytes(schema(ID_AND_V), row(2, "b"), state(1)));
        Await.until(
                "the row is staged",
                () -> !rows("SELECT 1 FROM pg_class WHERE relname ~ '^_rowhaul_stage'")
                        .isEmpty());

        target.stop();

        assertThatThrownBy(running::join).hasCauseInstanceOf(CancellationException.class);
        assertThat(idsAndValues()).containsExactly("1|a");
        assertThat(committedAtEachState).isEmpty();
    }

    @Test
    void aStateIsPrintedAsItCame() {
        load("{`value`: {`n`:\t18446744073709551616.10, `s`: `\\u0000ň`}, `type`: `STATE`}");

        assertThat(states).containsExactly("{\"n\": 18446744073709551616.10, \"s\": \"\\u0000ň\"}");
    }

    @Test
    void manyInterleavedStreamsShareASmallBudget() {
        List<String> lines = new ArrayList<>();
        for (int i = 0; i < 25 * 200; i++) {
            String stream = "t" + i % 25;
            lines.add(
                    i < 25
                            ? schema(stream, "`id`", ID_AND_V)
                            : record(stream, "`id`: " + i + ", `v`: `" + "x".repeat(200) + "`", ""));
        }

        assertThat(load(lines.toArray(String[]::new))).hasSize(25).allMatch(result -> result.inserted() == 199);
        assertThat(rows("SELECT count(*), min(id), max(id) FROM s.t7")).containsExactly("199|32|4982");
    }
}
