/** What a table should look like beside what it does: columns, types, casts, indexes and partitions. */
@NullMarked
package dev.rowhaul.target.shape;

import org.jspecify.annotations.NullMarked;
