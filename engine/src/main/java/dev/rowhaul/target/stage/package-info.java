/** Where rows gather, out of readers' sight. */
@NullMarked
package dev.rowhaul.target.stage;

import org.jspecify.annotations.NullMarked;
