/** Translates a pg_chameleon configuration file. */
@NullMarked
package dev.rowhaul.api.imports.chameleon;

import org.jspecify.annotations.NullMarked;
