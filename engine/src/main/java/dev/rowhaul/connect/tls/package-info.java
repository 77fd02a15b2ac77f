/** One set of TLS settings, handed to each driver. */
@NullMarked
package dev.rowhaul.connect.tls;

import org.jspecify.annotations.NullMarked;
