/** What the Singer tap and the Singer target share: JSON documents, settings and the connection that those describe. */
@NullMarked
package dev.rowhaul.singer;

import org.jspecify.annotations.NullMarked;
