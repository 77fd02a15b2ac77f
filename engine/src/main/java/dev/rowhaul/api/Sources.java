package dev.rowhaul.api;

import dev.rowhaul.connect.Endpoint;
import dev.rowhaul.connect.Protocol;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Run;
import dev.rowhaul.source.Source;
import dev.rowhaul.source.SourceProvider;
import dev.rowhaul.source.Throttle;
import dev.rowhaul.source.jdbc.JdbcSource;
import dev.rowhaul.table.Setting;
import dev.rowhaul.table.TableSettings;
import dev.rowhaul.transfer.Feed;
import dev.rowhaul.transfer.TableRules;
import java.util.Comparator;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;

/** The registry: which source package reads which kind of URL. */
final class Sources {
    private Sources() {}

    static List<SourceConfig> selected(Config config, Selection selection) {
        List<String> known = config.sources().stream().map(SourceConfig::name).toList();
        if (known.stream().distinct().count() < known.size()) {
            throw Failure.config("two sources have the same name. Give each its own.");
        }
        for (String name : selection.sources()) {
            if (!known.contains(name)) {
                throw Failure.config(
                        "there is no source called " + name + ". There is " + String.join(", ", known) + ".");
            }
        }
        return config.sources().stream()
                .filter(source ->
                        selection.sources().isEmpty() || selection.sources().contains(source.name()))
                .toList();
    }

    /** It connects on first use. */
    static Feed feed(SourceConfig config, Run run) {
        Source source = open(endpoint(config), config.sessionSql());
        TableSettings defaults = config.movedFrom() == null
                ? config.defaults()
                : config.defaults().with(Setting.MOVED_FROM, config.movedFrom());
        Throttle throttle = config.maxRowsPerSecond() == 0 ? null : new Throttle(config.maxRowsPerSecond(), run);
        return new Feed(
                config.name(),
                source,
                config.schema(),
                config.maxConnections(),
                throttle,
                new TableRules(defaults, config.tables()));
    }

    static Endpoint endpoint(SourceConfig config) {
        Endpoint endpoint = Endpoint.parse(config.url(), config.password())
                .withJars(config.driver())
                .through(config.ssh());
        if (config.charset() == null) {
            return endpoint;
        }
        if (endpoint.protocol() != Protocol.FIREBIRD) {
            throw Failure.config("`charset` is only for Firebird. Remove it from the source " + config.name() + ".");
        }
        return endpoint.with("charset", config.charset());
    }

    /** A provider from outside wins over a built-in one, and plain JDBC reads what none of them takes. */
    static Source open(Endpoint endpoint, List<String> sessionSql) {
        try {
            return ServiceLoader.load(SourceProvider.class, endpoint.classLoader()).stream()
                    .map(ServiceLoader.Provider::get)
                    .filter(provider -> provider.scheme().equals(endpoint.scheme()))
                    .min(Comparator.comparing(
                            provider -> provider.getClass().getName().startsWith(Source.class.getPackageName() + ".")))
                    .map(provider -> provider.open(endpoint, sessionSql))
                    .orElseGet(() -> new JdbcSource(endpoint, sessionSql));
        } catch (ServiceConfigurationError | LinkageError e) {
            throw Failure.config("cannot load a jar's source (" + e
                    + "). Build that jar against this version of rowhaul, and list all that it needs under `driver`.");
        }
    }
}
