package dev.rowhaul.source.sqlserver;

import static dev.rowhaul.source.sqlserver.Literals.cast;

import dev.rowhaul.run.Failure;
import dev.rowhaul.source.jdbc.Getter;
import dev.rowhaul.table.Column;
import dev.rowhaul.table.RowBuffer;
import dev.rowhaul.table.SourceColumn;
import dev.rowhaul.table.TextCodec;
import dev.rowhaul.table.TimeCodec;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.function.BiConsumer;

/** How each type is selected, and how what the server then sends gets into a row. */
final class Values {
    private Values() {}

    static String select(SourceColumn column, String value) {
        return switch (Family.of(column.typeName())) {
            // The driver passes a datetimeoffset through the Julian calendar, which moves dates before 1582.
            case DATETIMEOFFSET -> cast("SWITCHOFFSET(" + value + ", '+00:00')", "datetime2(7)");
            case ROWVERSION -> cast(value, "bigint");
            case XML, JSON -> cast(value, "nvarchar(max)");
            case HIERARCHYID -> cast(value, "nvarchar(4000)");
            case SPATIAL -> cast(value, "varbinary(max)");
            case VARIANT -> Variants.select(value);
            // The old large types take part in almost no expression.
            default ->
                switch (column.typeName()) {
                    case "text" -> cast(value, "varchar(max)");
                    case "ntext" -> cast(value, "nvarchar(max)");
                    case "image" -> cast(value, "varbinary(max)");
                    default -> value;
                };
        };
    }

    static Getter getter(Column column, CodePages codePages) {
        SourceColumn source = column.source();
        return switch (Family.of(source.typeName())) {
            case CODE_PAGE_TEXT -> new Checked(source, bytes(Texts.inCodePage(codePages.learned(source.collation()))));
            case UNICODE_TEXT -> new Checked(source, utf16(TextCodec::write));
            case XML, HIERARCHYID -> utf16(TextCodec::write);
            case VARIANT -> utf16((out, spelled) -> TextCodec.write(out, Variants.text(spelled)));
            case JSON ->
                utf16((out, text) -> {
                    byte[] utf8 = text.getBytes(StandardCharsets.UTF_8);
                    TextCodec.writeJsonb(out, utf8, 0, utf8.length);
                });
            case SPATIAL ->
                bytes((out, stored) -> {
                    byte[] ewkb = Spatial.toEwkb(stored, source.typeName().equals("geography"));
                    out.putBytes(ewkb, 0, ewkb.length);
                });
            case DATETIMEOFFSET -> Getter.of(LocalDateTime.class, TimeCodec::writeTimestamp);
            case ROWVERSION -> Getter.of(column);
            default -> new Checked(source, Getter.of(column));
        };
    }

    /** Of a string, getBytes gives what the server sent. */
    private static Getter bytes(BiConsumer<RowBuffer, byte[]> write) {
        return Getter.of((Getter.Read<byte[]>) ResultSet::getBytes, write);
    }

    private static Getter utf16(BiConsumer<RowBuffer, String> write) {
        return bytes((out, bytes) -> write.accept(out, Texts.fromUtf16(bytes)));
    }

    /** Looks at the type of the first value, since under read committed nothing keeps an ALTER from coming first. */
    private static final class Checked implements Getter {
        private final SourceColumn column;
        private final Getter getter;
        private boolean checked;

        Checked(SourceColumn column, Getter getter) {
            this.column = column;
            this.getter = getter;
        }

        @Override
        public void copy(ResultSet row, int index, RowBuffer out) throws SQLException {
            if (!checked && Family.of(row.getMetaData().getColumnTypeName(index)) != Family.of(column.typeName())) {
                throw Failure.altered("the column " + column.name());
            }
            checked = true;
            getter.copy(row, index, out);
        }
    }
}
