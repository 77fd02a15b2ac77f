/** Reads a project's model and audit files. It needs no database. */
@NullMarked
package dev.rowhaul.model.project;

import org.jspecify.annotations.NullMarked;
