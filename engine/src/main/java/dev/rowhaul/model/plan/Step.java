package dev.rowhaul.model.plan;

import dev.rowhaul.model.project.Model;
import dev.rowhaul.target.rename.Move;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What a build will do for one model.
 *
 * @param reason null if nothing has changed
 * @param rewritten whether its query or a variable's value has changed since the build before
 * @param before the build that it goes on from: its own, or its origin's
 */
public record Step(
        Model model,
        String identity,
        Built.Definition definition,
        Action action,
        @Nullable String reason,
        boolean rewritten,
        @Nullable Built before,
        @Nullable Move move) {

    public enum Action {
        /** Makes all its rows anew. */
        BUILD,
        /** Adds to its history. */
        CONTINUE,
        /** The same, from further back. */
        REPLAY;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public boolean migrates() {
        return move != null && move.decision().movesRows();
    }
}
