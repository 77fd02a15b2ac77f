/** Merge: set-based SQL that makes a table match a stage, or tells how they differ. */
@NullMarked
package dev.rowhaul.target.merge;

import org.jspecify.annotations.NullMarked;
