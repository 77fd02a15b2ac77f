/** The {@code _rowhaul} schema: checkpoints, digests, log positions and history. */
@NullMarked
package dev.rowhaul.target.state;

import org.jspecify.annotations.NullMarked;
