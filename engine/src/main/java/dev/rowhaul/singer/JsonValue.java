package dev.rowhaul.singer;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Json;
import java.io.ByteArrayInputStream;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A part of a config, a catalog or a state, read as the type that its place calls for. A null counts as absent. A failure
 * names the place and never quotes the value, which may be a password.
 *
 * @param document what messages call the whole
 * @param path where in it this is; empty for the whole
 * @param plain as {@link Json} holds it
 */
public record JsonValue(String document, String path, Object plain) {
    /** The object in a file. A file with nothing in it is an empty one. */
    public static JsonValue read(String file) {
        try (InputStream in = Files.newInputStream(Path.of(file))) {
            JsonValue whole = parse(file, in);
            whole.entries();
            return whole;
        } catch (NoSuchFileException | InvalidPathException e) {
            throw Failure.config(
                    file.contains("{")
                            ? "JSON was given where the name of a file belongs. Put it in a file."
                            : file + " does not exist. Check the path.");
        } catch (AccessDeniedException e) {
            throw Failure.config(file + " may not be read by this user. Check its owner and permissions.");
        } catch (IOException e) {
            throw Failure.config(file + " cannot be read: " + e.getMessage() + ". Check the path.");
        }
    }

    public static JsonValue parse(String document, String text) {
        try {
            return parse(document, new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)));
        } catch (IOException e) {
            throw Failure.from(e);
        }
    }

    private static JsonValue parse(String document, InputStream bytes) throws IOException {
        try (JsonParser in = Json.FACTORY.createParser(bytes)) {
            Object whole = in.nextToken() == null ? null : Json.read(in);
            if (in.nextToken() != null) {
                throw new JsonParseException(in, "a second value");
            }
            return new JsonValue(document, "", whole == null ? Map.of() : whole);
        } catch (JsonProcessingException | CharConversionException | NumberFormatException e) {
            // The parser's own words quote the text.
            JsonLocation at = e instanceof JsonProcessingException broken ? broken.getLocation() : null;
            throw Failure.config(document + " is not valid JSON"
                    + (at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr())
                    + ". It must be one value in UTF-8, with double quotes and no comments or trailing commas.");
        }
    }

    /** A failure that names this place and goes on with {@code predicate}. */
    public Failure invalid(String predicate) {
        return Failure.config(document + (path.isEmpty() ? " " : ": `" + path + "` ") + predicate);
    }

    public Optional<JsonValue> get(String key) {
        return Optional.ofNullable(object().get(key)).map(value -> member(key, value));
    }

    public JsonValue require(String key) {
        return get(key).orElseThrow(() -> invalid("has no `" + key + "`. Add it."));
    }

    /** The text under a key, unless it is absent or empty. */
    public Optional<String> text(String key) {
        return get(key).map(JsonValue::text).filter(text -> !text.isEmpty());
    }

    public boolean flag(String key, boolean otherwise) {
        return get(key).map(JsonValue::flag).orElse(otherwise);
    }

    public long number(String key, long least, long most, long otherwise) {
        return get(key).map(value -> value.number(least, most)).orElse(otherwise);
    }

    /** A number counts too, since YAML makes one of a password such as 1234. */
    public String text() {
        if (plain instanceof String || plain instanceof Number) {
            return plain.toString();
        }
        throw invalid("must be a string.");
    }

    public boolean flag() {
        return switch (plain.toString().strip().toLowerCase(Locale.ROOT)) {
            case "true", "1", "yes", "on" -> true;
            case "false", "0", "no", "off" -> false;
            default -> throw invalid("must be true or false.");
        };
    }

    public long number(long least, long most) {
        try {
            long number = new BigDecimal(plain.toString().strip()).longValueExact();
            if (number >= least && number <= most) {
                return number;
            }
        } catch (NumberFormatException | ArithmeticException e) {
            // The same advice serves.
        }
        throw invalid("must be a whole number from " + least + " to " + most + ".");
    }

    public List<JsonValue> items() {
        if (!(plain instanceof List<?> list)) {
            throw invalid("must be a list, in [brackets].");
        }
        return IntStream.range(0, list.size())
                .filter(i -> list.get(i) != null)
                .mapToObj(i -> new JsonValue(document, path + "[" + i + "]", list.get(i)))
                .toList();
    }

    public List<String> texts() {
        return items().stream().map(JsonValue::text).toList();
    }

    public Map<String, JsonValue> entries() {
        Map<String, JsonValue> entries = new LinkedHashMap<>();
        object().forEach((key, value) -> {
            if (value != null) {
                entries.put(key.toString(), member(key.toString(), value));
            }
        });
        return entries;
    }

    /** Leaves out the value. */
    @Override
    public String toString() {
        return document + " " + path;
    }

    private Map<?, ?> object() {
        if (plain instanceof Map<?, ?> object) {
            return object;
        }
        throw invalid("must be an object, in {braces}.");
    }

    private JsonValue member(String key, Object value) {
        return new JsonValue(document, path.isEmpty() ? key : path + "." + key, value);
    }
}
