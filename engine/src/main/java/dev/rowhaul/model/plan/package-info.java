/** Decides what a build will do, above all where each model's history is. */
@NullMarked
package dev.rowhaul.model.plan;

import org.jspecify.annotations.NullMarked;
