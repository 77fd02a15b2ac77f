package dev.rowhaul.api;

import dev.rowhaul.connect.Endpoint;
import dev.rowhaul.connect.ssh.Ssh;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Secret;
import dev.rowhaul.table.TableSettings;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One source database. Start from {@link #of} and change what differs.
 *
 * @param password overrides the URL's
 * @param ssh null for no tunnel
 * @param schema the target schema; null for the source's own
 * @param sessionSql statements that run on each new connection to it
 * @param maxRowsPerSecond zero for no limit
 * @param movedFrom the {@code host:port/database} at which its tables last knew it
 * @param tables settings by table name or glob, in order; empty for every table
 * @param driver jars with the JDBC driver for a {@code jdbc:} URL, or with a source of their own
 * @param charset what a Firebird database's text without a character set is in; null for UTF-8
 */
public record SourceConfig(
        String name,
        String url,
        @Nullable Secret password,
        @Nullable Ssh ssh,
        @Nullable String schema,
        List<String> sessionSql,
        int maxConnections,
        long maxRowsPerSecond,
        @Nullable String movedFrom,
        TableSettings defaults,
        Map<String, TableSettings> tables,
        List<Path> driver,
        @Nullable String charset) {

    public static final int DEFAULT_MAX_CONNECTIONS = 8;

    public SourceConfig {
        if (maxRowsPerSecond < 0) {
            throw Failure.config("max_rows_per_second cannot be negative.");
        }
        sessionSql = List.copyOf(sessionSql);
        driver = List.copyOf(driver);
        tables = Collections.unmodifiableMap(new LinkedHashMap<>(tables));
    }

    /** Every table of a source, which takes its database's name. */
    public static SourceConfig of(String url) {
        Endpoint endpoint = Endpoint.parse(url, null);
        // A name is printed and stored, and after a misread password this one could be a piece of it.
        String database = endpoint.doubtful() ? "" : endpoint.shortName();
        return new SourceConfig(
                database.isEmpty() ? "source" : database,
                url,
                null,
                null,
                null,
                List.of(),
                DEFAULT_MAX_CONNECTIONS,
                0,
                null,
                TableSettings.NONE,
                Map.of(),
                List.of(),
                null);
    }

    public SourceConfig withName(String other) {
        return changed(copy -> copy.name = other);
    }

    public SourceConfig withPassword(@Nullable Secret other) {
        return changed(copy -> copy.password = other);
    }

    public SourceConfig withDriver(List<Path> other) {
        return changed(copy -> copy.driver = other);
    }

    public SourceConfig withCharset(String other) {
        return changed(copy -> copy.charset = other);
    }

    public SourceConfig withSsh(Ssh other) {
        return changed(copy -> copy.ssh = other);
    }

    public SourceConfig withMaxRowsPerSecond(long other) {
        return changed(copy -> copy.maxRowsPerSecond = other);
    }

    public SourceConfig withSchema(String other) {
        return changed(copy -> copy.schema = other);
    }

    public SourceConfig withMovedFrom(@Nullable String other) {
        return changed(copy -> copy.movedFrom = other);
    }

    public SourceConfig withDefaults(TableSettings other) {
        return changed(copy -> copy.defaults = other);
    }

    /** Adds a table or glob. Once there is one, only what is listed is synced. */
    public SourceConfig withTable(String glob, TableSettings settings) {
        return changed(copy -> copy.tables.put(glob, settings));
    }

    /** Leaves out the URL, which may hold a password. */
    @Override
    public String toString() {
        return "SourceConfig[" + name + "]";
    }

    private SourceConfig changed(Consumer<Copy> change) {
        Copy copy = new Copy();
        change.accept(copy);
        return new SourceConfig(
                copy.name,
                url,
                copy.password,
                copy.ssh,
                copy.schema,
                sessionSql,
                maxConnections,
                copy.maxRowsPerSecond,
                copy.movedFrom,
                copy.defaults,
                copy.tables,
                copy.driver,
                copy.charset);
    }

    /** The parts that can be changed, as they are now. */
    private final class Copy {
        final Map<String, TableSettings> tables = new LinkedHashMap<>(tables());
        String name = name();

        @Nullable
        Secret password = password();

        @Nullable
        Ssh ssh = ssh();

        @Nullable
        String schema = schema();

        long maxRowsPerSecond = maxRowsPerSecond();

        @Nullable
        String movedFrom = movedFrom();

        TableSettings defaults = defaults();
        List<Path> driver = driver();

        @Nullable
        String charset = charset();
    }
}
