package dev.rowhaul.source.mysql.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import dev.rowhaul.run.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Applies what {@code binlog_row_value_options = PARTIAL_JSON} logs: operations, each with a path and perhaps a value. */
final class JsonEdits {
    private static final int REPLACE = 0;
    private static final int REMOVE = 2;

    private static final Pattern LEG =
            Pattern.compile("\\G(?:\\.(\"(?:[^\"\\\\]|\\\\.)*+\"|[^.\\[]+)|\\[(last-?)?(\\d{0,9})\\])");
    /** The server's order of keys. */
    private static final Comparator<String> BY_LENGTH_THEN_BYTES = Comparator.comparing(
            (String key) -> key.getBytes(UTF_8),
            Comparator.<byte[]>comparingInt(bytes -> bytes.length).thenComparing(Arrays::compareUnsigned));

    /** An object has members, an array has elements, and anything else has its text. */
    private record Node(
            @Nullable Map<String, Node> members, @Nullable List<Node> elements, String text) {}

    private final BinaryJson printer = new BinaryJson(true);

    private JsonEdits() {}

    /** The document's new text; null if an edit does not fit it. */
    static byte @Nullable [] apply(Bytes document, Bytes edits) {
        JsonEdits editor = new JsonEdits();
        Node root = editor.tree(document);
        while (edits.hasMore()) {
            int operation = edits.next();
            String path = edits.text(edits.packed());
            Malformed.unless(operation <= REMOVE && path.startsWith("$"), "an edit of a JSON value is broken");
            Node value = operation == REMOVE
                    ? null
                    : editor.tree(new Bytes(edits.array, edits.skip(edits.packed()), edits.at));
            if (!edit(root, path, operation, value)) {
                return null;
            }
        }
        return editor.print(root, 0).getBytes(UTF_8);
    }

    private static boolean edit(Node root, String path, int operation, @Nullable Node value) {
        Node parent = root;
        for (Matcher leg = LEG.matcher(path).region(1, path.length()); parent != null && leg.find(); ) {
            boolean last = leg.end() == path.length();
            if (leg.group(1) != null && parent.members != null) {
                String key = key(leg.group(1));
                if (last) {
                    return (value == null ? parent.members.remove(key) : parent.members.put(key, value)) != null
                            || operation != REPLACE;
                }
                parent = parent.members.get(key);
            } else if (leg.group(1) == null && parent.elements != null) {
                int number = leg.group(3).isEmpty() ? 0 : Integer.parseInt(leg.group(3));
                int index = leg.group(2) == null ? number : parent.elements.size() - 1 - number;
                if (last) {
                    return edit(parent.elements, index, operation, value);
                }
                parent = index >= 0 && index < parent.elements.size() ? parent.elements.get(index) : null;
            } else {
                return false;
            }
        }
        return false;
    }

    private static boolean edit(List<Node> elements, int index, int operation, @Nullable Node value) {
        if (value != null && operation != REPLACE) {
            elements.add(Math.max(0, Math.min(index, elements.size())), value);
        } else if (index < 0 || index >= elements.size()) {
            return false;
        } else if (value == null) {
            elements.remove(index);
        } else {
            elements.set(index, value);
        }
        return true;
    }

    private static String key(String written) {
        if (!written.startsWith("\"")) {
            return written;
        }
        try (JsonParser parser = Json.FACTORY.createParser(written)) {
            return parser.nextTextValue();
        } catch (IOException e) {
            throw new Malformed("a JSON path is broken");
        }
    }

    private Node tree(Bytes value) {
        printer.document(value.array, value.at, value.end - value.at);
        return value.hasMore() ? tree(value.array, value.array[value.at], value.at + 1) : new Node(null, null, "null");
    }

    private Node tree(byte[] bytes, int type, int at) {
        if (type > BinaryJson.LARGE_ARRAY) {
            return new Node(null, null, printer.print(bytes, type, at));
        }
        Map<String, Node> members = new TreeMap<>(BY_LENGTH_THEN_BYTES);
        List<Node> elements = new ArrayList<>();
        int count = BinaryJson.count(bytes, type, at);
        for (int i = 0; i < count; i++) {
            int entry = BinaryJson.valueEntry(type, at, count, i);
            elements.add(tree(bytes, bytes[entry], BinaryJson.valueAt(bytes, type, at, entry)));
            if (type <= BinaryJson.LARGE_OBJECT) {
                Bytes key = new Bytes(bytes, BinaryJson.keyEntry(type, at, i), bytes.length);
                members.put(
                        new String(bytes, at + (int) key.number(BinaryJson.word(type)), (int) key.number(2), UTF_8),
                        elements.get(i));
            }
        }
        return type <= BinaryJson.LARGE_OBJECT ? new Node(members, null, "") : new Node(null, elements, "");
    }

    private String print(Node node, int depth) {
        Malformed.unless(depth <= BinaryJson.DEEPEST, "a JSON value nests too deeply");
        if (node.members != null) {
            return node.members.entrySet().stream()
                    .map(member -> printer.quoted(member.getKey()) + ": " + print(member.getValue(), depth + 1))
                    .collect(Collectors.joining(", ", "{", "}"));
        }
        return node.elements == null
                ? node.text
                : node.elements.stream()
                        .map(element -> print(element, depth + 1))
                        .collect(Collectors.joining(", ", "[", "]"));
    }
}
