package dev.rowhaul.singer.target;

import dev.rowhaul.table.Codec;
import dev.rowhaul.table.RowBuffer;
import dev.rowhaul.table.TimeCodec;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The {@code _sdc_} columns, and what the row that is being written takes from beyond its record. */
final class Stamps {
    static final String EXTRACTED_AT = "_sdc_extracted_at";
    static final String DELETED_AT = "_sdc_deleted_at";
    static final String VERSION = "_sdc_table_version";

    /** Those that {@link #write} fills, in its order. */
    static final List<Map.Entry<String, Codec>> WRITTEN = List.of(
            Map.entry("_sdc_received_at", Codec.TIMESTAMPTZ),
            Map.entry("_sdc_batched_at", Codec.TIMESTAMPTZ),
            Map.entry("_sdc_sequence", Codec.BIGINT),
            Map.entry(VERSION, Codec.BIGINT),
            Map.entry("_sdc_sync_started_at", Codec.BIGINT));

    final Value extracted = new Value();

    private final long startedMillis = System.currentTimeMillis();
    private long batchedMillis;
    private long rows;

    static boolean isOne(String column) {
        return column.equals(EXTRACTED_AT)
                || column.equals(DELETED_AT)
                || WRITTEN.stream().anyMatch(one -> one.getKey().equals(column));
    }

    void startBatch() {
        batchedMillis = System.currentTimeMillis();
    }

    /** The order of a run's rows, which {@code _sdc_sequence} is too coarse to tell. */
    long nextRow() {
        return rows++;
    }

    void write(RowBuffer out, @Nullable Long version) {
        long now = System.currentTimeMillis();
        TimeCodec.writeInstant(out, now * 1000);
        TimeCodec.writeInstant(out, batchedMillis * 1000);
        out.putLong(now);
        if (version == null) {
            out.putNull();
        } else {
            out.putLong(version);
        }
        out.putLong(startedMillis);
    }
}
