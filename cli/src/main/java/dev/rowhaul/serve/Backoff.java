package dev.rowhaul.serve;

import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** A pause that doubles each time it is needed. */
final class Backoff {
    private final Duration first;
    private final Duration longest;
    private Duration next;

    Backoff(Duration first, Duration longest) {
        this.first = first;
        this.longest = longest;
        this.next = first;
    }

    Duration pause() {
        Duration pause = next;
        next = Collections.min(List.of(pause.multipliedBy(2), longest));
        return pause;
    }

    void reset() {
        next = first;
    }
}
