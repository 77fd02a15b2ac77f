/** One writer per table: locks, epochs, and what a dead run left. */
@NullMarked
package dev.rowhaul.target.claim;

import org.jspecify.annotations.NullMarked;
