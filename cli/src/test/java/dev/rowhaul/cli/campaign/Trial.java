package dev.rowhaul.cli.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.cli.Program.Outcome;
import dev.rowhaul.cli.Program.Running;
import dev.rowhaul.testing.Await;
import dev.rowhaul.testing.Proxy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Hits one job with faults, so that the run which recovers from one is the victim of the next. A fault is aimed at a
 * random packet of those that a whole run passes, so a commit and its reply are as likely as any part of the rows.
 */
final class Trial {
    /** After so many faults in a row, a run is left to finish. */
    private static final int LONGEST_CHAIN = 8;

    private static final int KILLED = 137;

    enum Fault {
        KILL,
        CUT_SOURCE,
        CUT_TARGET
    }

    record Hit(Fault fault, String phase) {}

    private final Scene scene;
    private final Victim victim;
    private final Map<Proxy, Long> packetsAtStart = new HashMap<>();
    private final Map<Proxy, Long> packetsOfARun = new HashMap<>();
    private Running running;
    private RunLog log;
    private int momentAtStart;
    private boolean wasCut;
    private boolean succeeded;
    private int chain;

    Trial(Scene scene, Victim victim) {
        this.scene = scene;
        this.victim = victim;
    }

    void run(int faults, Consumer<Hit> hits) {
        try {
            finish();
            for (int count = 0; count < faults; ) {
                if (chain == LONGEST_CHAIN) {
                    finish();
                }
                Optional<Hit> hit = strike();
                if (hit.isPresent()) {
                    judge();
                    hits.accept(hit.get());
                    count++;
                    chain++;
                }
            }
            scene.bank.close();
            if (running != null) {
                finish();
            }
            finish();
            victim.judgeAtRest();
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError(e.getMessage() + "\n" + (log == null ? "" : log.tail()), e);
        } finally {
            if (running != null) {
                running.close();
            }
        }
    }

    /** Empty if the run ended before the fault was due. */
    private Optional<Hit> strike() {
        List<Fault> possible = new ArrayList<>(victim.links().keySet());
        Fault cut = possible.get(scene.random.nextInt(possible.size()));
        Fault fault = scene.random.nextInt(3) == 0 ? Fault.KILL : cut;
        Proxy link = victim.links().get(cut);
        long ahead = packetsOfARun.get(link);
        if (running == null) {
            start();
        } else {
            // A retry does not start from the very beginning.
            ahead = ahead * 2 / 3;
        }
        while (true) {
            long packets = scene.random.nextLong(Math.max(ahead, 10));
            link.stallAfterPackets(packets);
            Await.until(
                    "the run reaches its fault",
                    () -> link.isStalled() || !running.process().isAlive());
            Optional<String> phase = log.phase();
            if (!running.process().isAlive()) {
                link.resume();
                ended();
                return Optional.empty();
            }
            if (phase.isPresent()) {
                return inflict(fault, link) ? Optional.of(new Hit(fault, phase.get())) : Optional.empty();
            }
            link.resume();
            ahead -= packets;
        }
    }

    /** After a kill the held packet still arrives, as a commit that was on its way would. */
    private boolean inflict(Fault fault, Proxy link) {
        if (fault == Fault.KILL) {
            running.close();
            link.resume();
            return ended() == KILLED;
        }
        link.cut();
        link.resume();
        log.interrupted();
        wasCut = true;
        return true;
    }

    private void start() {
        if (succeeded) {
            victim.nextRound();
            succeeded = false;
        }
        momentAtStart = scene.bank.now();
        victim.links().values().forEach(link -> packetsAtStart.put(link, link.packets()));
        wasCut = false;
        running = scene.program.start(victim.prepare().toArray(String[]::new));
        log = new RunLog(running.err());
    }

    /** Lets runs go on until one has succeeded. */
    private void finish() {
        do {
            if (running == null) {
                start();
            }
            victim.bringToAnEnd(running);
        } while (ended() != 0);
    }

    private int ended() {
        Outcome outcome = running.await();
        running = null;
        if (!wasCut || !victim.lostLinkCodes().contains(outcome.exitCode())) {
            assertThat(outcome.exitCode()).as("the exit code").isIn(0, KILLED);
        }
        victim.ended(outcome);
        if (outcome.exitCode() == 0) {
            assertThat(judge()).as("the moment after a whole run").isGreaterThanOrEqualTo(momentAtStart);
            assertThat(victim.leftovers()).as("leftovers").isEmpty();
            packetsAtStart.forEach((link, before) -> {
                if (!wasCut) {
                    packetsOfARun.put(link, victim.packetsToAimAt(link.packets() - before));
                }
            });
            chain = 0;
            succeeded = true;
        }
        return outcome.exitCode();
    }

    private int judge() {
        int moment = victim.judge();
        assertThat(scene.auditor.complaints).as("what the reader saw").isEmpty();
        return moment;
    }
}
