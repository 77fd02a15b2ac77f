package dev.rowhaul.singer.target;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rowhaul.run.Tally;
import dev.rowhaul.table.RowBuffer;
import org.jspecify.annotations.Nullable;

/** What the reader knows of a stream under its present schema. */
final class Stream {
    final byte[] name;
    final Destination destination;
    final Tally tally;

    Header header;
    Records records;

    /** Rows that the writer has not been given yet. */
    @Nullable
    RowBuffer rows;

    boolean hasUncommitted;
    /** Whether the table is known to have this schema's columns. */
    boolean isInShape;
    /** Whether its rows must wait for the end of the input, and then take the place of the table's. */
    boolean overwrites;

    /** The version of its last record. */
    @Nullable
    Long lastVersion;

    /** The highest that has been activated, which a record without one is given. */
    @Nullable
    Long activeVersion;

    /** Whether that activation has yet to retire the older rows. */
    boolean isActivationDue;

    /** How many states had come before its last message. */
    long statesBefore;

    /** Whether its table was there at the start. */
    boolean hadTable;

    /** Whether its table's checkpoint says that the tap sends states. */
    boolean isMarked;

    Stream(Header header, Records records, Destination destination, Tally tally) {
        this.header = header;
        this.name = header.stream().getBytes(UTF_8);
        this.records = records;
        this.destination = destination;
        this.tally = tally;
    }

    /** A run that starts from a later state need not repeat the activation. */
    boolean holdsStateBack() {
        return hasUncommitted || isActivationDue;
    }

    /** Whether the end of the input would remove the rows that have not come. */
    boolean retiresAtTheEnd() {
        return overwrites ? hadTable : isActivationDue;
    }

    void takeVersionsOf(Stream earlier) {
        lastVersion = earlier.lastVersion;
        activeVersion = earlier.activeVersion;
        isActivationDue = earlier.isActivationDue;
    }
}
