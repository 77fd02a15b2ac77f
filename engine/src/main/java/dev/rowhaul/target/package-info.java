/** Everything that is written to PostgreSQL: jobs enter through {@link dev.rowhaul.target.Target}. */
@NullMarked
package dev.rowhaul.target;

import org.jspecify.annotations.NullMarked;
