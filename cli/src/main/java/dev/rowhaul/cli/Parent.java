package dev.rowhaul.cli;

import dev.rowhaul.run.Failure;
import java.util.Optional;
import java.util.Timer;
import java.util.TimerTask;

/** Ends the program as SIGTERM would, once the process that started it has died. */
final class Parent extends TimerTask {
    private static final long LOOK_EVERY_MILLIS = 250;
    private static final int AS_BY_SIGTERM = 143;

    private final long pid;

    private Parent(long pid) {
        this.pid = pid;
    }

    static void exitWith(long pid) {
        Parent parent = new Parent(pid);
        if (parent.isGone()) {
            throw Failure.config("--exit-with names the process " + pid
                    + ", which has ended or did not start rowhaul. Give the id of rowhaul's parent.");
        }
        new Timer("parent", true).schedule(parent, LOOK_EVERY_MILLIS, LOOK_EVERY_MILLIS);
    }

    @Override
    public void run() {
        if (isGone()) {
            System.exit(AS_BY_SIGTERM);
        }
    }

    /** By ancestry, as a dead process counts as alive until it is reaped, but loses its children at once. */
    private boolean isGone() {
        Optional<ProcessHandle> ancestor = ProcessHandle.current().parent();
        while (ancestor.isPresent() && ancestor.get().pid() != pid) {
            ancestor = ancestor.get().parent();
        }
        return ancestor.isEmpty();
    }
}
