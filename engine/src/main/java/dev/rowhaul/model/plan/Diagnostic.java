package dev.rowhaul.model.plan;

import dev.rowhaul.run.Secrets;

/** Something that a plan has found. An error stops the build before anything moves. */
public record Diagnostic(Code code, String model, String message) {
    public Diagnostic {
        message = Secrets.redact(message);
    }

    public enum Code {
        /** A declared migration is done. */
        M101(false),
        /** Its origin is missing. */
        M102(true),
        /** Its destination has rows of its own. */
        M103(true),
        /** The origin's columns do not fit the model. */
        M104(true),
        /** Staging, verification or promotion failed. */
        M106(true),
        /** Several models, old or new, have one fingerprint. */
        M107(false),
        /** History belongs to no model. */
        M108(false),
        /** Users' views read a model's old name. */
        M109(false),
        /** The build would destroy history, or something that is not the model's. */
        M110(true),
        /** A model that is read but not selected was never built. */
        S301(true);

        private final boolean error;

        Code(boolean error) {
            this.error = error;
        }
    }

    public boolean isError() {
        return code.error;
    }

    public String level() {
        return code.error ? "error" : "warning";
    }

    @Override
    public String toString() {
        return code + " " + model + ": " + message;
    }
}
