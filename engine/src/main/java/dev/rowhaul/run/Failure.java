package dev.rowhaul.run;

import org.jspecify.annotations.Nullable;

/** A fault that the user can act on. Its message gives the cause and the next step. */
public final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Whose fault it is, which decides the exit code. */
    public enum Kind {
        CONFIG(2),
        SOURCE(3),
        TARGET(4),
        BLOCKED(5),
        BUG(70);

        private final int exitCode;

        Kind(int exitCode) {
            this.exitCode = exitCode;
        }

        public int exitCode() {
            return exitCode;
        }
    }

    private final Kind kind;
    private final boolean retryable;

    private Failure(Kind kind, String message, @Nullable Throwable cause, boolean retryable) {
        super(Secrets.redact(message), cause);
        this.kind = kind;
        this.retryable = retryable;
    }

    public static Failure of(Kind kind, String message, @Nullable Throwable cause) {
        return new Failure(kind, message, cause, false);
    }

    /** A fault that may pass, such as a lost connection or a table that was altered under the reader. */
    public static Failure passing(Kind kind, String message, @Nullable Throwable cause) {
        return new Failure(kind, message, cause, true);
    }

    /** A source's table or column that no longer matches its plan. The next attempt plans it anew. */
    public static Failure altered(String what) {
        return passing(Kind.SOURCE, what + " was altered while rowhaul was reading it. Run again.", null);
    }

    public static Failure config(String message) {
        return of(Kind.CONFIG, message, null);
    }

    public static Failure source(String message) {
        return of(Kind.SOURCE, message, null);
    }

    public static Failure target(String message) {
        return of(Kind.TARGET, message, null);
    }

    public static Failure blocked(String message) {
        return of(Kind.BLOCKED, message, null);
    }

    /** The failure itself, or a bug for anything that nobody foresaw. */
    public static Failure from(Throwable thrown) {
        return thrown instanceof Failure failure
                ? failure
                : of(Kind.BUG, "a bug in rowhaul: " + thrown + ". Run with --debug and report the trace.", thrown);
    }

    public Kind kind() {
        return kind;
    }

    public boolean retryable() {
        return retryable;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
