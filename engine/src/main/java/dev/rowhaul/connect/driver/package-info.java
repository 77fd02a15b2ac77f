/** An endpoint in each JDBC driver's own terms. */
@NullMarked
package dev.rowhaul.connect.driver;

import org.jspecify.annotations.NullMarked;
