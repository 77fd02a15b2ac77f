package dev.rowhaul.api.yaml;

import dev.rowhaul.run.Failure;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.schema.FailsafeSchema;

/** One YAML file: its text, its syntax errors and the variables that its scalars name. */
public final class Document {
    private static final Path STDIN = Path.of("-");
    private static final int MOST_MEGABYTES = 3;
    private static final int MOST_BYTES = MOST_MEGABYTES << 20;

    /** An escaped opening, a variable with its default, or an opening that is neither. */
    private static final Pattern VARIABLE = Pattern.compile("\\$\\$\\{|\\$\\{(?:([A-Za-z_]\\w*)(?::-([^{}]*))?})?");

    private static final Pattern NO_BREAK_SPACE = Pattern.compile("(?m)(^ *-?|:)\\xA0");
    private static final Pattern INDENTED_BY_TAB = Pattern.compile("^ *\t");
    private static final Pattern VARIABLE_IN_BRACKETS = Pattern.compile("[\\[,:{] *[^\\s\"']*\\$\\{[^}]*}.*[,\\]}]");

    /** Each map is resolved once, so that merges of merges cannot multiply the work. */
    final Map<Node, Map<String, Value>> resolvedMaps = new HashMap<>();

    private final String file;
    /** Null unless it is a {@code rowhaul.yaml}, since no other file has variables. */
    private final @Nullable Map<String, String> environment;

    private Document(String file, @Nullable Map<String, String> environment) {
        this.file = file;
        this.environment = environment;
    }

    /** The file's top-level value. The path {@code -} stands for stdin. */
    public static Value read(Path file, Map<String, String> environment) {
        return top(file, environment, UnaryOperator.identity());
    }

    /** Likewise for a file in another tool's format, where a <code>${</code> is just text. */
    public static Value readForeign(Path file) {
        return readForeign(file, UnaryOperator.identity());
    }

    /** @param render turns a template into YAML */
    public static Value readForeign(Path file, UnaryOperator<String> render) {
        return top(file, null, render);
    }

    private static Value top(Path file, @Nullable Map<String, String> environment, UnaryOperator<String> render) {
        Document document = new Document(file.equals(STDIN) ? "stdin" : file.toString(), environment);
        return new Value(document, "the file", document.compose(render.apply(document.text(file))), 1);
    }

    Failure failure(int line, String message) {
        return Failure.config(file + ", line " + line + ": " + message);
    }

    String expand(String text, int line) {
        if (environment == null) {
            return text;
        }
        return VARIABLE.matcher(text).replaceAll(match -> {
            if (match.group().equals("$${")) {
                return Matcher.quoteReplacement("${");
            }
            String name = match.group(1);
            if (name == null) {
                throw failure(line, "a variable is written ${NAME} or ${NAME:-default}. For a literal ${, write $${.");
            }
            String value = environment.get(name);
            if (match.group(2) != null && (value == null || value.isEmpty())) {
                value = match.group(2);
            }
            if (value == null) {
                throw failure(
                        line,
                        "the environment variable " + name + " is not set. Export it, give it a default with ${" + name
                                + ":-default}, or write $${ for a literal ${.");
            }
            return Matcher.quoteReplacement(value);
        });
    }

    private String text(Path path) {
        try (InputStream in = path.equals(STDIN) ? System.in : Files.newInputStream(path)) {
            byte[] bytes = in.readNBytes(MOST_BYTES + 1);
            if (bytes.length > MOST_BYTES) {
                throw Failure.config(file + " is larger than " + MOST_MEGABYTES
                        + " MB, the limit. Cover many tables with a glob, or split the file.");
            }
            StringWriter text = new StringWriter();
            try (Reader reader = new YamlUnicodeReader(new ByteArrayInputStream(bytes))) {
                reader.transferTo(text);
            }
            return text.toString();
        } catch (NoSuchFileException e) {
            throw Failure.config(file + " does not exist. Check the path"
                    + (environment == null ? "." : ", or write a starter file with `rowhaul init`."));
        } catch (AccessDeniedException e) {
            throw Failure.config(file + " may not be read by this user. Check its owner and permissions.");
        } catch (CharacterCodingException e) {
            throw Failure.config(file + " is not UTF-8 text. Save it as UTF-8.");
        } catch (IOException e) {
            throw Failure.config(file + " cannot be read: " + e.getMessage() + ". Check the path.");
        }
    }

    private Node compose(String text) {
        // The failsafe schema leaves every scalar as it was typed, so that a password 007 does not become 7.
        LoadSettings settings = LoadSettings.builder()
                .setSchema(new FailsafeSchema())
                .setCodePointLimit(MOST_BYTES)
                .setBufferSize(text.length() + 1)
                .setMaxAliasesForCollections(Integer.MAX_VALUE)
                .build();
        try {
            return new Compose(settings)
                    .composeString(text)
                    .orElseThrow(() -> Failure.config(file + " is empty. "
                            + (environment == null ? "Check the path." : "It needs `target` and `sources`.")));
        } catch (MarkedYamlEngineException e) {
            throw syntaxError(text, e);
        } catch (YamlEngineException e) {
            throw unreadable(text);
        } catch (StackOverflowError e) {
            throw Failure.config(file + " nests too deeply. Check that its brackets are closed.");
        }
    }

    private Failure unreadable(String text) {
        Matcher control = Pattern.compile("[\\p{Cc}&&[^\t\r\n\\x85]]").matcher(text);
        return control.find()
                ? failure(
                        lineOf(text, control),
                        "there is a control character here. Remove it, and save the file as UTF-8.")
                : Failure.config(file + " is not YAML that rowhaul can read. Compare it with `rowhaul init`'s file.");
    }

    private Failure syntaxError(String text, MarkedYamlEngineException error) {
        Matcher noBreak = NO_BREAK_SPACE.matcher(text);
        if (noBreak.find()) {
            return failure(lineOf(text, noBreak), "there is a no-break space here. Replace it with an ordinary one.");
        }
        String context = String.valueOf(error.getContext());
        // An unclosed quote or a key without its colon is noticed only further down; the fault is where it began.
        boolean noticedLate = context.contains("quoted scalar") || context.contains("simple key");
        Mark mark = error.getContextMark()
                .filter(start -> noticedLate)
                .or(error::getProblemMark)
                .orElseThrow();
        List<String> lines = text.lines().toList();
        int index = Math.min(mark.getLine(), lines.size() - 1);
        String line = lines.get(index);
        String problem = context + " " + error.getProblem();
        String cause;
        if (INDENTED_BY_TAB.matcher(line).find() || problem.contains("TAB")) {
            cause = "YAML does not allow a tab here. Use spaces.";
        } else if (line.startsWith("```")) {
            cause = "this is a Markdown fence. Remove it and its closing twin.";
        } else if (problem.contains("alias")) {
            cause = "an unquoted * starts a YAML alias, and there is no such anchor."
                    + " Put a glob, a schedule or a password in quotes, as in \"*\".";
        } else if (problem.contains("escape")) {
            cause = "a backslash between double quotes starts an escape. Use single quotes.";
        } else if (context.contains("quoted scalar")) {
            cause = "a quote opens here and is not closed. Close it.";
        } else if (problem.contains("single document")) {
            cause = "a second YAML document starts here. Remove the --- line.";
        } else if (context.contains("flow")
                && VARIABLE_IN_BRACKETS.matcher(line).find()) {
            cause = "between braces or brackets, a value with a variable needs quotes, as in {url: \"${URL}\"}.";
        } else if (context.contains("flow")) {
            cause = "a comma or a closing bracket is missing, here or above. Add it, and quote values that hold"
                    + " any of , [ ] { }.";
        } else {
            cause = "this is not valid YAML. Check the indentation and the space after each colon, here and above,"
                    + " and quote a value that starts with a symbol or holds \": \".";
        }
        return failure(index + 1, cause);
    }

    private static int lineOf(String text, Matcher found) {
        return (int) text.substring(0, found.end()).lines().count();
    }
}
