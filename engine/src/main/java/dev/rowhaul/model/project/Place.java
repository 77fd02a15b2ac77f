package dev.rowhaul.model.project;

import dev.rowhaul.run.Failure;

/** A line of a file. */
public record Place(String file, int line) {
    Place onLine(int other) {
        return new Place(file, other);
    }

    public Failure failure(String message) {
        return Failure.config(this + ": " + message);
    }

    @Override
    public String toString() {
        return file + ", line " + line;
    }
}
