package dev.rowhaul.source.postgres;

import dev.rowhaul.connect.Session;
import dev.rowhaul.pg.CopyStream;
import dev.rowhaul.table.Codec;
import dev.rowhaul.table.Column;
import dev.rowhaul.table.RowBuffer;
import dev.rowhaul.table.RowCursor;
import dev.rowhaul.table.RowSink;
import dev.rowhaul.table.TextCodec;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Reads text from a database whose encoding admits bytes that are no character. The server would end the whole COPY at
 * the first one, so the stored bytes are fetched and decoded here, where such a byte becomes a counted substitution.
 */
public final class RawText {
    /** The single-byte encodings with gaps, and SQL_ASCII, which declares nothing and is taken for UTF-8. */
    static final Map<String, String> CHARSETS = Map.ofEntries(
            Map.entry("SQL_ASCII", "UTF-8"),
            Map.entry("LATIN3", "ISO-8859-3"),
            Map.entry("ISO_8859_6", "ISO-8859-6"),
            Map.entry("ISO_8859_7", "ISO-8859-7"),
            Map.entry("ISO_8859_8", "ISO-8859-8"),
            Map.entry("WIN874", "x-windows-874"),
            Map.entry("WIN1250", "windows-1250"),
            Map.entry("WIN1251", "windows-1251"),
            Map.entry("WIN1252", "windows-1252"),
            Map.entry("WIN1253", "windows-1253"),
            Map.entry("WIN1254", "windows-1254"),
            Map.entry("WIN1255", "windows-1255"),
            Map.entry("WIN1257", "windows-1257"),
            Map.entry("WIN1258", "windows-1258"));

    private static final int SCRATCH_BYTES = 64 << 10;

    private final Charset charset;

    private RawText(Charset charset) {
        this.charset = charset;
    }

    /** Empty where the server's own conversion serves. */
    public static Optional<RawText> of(String encoding) {
        return Optional.ofNullable(CHARSETS.get(encoding))
                .filter(Charset::isSupported)
                .map(name -> new RawText(Charset.forName(name)));
    }

    public static boolean isText(Codec codec) {
        return codec == Codec.TEXT || codec == Codec.JSONB;
    }

    /** Converting to SQL_ASCII converts nothing. */
    static String storedBytes(String text) {
        return "pg_catalog.convert_to(" + text + ", 'SQL_ASCII')";
    }

    /** As {@link CopyStream#read}, for a query that selects the {@link #storedBytes} of each text column. */
    long read(Session session, String query, List<Column> columns, RowSink sink) {
        RowBuffer raw = new RowBuffer(SCRATCH_BYTES);
        long rows = CopyStream.read(session, query, () -> {
            if (raw.isFull()) {
                drain(raw, columns, sink);
            }
            return raw;
        });
        drain(raw, columns, sink);
        return rows;
    }

    private void drain(RowBuffer raw, List<Column> columns, RowSink sink) {
        for (RowCursor row = raw.cursor(); row.next(); ) {
            RowBuffer out = sink.buffer();
            out.startRow(columns.size());
            for (int field = 0; field < columns.size(); field++) {
                int offset = row.fieldOffset(field) + Integer.BYTES;
                int length = row.fieldOffset(field + 1) - offset;
                Codec codec = columns.get(field).codec();
                if (row.isNull(field)) {
                    out.putNull();
                } else if (isText(codec)) {
                    write(out, codec, row.bytes(), offset, length);
                } else {
                    out.putBytes(row.bytes(), offset, length);
                }
            }
        }
        raw.clear();
    }

    public Charset charset() {
        return charset;
    }

    /** Writes the stored bytes of a value whose codec {@linkplain #isText is text}. */
    public void write(RowBuffer out, Codec codec, byte[] bytes, int offset, int length) {
        if (charset.equals(StandardCharsets.UTF_8)) {
            writeUtf8(out, codec, bytes, offset, length);
            return;
        }
        String decoded = new String(bytes, offset, length, charset);
        // No single-byte encoding has U+FFFD, so each one stands for a byte without a character.
        if (decoded.indexOf('\uFFFD') >= 0) {
            byte[] original = Arrays.copyOfRange(bytes, offset, offset + length);
            // jsonb is a version byte of 1, then text.
            TextCodec.writeSubstitute(out, codec == Codec.JSONB ? "\1" + decoded : decoded, original);
        } else {
            byte[] utf8 = decoded.getBytes(StandardCharsets.UTF_8);
            writeUtf8(out, codec, utf8, 0, utf8.length);
        }
    }

    private static void writeUtf8(RowBuffer out, Codec codec, byte[] utf8, int offset, int length) {
        if (codec == Codec.JSONB) {
            TextCodec.writeJsonb(out, utf8, offset, length);
        } else {
            TextCodec.write(out, utf8, offset, length);
        }
    }
}
