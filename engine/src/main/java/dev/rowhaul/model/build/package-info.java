/** Turns one planned model into a view or a table. */
@NullMarked
package dev.rowhaul.model.build;

import org.jspecify.annotations.NullMarked;
