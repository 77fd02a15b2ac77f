package dev.rowhaul.cli.output;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.run.Event;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BoardTest {
    private double now;
    private final Board board = new Board(() -> now);

    @Test
    void showsPhaseRowsRateAndTimeLeft() {
        board.add(new Event.Planned(Map.of("shop.orders", 1_000_000L, "shop.bins", 5L)));
        board.add(new Event.Phase("shop.orders", "copy"));
        board.add(new Event.Progress("shop.orders", 60_000));
        board.add(new Event.Progress("shop.orders", 40_000));
        now = 10;

        assertThat(board.frame(new Terminal.Size(24, 80)))
                .containsExactly(
                        "TABLE        PHASE     ROWS      RATE   LEFT",
                        "shop.orders  copy   100,000  10,000/s  1m30s",
                        "0/2 tables done, 1 running, 100,000 rows, 10s");
        assertThat(board.slowerThan(5))
                .extracting(LogEntry::message)
                .containsExactly("shop.orders: copy, 100,000 rows at 10,000/s, 1m30s left");

        board.add(new Event.Phase("shop.orders", "index"));
        now = 11;

        assertThat(board.slowerThan(5))
                .extracting(LogEntry::message)
                .containsExactly("shop.orders: index, 100,000 rows");
    }

    @Test
    void tablesThatStreamShareTheirSourcesLine() {
        board.add(new Event.Progress("shop.orders", 1200));
        board.add(new Event.Phase("shop.bins", "copy"));
        board.add(new Event.Streaming(
                "shop", List.of("shop.orders"), 2, Instant.now().minusSeconds(7200)));
        now = 10;

        assertThat(board.frame(new Terminal.Size(24, 80)))
                .hasSize(3)
                .endsWith("shop: 1/2 tables streaming, 1,200 rows read, 2h00m behind");
        assertThat(board.slowerThan(5)).extracting(LogEntry::message).containsExactly("shop.bins: copy, 0 rows");
    }

    @Test
    void fitsASmallWindow() {
        for (int i = 0; i < 20; i++) {
            board.add(new Event.Phase("倉庫".repeat(20) + i, "copy"));
        }

        List<String> frame = board.frame(new Terminal.Size(6, 44));

        assertThat(frame).hasSize(5);
        assertThat(frame.get(1)).isEqualTo("倉庫".repeat(4) + "倉…  copy      0");
        assertThat(frame.get(4)).startsWith("0/20 tables done, 20 running");
    }
}
