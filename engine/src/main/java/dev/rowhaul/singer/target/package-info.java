/** The Singer target: messages go from their bytes into row buffers, and from there through the stages of any job. */
@NullMarked
package dev.rowhaul.singer.target;

import org.jspecify.annotations.NullMarked;
