package dev.rowhaul.singer.target;

import dev.rowhaul.connect.UrlParts;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;

/** A file that a BATCH message names. */
final class BatchFile {
    private static final int BUFFER_BYTES = 64 << 10;

    private BatchFile() {}

    static InputStream open(String url, String format, String compression) throws IOException {
        if (!format.equals("jsonl") || !compression.matches("gzip|none|")) {
            throw new Violation(
                    "has an `encoding` other than jsonl, plain or with gzip. Change the tap's `batch_config`.");
        } else if (!url.startsWith("file:")) {
            throw new Violation("names a file that is not at a file: URL. Change the tap's `batch_config`.");
        }
        InputStream in = new FileInputStream(file(url));
        try {
            return compression.equals("gzip") ? new GZIPInputStream(in, BUFFER_BYTES) : in;
        } catch (IOException e) {
            in.close();
            throw e;
        }
    }

    /** The Meltano SDK puts a path after {@code file://} as it is, even a relative one. Others encode it. */
    private static File file(String url) {
        String path = url.replaceFirst("^file:(//(localhost(?=/))?)?", "");
        File literal = new File(path);
        return literal.exists() ? literal : new File(UrlParts.decode(path));
    }
}
