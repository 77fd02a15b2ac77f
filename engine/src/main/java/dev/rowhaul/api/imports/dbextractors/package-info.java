/** Translates the configurations of dbextractors, and reports a run in its terms. */
@NullMarked
package dev.rowhaul.api.imports.dbextractors;

import org.jspecify.annotations.NullMarked;
