/** SQL models: the jobs that build them and clear up after them. */
@NullMarked
package dev.rowhaul.model;

import org.jspecify.annotations.NullMarked;
