/** Tunnels through an SSH server. */
@NullMarked
package dev.rowhaul.connect.ssh;

import org.jspecify.annotations.NullMarked;
