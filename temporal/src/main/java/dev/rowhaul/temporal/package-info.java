/** Temporal as the {@link dev.rowhaul.spread.Hub}: it hands out steps and retries them, and is told nothing but ids. */
@NullMarked
package dev.rowhaul.temporal;

import org.jspecify.annotations.NullMarked;
