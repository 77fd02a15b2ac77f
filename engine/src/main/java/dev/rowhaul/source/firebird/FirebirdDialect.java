package dev.rowhaul.source.firebird;

import dev.rowhaul.connect.Session;
import dev.rowhaul.run.Failure;
import dev.rowhaul.source.jdbc.Getter;
import dev.rowhaul.source.jdbc.JdbcDialect;
import dev.rowhaul.source.jdbc.Product;
import dev.rowhaul.table.Column;
import dev.rowhaul.table.RowSink;
import dev.rowhaul.table.SourceColumn;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Reads rows from Firebird. It speaks dialect 3, which a database of dialect 1 understands too. */
final class FirebirdDialect extends JdbcDialect {
    private static final int LONGEST_VARCHAR = 32_765;

    /** Firebird 2.5 limits a result's row to 64 KB, counted by its declared lengths. */
    private static final int ROW_BYTES = 60_000;

    /** Up to this size a blob comes in its row. Otherwise each would cost a round trip. */
    private static final int SMALL_BLOB = 8000;

    private final CharacterSets characterSets;

    FirebirdDialect(Product product, CharacterSets characterSets) {
        super(product);
        this.characterSets = characterSets;
    }

    /** The stored bytes of a string or a small blob. */
    static String octets(String value, int bytes) {
        return "CAST(" + value + " AS VARCHAR(" + Math.min(bytes, LONGEST_VARCHAR) + ") CHARACTER SET OCTETS)";
    }

    static String untyped(String blob) {
        return "CAST(" + blob + " AS BLOB SUB_TYPE 0)";
    }

    @Override
    public String select(Column column) {
        return select(List.of(column));
    }

    /** The blobs share the room that the other columns leave. */
    @Override
    public String select(List<Column> columns) {
        List<Column> others = columns.stream()
                .filter(column -> !Declaration.of(column.source()).isBlob())
                .toList();
        long room = ROW_BYTES - others.stream().mapToLong(this::width).sum();
        int small = (int) Math.max(1, Math.min(SMALL_BLOB, room / Math.max(1, columns.size() - others.size()) - 16));
        return columns.stream()
                .flatMap(column -> entries(column.source(), small).stream())
                .collect(Collectors.joining(", "));
    }

    @Override
    public String literal(SourceColumn column, String text) {
        Declaration declared = Declaration.of(column);
        if (declared.isText()) {
            // As bytes, since the connection's character set may lack what the column's has.
            return "_" + declared.characterSet() + " x'"
                    + HexFormat.of().formatHex(characterSets.encode(declared.characterSet(), text)) + "'"
                    + (declared.collation().isEmpty() ? "" : " COLLATE " + quote(declared.collation()));
        }
        String standard = super.literal(column, text);
        // It refuses more than the four decimals that it stores.
        return Column.of(column).codec().isPointInTime() ? standard.replaceFirst("(\\.\\d{4})\\d+", "$1") : standard;
    }

    /** Firebird 2.5 takes 64 KB of text, and as much again for what it compiles that to. */
    @Override
    public int longestQuery() {
        return product().majorVersion() < 3 ? 32 << 10 : super.longestQuery();
    }

    @Override
    public long stream(Session session, String query, List<Column> columns, RowSink sink) {
        if (!characterSets.connectionHolds(query)) {
            throw Failure.source("a name, `where` or `key` has a character that `charset` "
                    + characterSets.ofConnection() + " lacks. Read this table through a source without `charset`.");
        }
        return super.stream(session, query, columns, sink);
    }

    @Override
    public void streamRow(Session session, String query, long skipped, List<Column> columns, RowSink sink) {
        stream(session, query + " ROWS " + (skipped + 1) + " TO " + (skipped + 1), columns, sink);
    }

    @Override
    protected Getter getter(Column column) {
        return Getters.of(column, characterSets);
    }

    @Override
    protected int entries(Column column) {
        return entries(column.source(), SMALL_BLOB).size();
    }

    @Override
    protected long width(Column column) {
        Declaration declared = Declaration.of(column.source());
        return declared.isBlob() ? SMALL_BLOB : entries(column) * (20L + (declared.isString() ? declared.bytes() : 0));
    }

    private List<String> entries(SourceColumn column, int smallBlob) {
        Declaration declared = Declaration.of(column);
        String value = reference(column);
        if (declared.isBlob()) {
            String when = "CASE WHEN OCTET_LENGTH(" + value + ")";
            return List.of(
                    when + " <= " + smallBlob + " THEN " + octets(untyped(value), smallBlob) + " END",
                    when + " > " + smallBlob + " THEN " + untyped(value) + " END");
        }
        if (declared.bounds().isEmpty()) {
            return List.of(stored(declared, value));
        }
        List<String> subscripts = List.of("");
        for (Declaration.Bound bound : declared.bounds()) {
            subscripts = subscripts.stream()
                    .flatMap(outer ->
                            IntStream.rangeClosed(bound.lower(), bound.upper()).mapToObj(i -> outer + "," + i))
                    .toList();
        }
        return subscripts.stream()
                .map(subscript -> stored(declared, value + "[" + subscript.substring(1) + "]"))
                .toList();
    }

    private String stored(Declaration declared, String value) {
        if (declared.name().equals(Declaration.SCALED_DOUBLE)) {
            return "CAST(" + value + " AS DOUBLE PRECISION)";
        }
        return characterSets.passesUnconverted(declared.characterSet()) ? value : octets(value, declared.bytes());
    }
}
