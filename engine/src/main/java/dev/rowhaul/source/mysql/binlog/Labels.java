package dev.rowhaul.source.mysql.binlog;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rowhaul.connect.Session;
import dev.rowhaul.source.mysql.Declaration;
import dev.rowhaul.source.mysql.Literals;
import dev.rowhaul.source.mysql.binlog.Definition.Stored;
import dev.rowhaul.table.TableName;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/**
 * The labels of an ENUM or SET, which the log gives only by number. The catalogue shows an emoji or a raw byte as a
 * question mark, so such labels are learned from the rows that have them.
 */
final class Labels {
    private Labels() {}

    /** In hex: of UTF-8, or of the bytes in a binary column. */
    static List<String> of(Session session, TableName table, String column, Declaration declared) {
        boolean binary = declared.collation() == null;
        List<String> labels = new ArrayList<>();
        for (Declaration.Label label : declared.labels()) {
            String text = label.text();
            boolean doubtful = label.inHex()
                    || text.contains("?")
                    || (binary && !US_ASCII.newEncoder().canEncode(text));
            labels.add(doubtful ? Stored.UNKNOWN_LABEL : HexFormat.of().formatHex(text.getBytes(UTF_8)));
        }
        if (labels.contains(Stored.UNKNOWN_LABEL)) {
            String name = Literals.identifier(column);
            String query = "SELECT DISTINCT CAST(" + name + " + 0 AS SIGNED), HEX(CONVERT(" + name + " USING "
                    + (binary ? "binary" : "utf8mb4") + ")) FROM " + Literals.table(table) + " WHERE " + name
                    + " + 0 <> 0";
            session.query(query, row -> Map.entry(row.getLong(1), row.getString(2)))
                    .forEach(value ->
                            learn(labels, declared.typeName().equals("set"), value.getKey(), value.getValue()));
        }
        return labels;
    }

    private static void learn(List<String> labels, boolean set, long number, String hex) {
        if (!set) {
            labels.set((int) number - 1, hex);
            return;
        }
        long bits = number;
        for (String member : new String(HexFormat.of().parseHex(hex), ISO_8859_1).split(",", -1)) {
            labels.set(Long.numberOfTrailingZeros(bits), HexFormat.of().formatHex(member.getBytes(ISO_8859_1)));
            bits &= bits - 1;
        }
    }
}
