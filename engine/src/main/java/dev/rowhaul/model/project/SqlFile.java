package dev.rowhaul.model.project;

import dev.rowhaul.run.Failure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A model's or an audit's file: its name, its header and the tokens after that. */
record SqlFile(String name, Entry header, List<Token> body) {
    private static final int MOST_BYTES = 4 << 20;

    /** The SQL files in and below a folder, if it exists. Hidden ones are editors' and operating systems' own. */
    static List<Path> under(Path folder) {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> all = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
            return all.filter(path -> path.toString().toLowerCase(Locale.ROOT).endsWith(".sql"))
                    .filter(path -> !("/" + inside(folder, path)).contains("/.") && !Files.isDirectory(path))
                    .sorted()
                    .toList();
        } catch (IOException | UncheckedIOException e) {
            throw Failure.config("cannot list " + folder + " (" + e.getMessage() + "). Check its permissions.");
        }
    }

    /** A file's path from a folder, with forward slashes. */
    static String inside(Path folder, Path file) {
        return folder.relativize(file).toString().replace(file.getFileSystem().getSeparator(), "/");
    }

    /** @param keyword what its header starts with */
    static SqlFile read(Path path, String keyword, Variables variables) {
        Place file = new Place(path.toString(), 1);
        String name = String.valueOf(path.getFileName());
        String stem = name.substring(0, name.length() - ".sql".length());
        if (!stem.matches("[a-z_][a-z0-9_]{0,62}") || stem.startsWith("_rowhaul")) {
            throw file.failure("the file's name must be lower-case letters, digits and underscores, at most 63 of"
                    + " them, and start with neither a digit nor _rowhaul. Rename it.");
        }
        HeaderParser parser = new HeaderParser(Lexer.tokens(text(path, file), file), file, variables);
        Entry header = parser.header(keyword);
        return new SqlFile(stem, header, parser.rest());
    }

    private static String text(Path path, Place file) {
        try {
            if (Files.size(path) > MOST_BYTES) {
                throw file.failure("the file is larger than the limit of 4 MB. Split it into several models.");
            }
            String text = Files.readString(path);
            return text.substring(text.startsWith("\uFEFF") ? 1 : 0)
                    .replace("\r\n", "\n")
                    .replace('\r', '\n');
        } catch (CharacterCodingException e) {
            throw file.failure("the file is not UTF-8. Save it as UTF-8.");
        } catch (IOException e) {
            throw file.failure("the file cannot be read. Check that it exists, and its permissions.");
        }
    }
}
