/** Follows PostgreSQL's write-ahead log, by logical decoding. */
@NullMarked
package dev.rowhaul.source.postgres.wal;

import org.jspecify.annotations.NullMarked;
