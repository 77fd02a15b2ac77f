/** Promote: commits stages with their checkpoints, and carries what users built over a swap. */
@NullMarked
package dev.rowhaul.target.promote;

import org.jspecify.annotations.NullMarked;
