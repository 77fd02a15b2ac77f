/** Translates other tools' configurations into rowhaul's. */
@NullMarked
package dev.rowhaul.api.imports;

import org.jspecify.annotations.NullMarked;
