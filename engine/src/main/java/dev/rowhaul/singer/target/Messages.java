package dev.rowhaul.singer.target;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the messages, one on each line, and the files that a BATCH names. */
final class Messages {
    private static final byte[] RECORD = "RECORD".getBytes(UTF_8);

    @FunctionalInterface
    private interface Handler {
        void on(Tokens line) throws IOException;
    }

    private final Dispatcher dispatcher;
    private final Runnable betweenRecords;
    private final Value type = new Value();
    private final Value name = new Value();
    private final Value version = new Value();
    private final Value record = new Value();
    private final Value schema = new Value();
    private final Value key = new Value();
    private final Value state = new Value();
    private final Value encoding = new Value();
    private final Value manifest = new Value();
    private final Value mayEmpty = new Value();
    private final Value unknown = new Value();
    private final Value extracted;
    private final Value[] parts;

    /** The stream of the last record, which is mostly that of the next. */
    private @Nullable Stream current;

    /** @param betweenRecords runs for each record of a file, during which the input is not read */
    Messages(Dispatcher dispatcher, Runnable betweenRecords) {
        this.dispatcher = dispatcher;
        this.betweenRecords = betweenRecords;
        this.extracted = dispatcher.stamps.extracted;
        this.parts =
                new Value[] {type, name, version, record, schema, key, state, encoding, manifest, mayEmpty, extracted};
    }

    /** @throws BadInput at the first message that cannot be obeyed */
    void read(InputStream in) throws IOException {
        eachLine(in, "", this::message);
    }

    private void eachLine(InputStream in, String where, Handler handler) throws IOException {
        Lines lines = new Lines(in);
        while (true) {
            if (where.isEmpty()) {
                clear();
            }
            try {
                if (!lines.next()) {
                    return;
                }
                try (Tokens tokens = new Tokens(lines.bytes, lines.from, lines.to)) {
                    handler.on(tokens);
                }
            } catch (Violation | JsonProcessingException e) {
                String stream = name.isString() && e instanceof Violation ? ", stream " + name.string() : "";
                throw new BadInput("line " + lines.number + where + stream + ": " + explain(e, lines));
            }
        }
    }

    private static String explain(Exception fault, Lines lines) {
        if (fault instanceof StreamConstraintsException) {
            return "the message nests deeper than " + Tokens.DEEPEST
                    + " levels, or has a name or number of absurd length. Mend the tap.";
        } else if (fault instanceof JsonProcessingException broken) {
            return "this is not one JSON object in UTF-8"
                    + (broken.getLocation() == null
                            ? ""
                            : " (near byte " + (broken.getLocation().getByteOffset() + 1) + ")")
                    + ": " + Value.excerpt(lines.bytes, lines.from, lines.to).strip()
                    + ". Check that the tap did not fail, and that it prints its logs to stderr.";
        }
        return String.valueOf(fault.getMessage());
    }

    private void clear() {
        for (Value part : parts) {
            part.token = null;
        }
    }

    private void message(Tokens tokens) throws IOException {
        if (tokens.parser.currentToken() != JsonToken.START_OBJECT) {
            throw new JsonParseException(tokens.parser, "not an object");
        }
        Stream read = null;
        for (String field = tokens.parser.nextFieldName(); field != null; field = tokens.parser.nextFieldName()) {
            // Nearly every tap names the type and the stream first, and its records are then parsed only once.
            if (field.equals("record") && isRecord() && name.isString()) {
                tokens.parser.nextToken();
                read = stream();
                read.records.read(tokens);
            } else {
                tokens.next(part(field));
            }
        }
        requireEnd(tokens);
        if (isRecord()) {
            add(read != null ? read : readRecord());
            return;
        }
        switch (text(type, "type").toUpperCase(Locale.ROOT)) {
            case "SCHEMA" -> schema();
            case "STATE" -> state();
            case "ACTIVATE_VERSION" ->
                dispatcher.activate(
                        text(name, "stream"),
                        number(require(version, "version")),
                        mayEmpty.token == JsonToken.VALUE_TRUE);
            case "BATCH" -> batch();
            default ->
                throw new Violation("has the unknown type " + type
                        + ". The types are SCHEMA, RECORD, STATE, ACTIVATE_VERSION and BATCH.");
        }
    }

    private Value part(String field) {
        return switch (field) {
            case "type" -> type;
            case "stream" -> name;
            case "time_extracted" -> extracted;
            case "version" -> version;
            case "record" -> record;
            case "schema" -> schema;
            case "key_properties" -> key;
            case "value" -> state;
            case "encoding" -> encoding;
            case "manifest" -> manifest;
            case "allow_empty" -> mayEmpty;
            default -> unknown;
        };
    }

    /** The specification lets a type come in any letter case. */
    private boolean isRecord() {
        return type.isString() && (type.is(RECORD) || type.string().equalsIgnoreCase("RECORD"));
    }

    private Stream stream() {
        if (current == null || !name.isString() || !name.is(current.name)) {
            current = dispatcher.find(text(name, "stream"));
        }
        if (current == null) {
            throw new Violation("comes before the stream's SCHEMA. Mend the tap, or give all of its output.");
        }
        return current;
    }

    private Stream readRecord() throws IOException {
        Stream stream = stream();
        try (Tokens tokens = require(record, "record").open()) {
            stream.records.read(tokens);
        }
        return stream;
    }

    private void schema() throws IOException {
        String stream = text(name, "stream");
        Schema given = Schema.of(SchemaRefs.follow(require(schema, "schema").plain()));
        if (!(given.keywords().get("properties") instanceof Map<?, ?>)) {
            throw new Violation("has a schema without `properties`. Mend the tap or its catalog.");
        }
        current = null;
        dispatcher.schema(new Header(stream, given, key.isNull() ? List.of() : texts(key, "key_properties")));
    }

    /** It is printed as it came. Outside a string, where alone JSON has them, tabs and returns are just space. */
    private void state() {
        if (state.token == null) {
            throw lacks("value");
        }
        String json = new String(state.line, state.from, state.to - state.from, UTF_8)
                .replace('\t', ' ')
                .replace('\r', ' ');
        dispatcher.state(json.matches("null|\\{ *}") ? null : json);
    }

    private void batch() throws IOException {
        Stream stream = stream();
        Schema format = Schema.of(require(encoding, "encoding").plain());
        for (String url : texts(require(manifest, "manifest"), "manifest")) {
            try (InputStream in = BatchFile.open(url, format.text("format"), format.text("compression"))) {
                eachLine(in, " of " + url, tokens -> {
                    stream.records.read(tokens);
                    requireEnd(tokens);
                    add(stream);
                    betweenRecords.run();
                });
            } catch (IOException e) {
                throw new Violation("names a file that cannot be read, " + url + ": " + e.getMessage()
                        + ". Check that the tap and the target see the same files.");
            }
        }
    }

    private void add(Stream stream) throws IOException {
        Value its = version.isNull() ? stream.records.version() : version;
        dispatcher.record(stream, its.isNull() ? null : number(its));
    }

    private static long number(Value version) {
        try {
            return Encoder.integer(version, Long.MAX_VALUE);
        } catch (Violation e) {
            throw new Violation("has the `version` " + version + ", which is no 64-bit integer. Mend the tap.");
        }
    }

    private static void requireEnd(Tokens tokens) throws IOException {
        if (tokens.parser.nextToken() != null) {
            throw new JsonParseException(tokens.parser, "a second value");
        }
    }

    private static String text(Value value, String field) {
        if (!require(value, field).isString()) {
            throw new Violation("has a `" + field + "` that is not a string. Mend the tap.");
        }
        return value.string();
    }

    /** Older taps give a lone name without its brackets. */
    private static List<String> texts(Value value, String field) throws IOException {
        if (value.plain() instanceof List<?> list && list.stream().allMatch(String.class::isInstance)) {
            return list.stream().map(String.class::cast).toList();
        } else if (value.isString()) {
            return List.of(value.string());
        }
        throw new Violation("has a `" + field + "` that is not a list of strings. Mend the tap.");
    }

    private static Value require(Value value, String field) {
        if (value.isNull()) {
            throw lacks(field);
        }
        return value;
    }

    private static Violation lacks(String field) {
        return new Violation("has no `" + field + "`. Mend the tap.");
    }
}
