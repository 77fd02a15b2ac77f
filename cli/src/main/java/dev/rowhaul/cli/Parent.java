package dev.rowhaul.cli;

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
        new Timer("parent", true).schedule(new Parent(pid), LOOK_EVERY_MILLIS, LOOK_EVERY_MILLIS);
    }

    /** A process that is dead but not yet reaped still counts as alive. Its children, though, get a new parent at once. */
    @Override
    public void run() {
        Optional<ProcessHandle> ancestor = ProcessHandle.current().parent();
        while (ancestor.isPresent() && ancestor.get().pid() != pid) {
            ancestor = ancestor.get().parent();
        }
        if (ancestor.isEmpty()) {
            System.exit(AS_BY_SIGTERM);
        }
    }
}
