package dev.rowhaul.source.sqlserver;

import static dev.rowhaul.source.sqlserver.Literals.cast;

import dev.rowhaul.table.SourceColumn;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The SQL of a row's digest: 64 bits of the SHA-256 of its fields. A field is its length and its stored bytes, or a
 * length of -1 for NULL, so no collation and no printing of numbers takes part.
 */
final class DigestSql {
    /** Concatenation silently stops here unless its parts are {@code varbinary(max)}, which is slower. */
    private static final int SHORT_BYTES = 8000;

    private static final int LENGTH_BYTES = 4;
    /** That of a decimal(38). */
    private static final int LONGEST_SCALAR = 20;

    private DigestSql() {}

    static String of(List<SourceColumn> columns, Function<SourceColumn, String> value) {
        long longest = columns.stream()
                .mapToLong(column -> LENGTH_BYTES + longest(Declaration.of(column)))
                .sum();
        String type = longest <= SHORT_BYTES ? "varbinary(" + SHORT_BYTES + ")" : "varbinary(max)";
        String fields = columns.stream()
                .map(column -> cast(value.apply(column), type))
                .map(bytes ->
                        "ISNULL(" + cast("DATALENGTH(" + bytes + ")", "binary(4)") + " + " + bytes + ", 0xFFFFFFFF)")
                .collect(Collectors.joining(" + "));
        return cast("SUBSTRING(HASHBYTES('SHA2_256', " + fields + "), 1, 8)", "bigint");
    }

    private static int longest(Declaration declared) {
        return switch (declared.family()) {
            case CODE_PAGE_TEXT, BINARY -> declared.size() == Declaration.MAX ? SHORT_BYTES : declared.size();
            case UNICODE_TEXT -> declared.size() == Declaration.MAX ? SHORT_BYTES : 2 * declared.size();
            case XML, JSON, VARIANT, HIERARCHYID, SPATIAL, UNKNOWN -> SHORT_BYTES;
            default -> LONGEST_SCALAR;
        };
    }
}
