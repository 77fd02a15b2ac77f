package dev.rowhaul.singer.tap;

import dev.rowhaul.connect.UrlParts;
import dev.rowhaul.run.Json;
import dev.rowhaul.singer.JsonValue;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;

/**
 * Where and how BATCH files are written.
 *
 * @param rows the most in one file
 */
record Batches(Path folder, String prefix, boolean gzip, long rows) {
    private static final int USUAL_ROWS = 100_000;

    static Batches of(JsonValue config) {
        Optional<JsonValue> encoding = config.get("encoding");
        encoding.flatMap(one -> one.get("format"))
                .filter(format -> !format.text().equals("jsonl"))
                .ifPresent(format -> {
                    throw format.invalid("must be jsonl.");
                });
        Optional<JsonValue> compression = encoding.flatMap(one -> one.get("compression"));
        if (compression.isPresent() && !compression.get().text().matches("gzip|none")) {
            throw compression.get().invalid("must be gzip or none.");
        }
        JsonValue storage = config.require("storage");
        String prefix = storage.text("prefix").orElse("");
        if (!prefix.matches("[\\w.-]{0,100}")) {
            throw storage.require("prefix")
                    .invalid("may hold only letters, digits and _ . -. A folder belongs in `root`.");
        }
        return new Batches(
                folder(storage.require("root")),
                prefix,
                compression.map(one -> one.text().equals("gzip")).orElse(true),
                config.number("batch_size", 1, Integer.MAX_VALUE, USUAL_ROWS));
    }

    private static Path folder(JsonValue root) {
        String text = root.text();
        try {
            if (text.startsWith("file://")) {
                return Path.of(UrlParts.decode(text.substring(7)));
            } else if (!text.contains("://")) {
                return Path.of(text);
            }
        } catch (IllegalArgumentException e) {
            // The same advice serves.
        }
        throw root.invalid("must be a folder on this machine, such as file:///var/tmp/batches.");
    }

    /** One file of bare records, which is removed unless it is finished. */
    final class File implements AutoCloseable {
        final JsonOut out;
        private final Path path;
        private final OutputStream stream;
        private boolean finished;

        File(String name) {
            String safe = name.substring(0, Math.min(name.length(), 80)).replaceAll("[^\\w-]", "_");
            path = folder.toAbsolutePath()
                    .resolve(prefix + safe + "-" + UUID.randomUUID() + (gzip ? ".json.gz" : ".json"));
            try {
                Files.createDirectories(folder.toAbsolutePath());
                OutputStream file = Files.newOutputStream(path, StandardOpenOption.CREATE_NEW);
                stream = gzip ? new FastGzip(file) : file;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            out = new JsonOut(stream);
        }

        /** Closes it, and returns the fields of its message. */
        Map<String, Object> finish() {
            out.flush();
            finished = true;
            close();
            return Json.object(
                    "encoding", Json.object("format", "jsonl", "compression", gzip ? "gzip" : "none"),
                    "manifest", List.of(path.toUri().toString()));
        }

        @Override
        public void close() {
            try (stream) {
                if (!finished) {
                    Files.delete(path);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /** These files are read once and soon, so time counts for more than size. */
    private static final class FastGzip extends GZIPOutputStream {
        FastGzip(OutputStream file) throws IOException {
            super(file, 64 << 10);
            def.setLevel(Deflater.BEST_SPEED);
        }
    }
}
