/** Two tables compared on five levels. */
@NullMarked
package dev.rowhaul.target.compare;

import org.jspecify.annotations.NullMarked;
