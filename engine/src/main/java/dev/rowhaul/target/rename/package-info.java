/** History that follows a new name. */
@NullMarked
package dev.rowhaul.target.rename;

import org.jspecify.annotations.NullMarked;
