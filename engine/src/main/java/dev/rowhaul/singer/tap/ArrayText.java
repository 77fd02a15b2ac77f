package dev.rowhaul.singer.tap;

import dev.rowhaul.run.Json;
import dev.rowhaul.table.ColumnType;
import dev.rowhaul.table.RichType;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns PostgreSQL's text of an array, such as {@code {1,NULL,"a \"b\""}}, into a JSON array of these elements. */
enum ArrayText {
    INTEGER,
    NUMBER,
    BOOLEAN,
    JSON,
    STRING;

    /** Null if it is no array, or one whose elements are not parted by commas. */
    static @Nullable ArrayText of(ColumnType type, boolean decimalsAsStrings) {
        String element;
        if (type.rich() instanceof RichType.Named named && named.sql().endsWith("[]")) {
            element = named.sql();
        } else if (type.rich() instanceof RichType.ArrayOf array) {
            element = array.element() instanceof RichType.Named named ? named.sql() : "";
        } else {
            return null;
        }
        return switch (element.replaceFirst("[(\\[].*", "")) {
            case "box", "geometry", "geography" -> null;
            case "smallint", "integer", "bigint" -> INTEGER;
            case "numeric", "real", "double precision" -> decimalsAsStrings ? STRING : NUMBER;
            case "boolean" -> BOOLEAN;
            case "json", "jsonb" -> JSON;
            default -> STRING;
        };
    }

    Map<String, Object> items() {
        List<String> types = this == JSON ? Property.ANY : List.of(name().toLowerCase(Locale.ROOT));
        return Json.object(
                "type", Stream.concat(types.stream(), Stream.of("null")).toList());
    }

    static boolean isNested(byte[] text, int from) {
        return text[opening(text, from) + 1] == '{';
    }

    /** Past the bounds, if it has any. */
    private static int opening(byte[] text, int from) {
        int at = from;
        while (text[at] != '{') {
            at++;
        }
        return at;
    }

    static @Nullable String loss(byte[] text, int from) {
        if (text[from] == '[' && (text[from + 1] != '1' || text[from + 2] != ':')) {
            return "an array's lower bound, which `arrays_as_string` would keep";
        }
        return null;
    }

    boolean hasNonFinite(byte[] text, int from, int to) {
        for (int at = from; this == NUMBER && at < to; at++) {
            if (text[at] == 'a' || text[at] == 'I') {
                return true;
            }
        }
        return false;
    }

    /** Beside NaN all numbers are strings, since Python's drivers refuse a list of mixed types. */
    void write(byte[] text, int from, int to, JsonOut out) {
        if (hasNonFinite(text, from, to)) {
            STRING.write(text, from, to, out);
            return;
        }
        int at = opening(text, from);
        while (at < to) {
            byte first = text[at];
            int end = at + 1;
            if (first == '{' || first == '}' || first == ',') {
                out.put(first == ',' ? ',' : first == '{' ? '[' : ']');
            } else if (first == '"') {
                while (text[end] != '"') {
                    end += text[end] == '\\' ? 2 : 1;
                }
                element(text, at + 1, end++, out);
            } else {
                while (text[end] != ',' && text[end] != '}') {
                    end++;
                }
                if (end - at == 4
                        && first == 'N'
                        && text[at + 1] == 'U'
                        && text[at + 2] == 'L'
                        && text[at + 3] == 'L') {
                    out.ascii("null");
                } else {
                    element(text, at, end, out);
                }
            }
            at = end;
        }
    }

    private void element(byte[] text, int from, int to, JsonOut out) {
        if (this == BOOLEAN) {
            out.ascii(text[from] == 't' ? "true" : "false");
        } else {
            out.ascii(this == STRING ? "\"" : "");
            int plain = from;
            for (int at = from; at < to; at++) {
                if (text[at] == '\\') {
                    piece(text, plain, at, out);
                    plain = ++at;
                }
            }
            piece(text, plain, to, out);
            out.ascii(this == STRING ? "\"" : "");
        }
    }

    private void piece(byte[] text, int from, int to, JsonOut out) {
        if (this == STRING) {
            out.escaped(text, from, to);
        } else {
            out.document(text, from, to);
        }
    }
}
