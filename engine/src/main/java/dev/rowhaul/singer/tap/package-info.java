/** The Singer tap: any source's rows and log as JSON messages. */
@NullMarked
package dev.rowhaul.singer.tap;

import org.jspecify.annotations.NullMarked;
