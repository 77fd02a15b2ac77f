/** The constraints, defaults and counters that {@code detach} adds. */
@NullMarked
package dev.rowhaul.target.cutover;

import org.jspecify.annotations.NullMarked;
