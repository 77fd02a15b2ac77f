/** A sync that is spread over worker processes, by whatever orchestrator implements {@link dev.rowhaul.spread.Hub}. */
@NullMarked
package dev.rowhaul.spread;

import org.jspecify.annotations.NullMarked;
