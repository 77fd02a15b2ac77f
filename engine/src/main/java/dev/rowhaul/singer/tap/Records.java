package dev.rowhaul.singer.tap;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Json;
import dev.rowhaul.run.Tally;
import dev.rowhaul.table.Column;
import dev.rowhaul.table.RowCursor;
import dev.rowhaul.table.Substitution;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Sends one stream's schema and then its rows, as RECORD messages or in BATCH files. */
final class Records implements AutoCloseable {
    static final String LSN = "_sdc_lsn";
    static final String DELETED_AT = "_sdc_deleted_at";

    /** A BATCH file has no envelope for the version, and without one its rows would count as stale. */
    private static final String VERSION = "_sdc_table_version";

    private static final int ROWS_PER_REPORT = 1 << 13;
    private static final byte[] NOT_DELETED = utf8(",\"" + DELETED_AT + "\":null");
    private static final byte[] LSN_NAME = utf8(",\"" + LSN + "\":");

    private final Job job;
    private final Stream stream;
    private final Tally tally;
    private final @Nullable Long version;
    private final @Nullable Batches batches;
    private final boolean logged;
    private final Property[] properties;
    private final byte[][] names;
    private final int[] key;
    private final int[] checked;
    private final byte[] opening;
    private final byte[] closing;
    private final byte[] deleted;
    private final Map<String, Map<String, Long>> losses = new HashMap<>();
    private final Map<String, Object> widened = new HashMap<>();
    private OptionalLong lsn;
    private Batches.@Nullable File file;
    private long count;

    /** @param lsn where in the log the rows are from, if they are from one that has numbers */
    Records(Job job, Stream stream, @Nullable Long version, @Nullable Batches batches, OptionalLong lsn) {
        this.job = job;
        this.stream = stream;
        this.tally = job.tally(stream.choice());
        this.version = version;
        this.batches = batches;
        this.lsn = lsn;
        logged = stream.choice().method() == Method.LOG_BASED;
        List<Column> columns = stream.plan().columns();
        // A table that Singer has filled may have the columns that a log adds, and a name can be sent only once.
        if (logged && (stream.schemas().containsKey(LSN) || stream.schemas().containsKey(DELETED_AT))) {
            throw Failure.config(
                    "it has a column " + LSN + " or " + DELETED_AT + ", which LOG_BASED adds. Deselect it.");
        }
        properties = stream.properties().toArray(Property[]::new);
        names = stream.properties().stream()
                .map(property -> utf8("," + Json.text(property.name()) + ":"))
                .toArray(byte[][]::new);
        key = stream.plan().key().stream().mapToInt(columns::indexOf).toArray();
        checked = IntStream.range(0, properties.length)
                .filter(field -> properties[field].needsChecks())
                .toArray();
        String now = Json.text(
                Instant.now().truncatedTo(ChronoUnit.MILLIS).toString().replace("Z", "+00:00"));
        deleted = utf8(",\"" + DELETED_AT + "\":" + now);
        if (batches == null) {
            opening = utf8("{\"type\":\"RECORD\",\"stream\":"
                    + Json.text(stream.choice().name()) + ",\"record\":{");
            closing = utf8((version == null ? "}" : "},\"version\":" + version) + ",\"time_extracted\":" + now + "}\n");
        } else {
            opening = utf8("{");
            closing = utf8((version == null ? "" : ",\"" + VERSION + "\":" + version) + "}\n");
        }
        tally.phase("send");
        sendSchema();
    }

    long count() {
        return count;
    }

    /** Whether a state could follow now, as none can while a file is open. */
    boolean isAllSent() {
        return file == null;
    }

    void at(OptionalLong position) {
        lsn = position;
    }

    void write(RowCursor row) {
        check(row);
        JsonOut out = start();
        for (int field = 0; field < properties.length; field++) {
            out.put(names[field], field == 0 ? 1 : 0, names[field].length);
            properties[field].write(row, field, out);
        }
        end(out, NOT_DELETED);
    }

    /** @param old whether the key is the one that follows the row's columns */
    void writeDeletion(RowCursor row, boolean old) {
        for (int part = 0; part < key.length; part++) {
            checkKey(row, key[part], old ? properties.length + part : key[part]);
        }
        JsonOut out = start();
        for (int part = 0; part < key.length; part++) {
            out.put(names[key[part]], part == 0 ? 1 : 0, names[key[part]].length);
            properties[key[part]].write(row, old ? properties.length + part : key[part], out);
        }
        end(out, deleted);
    }

    /** Sends what is left, and reports the substitutes. */
    void finish() {
        sendFile();
        losses.forEach((column, kinds) -> kinds.forEach((kind, times) -> tally.note("its column " + column + " has "
                + times + (times == 1 ? " substitute" : " substitutes") + " for " + kind)));
        tally.read(count % ROWS_PER_REPORT);
    }

    @Override
    public void close() {
        if (file != null) {
            file.close();
        }
    }

    private void sendSchema() {
        Map<String, Object> more = new LinkedHashMap<>(widened);
        Map<String, Object> integer = Json.object("type", List.of("integer", "null"));
        if (logged) {
            more.put(DELETED_AT, Json.object("type", List.of("string", "null"), "format", "date-time"));
        }
        lsn.ifPresent(any -> more.put(LSN, integer));
        if (batches != null && version != null) {
            more.put(VERSION, integer);
        }
        String cursor = stream.choice().cursor();
        Map<String, Object> fields = Json.object("schema", stream.schema(more), "key_properties", stream.key());
        if (cursor != null) {
            fields.put("bookmark_properties", List.of(cursor));
        }
        job.messages().send("SCHEMA", stream, fields);
    }

    private JsonOut start() {
        if (batches != null && file == null) {
            file = batches.new File(stream.choice().name());
        }
        JsonOut out = file == null ? job.messages().out : file.out;
        out.put(opening);
        return out;
    }

    private void end(JsonOut out, byte[] deletedAt) {
        if (logged) {
            out.put(deletedAt);
            if (lsn.isPresent()) {
                out.put(LSN_NAME);
                out.number(lsn.getAsLong());
            }
        }
        out.put(closing);
        if (++count % ROWS_PER_REPORT == 0) {
            tally.read(ROWS_PER_REPORT);
        }
        if (batches != null && count % batches.rows() == 0) {
            sendFile();
        }
    }

    private void sendFile() {
        if (file != null) {
            Map<String, Object> fields = file.finish();
            file = null;
            fields.putAll(Json.object("version", version));
            job.messages().send("BATCH", stream, fields);
            job.messages().out.flush();
        }
    }

    /** Before any of a row is written, so that a refusal leaves no half line. */
    private void check(RowCursor row) {
        for (int field : key) {
            checkKey(row, field, field);
        }
        for (int field : checked) {
            admit(row, field, field);
            String loss = properties[field].loss(row, field);
            if (loss != null) {
                lose(field, loss);
            }
        }
        List<Substitution> made = row.substitutions();
        for (int i = 0; i < made.size() && made.get(i).column() < properties.length; i++) {
            lose(made.get(i).column(), describe(made.get(i).kind()));
        }
    }

    /** A substitute in a key could make two rows one. */
    private void checkKey(RowCursor row, int column, int field) {
        boolean replaced =
                !row.substitutions().isEmpty() && row.substitutions().stream().anyMatch(made -> made.column() == field);
        if (replaced || row.isNull(field) || properties[column].loss(row, field) != null) {
            throw Failure.source("its key column " + properties[column].name() + " holds NULL or a value that cannot be"
                    + " sent as it is. Mend that row, or give the stream other key properties.");
        }
        admit(row, column, field);
    }

    /** Not every target takes the wider schema, so it is sent only when a value needs it. */
    private void admit(RowCursor row, int column, int field) {
        Property property = properties[column];
        if (property.isUnusual(row, field) && !widened.containsKey(property.name())) {
            widened.put(
                    property.name(),
                    property.widened(Objects.requireNonNull(stream.schemas().get(property.name()))));
            sendSchema();
        }
    }

    private void lose(int field, String kind) {
        String column = properties[field].name();
        if (job.options().strict()) {
            throw Failure.source("its column " + column + " needs a substitute for " + kind
                    + ". Mend the value, deselect the column, or turn `strict` off.");
        }
        losses.computeIfAbsent(column, first -> new TreeMap<>()).merge(kind, 1L, Long::sum);
    }

    private static String describe(Substitution.Kind kind) {
        return switch (kind) {
            case CHARACTER -> "NUL or a broken character";
            case IMPOSSIBLE_DATE -> "an impossible date";
            case ZERO_DATE -> "an all-zero date";
            case TOO_FINE_TIME -> "a time finer than a microsecond";
        };
    }

    private static byte[] utf8(String text) {
        return text.getBytes(UTF_8);
    }
}
