/** What a submitter and its workers tell each other through the target. */
@NullMarked
package dev.rowhaul.target.remote;

import org.jspecify.annotations.NullMarked;
