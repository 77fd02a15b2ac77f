/** A PostgreSQL that rowhaul runs in a folder. */
@NullMarked
package dev.rowhaul.connect.embedded;

import org.jspecify.annotations.NullMarked;
