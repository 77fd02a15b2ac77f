package dev.rowhaul.api;

import dev.rowhaul.connect.Errors;
import dev.rowhaul.connect.Protocol;
import dev.rowhaul.run.Budget;
import dev.rowhaul.run.Event;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Run;
import dev.rowhaul.singer.Connection;
import dev.rowhaul.singer.JsonValue;
import dev.rowhaul.singer.Plugin;
import dev.rowhaul.singer.tap.Tap;
import dev.rowhaul.source.Source;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Any source as a Singer tap. Each method writes the protocol's lines, and throws a {@link Failure} for any fault. */
public final class SingerTap implements AutoCloseable {
    public static final Plugin PLUGIN = Tap.PLUGIN;

    /** A class of SQLSTATEs. */
    private static final String CONNECTION_EXCEPTION = "08";

    private final JsonValue config;
    private final Run run;
    private final Tap tap;
    private final List<Source> opened = new CopyOnWriteArrayList<>();

    /** @param config as {@link Plugin#config} reads it */
    public SingerTap(JsonValue config, Consumer<Event> listener) {
        this.config = config;
        this.run = new Run(Budget.defaults(), listener);
        this.tap = new Tap(config, this::connect, run);
    }

    public void discover(OutputStream out) {
        tap.discover(out);
    }

    /** @param catalog null for every table */
    public void sync(@Nullable JsonValue catalog, @Nullable JsonValue state, OutputStream out) {
        tap.sync(catalog, state, out);
    }

    /** Each stream's schema and, unless that is all that is wanted, one record. */
    public void test(@Nullable JsonValue catalog, boolean schemaOnly, OutputStream out) {
        tap.test(catalog, schemaOnly, out);
    }

    /** From any thread. */
    public void cancel() {
        run.cancel();
        close();
    }

    @Override
    public void close() {
        opened.forEach(Source::close);
    }

    /** tap-postgres and tap-mysql have the same keys, so where nothing else tells which is meant, the server does. */
    private Source connect() {
        Optional<String> scheme = scheme();
        Source source = open(scheme.orElse("postgresql"));
        boolean told = scheme.isPresent()
                || config.text("url").or(() -> config.text("sqlalchemy_url")).isPresent();
        if (told || speaksItsProtocol(source)) {
            return source;
        }
        Source mySql = open("mysql");
        return speaksItsProtocol(mySql) ? mySql : source;
    }

    /** A refused login counts, as only a server of that kind can refuse it. */
    private static boolean speaksItsProtocol(Source source) {
        try {
            source.origin();
            return true;
        } catch (Failure e) {
            return !Errors.sqlState(e).startsWith(CONNECTION_EXCEPTION);
        }
    }

    private Optional<String> scheme() {
        Optional<String> engine = config.text("engine").map(name -> name.toLowerCase(Locale.ROOT));
        if (engine.isPresent() && !engine.get().matches("postgres(ql)?|mysql|mariadb|sqlserver|mssql|firebird")) {
            throw config.require("engine").invalid("must be postgres, mysql, mariadb, sqlserver or firebird.");
        }
        return engine.or(this::schemeOfPort);
    }

    private Optional<String> schemeOfPort() {
        return config.get("port")
                .map(port -> port.number(1, 65_535))
                .flatMap(port -> Stream.of(Protocol.values())
                        .filter(protocol -> protocol.usualPort() == port)
                        .findFirst())
                .map(Protocol::scheme);
    }

    private Source open(String scheme) {
        List<Path> jars = texts("driver").stream().map(Path::of).toList();
        Source source = Sources.open(Connection.endpoint(config, scheme).withJars(jars), texts("session_sqls"));
        opened.add(source);
        return source;
    }

    private List<String> texts(String key) {
        return config.get(key).map(JsonValue::texts).orElse(List.of());
    }
}
