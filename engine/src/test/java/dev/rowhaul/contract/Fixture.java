package dev.rowhaul.contract;

import dev.rowhaul.connect.Endpoint;
import dev.rowhaul.source.Source;
import dev.rowhaul.testing.Server;
import java.util.List;
import java.util.Set;

/** What the contract must know about a kind of source. The defaults are standard SQL. */
public interface Fixture {
    /** Each counts as present unless a fixture opts out, and then its absence is tested instead. */
    enum Capability {
        /** One database holds several schemas. */
        SCHEMAS,
        /** A snapshot always has as many readers as were asked for, whatever is being written. */
        SHARED_SNAPSHOT,
        /** The server hashes rows for a diff. */
        SERVER_DIGESTS,
        /** It is reached over TCP, so a proxy can come between. */
        NETWORK,
        /** Columns and expressions are held to their types, so those arrive with their widths. */
        STATIC_TYPES,
        /** A text key has ranges in any collation. */
        TEXT_RANGES,
        /** The catalogue has comments, and the names of foreign keys. */
        ANNOTATIONS
    }

    Server server();

    Source open(Endpoint endpoint, List<String> sessionSql);

    /** Its folders under {@code cases/}, besides {@code common}. */
    List<String> caseGroups();

    default Set<Capability> lacks() {
        return Set.of();
    }

    default boolean has(Capability capability) {
        return !lacks().contains(capability);
    }

    /** Runs before the portable SQL of the contract and of {@code cases/common}, on the same connection. */
    default String preamble() {
        return "";
    }

    /** That portable SQL as the database takes it. */
    default String spell(String portable) {
        return preamble() + portable;
    }

    /** How the catalogue spells a name that was not quoted. */
    default String stored(String name) {
        return name;
    }

    /** The most digits that a decimal is sure to keep, up to 30. */
    default int decimalDigits() {
        return 30;
    }

    /** The widest decimal type, with a third of its digits after the point. */
    default String decimalType() {
        return "decimal(" + decimalDigits() + "," + decimalDigits() / 3 + ")";
    }

    /** The nth of some values of that type that differ only in their last digits. */
    default String decimalKey(int n) {
        int scale = decimalDigits() / 3;
        return "12345678901234567890".substring(0, 2 * scale) + "." + ((long) Math.pow(10, scale - 1) + n);
    }

    /** The decimals of a second that {@link #timestampType} keeps. */
    default int timeDigits() {
        return 6;
    }

    /** Creates a table {@code t} whose primary key {@code k} is text that ignores letter case. */
    String caseInsensitiveTable(String otherColumns);

    /** A type for up to 16 bytes that can be a key. */
    String binaryType();

    default String binaryLiteral(String hex) {
        return "x'" + hex + "'";
    }

    String uuidType();

    /** A wall-clock time with fractions of a second and no zone. */
    default String timestampType() {
        return "timestamp(6)";
    }

    /** Comments on a table and on one of its int columns. */
    default String comments(String table, String onTable, String column, String onColumn) {
        return "COMMENT ON TABLE %s IS '%s'; COMMENT ON COLUMN %1$s.%s IS '%s'"
                .formatted(table, onTable, column, onColumn);
    }

    /** Brings the server's estimate of a table up to date. */
    String analyze(String table);

    /** Changes the type of a nullable column. */
    default String retype(String table, String column, String type) {
        return "ALTER TABLE %s ALTER %s TYPE %s".formatted(table, column, type);
    }
}
