package dev.rowhaul.cli;

import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Secret;
import dev.rowhaul.spread.Hub;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How {@code sync} and {@code worker} reach Temporal. */
final class TemporalFlags {
    @Option(
            names = "--temporal",
            paramLabel = "ADDRESS",
            description = "The HOST:PORT of the Temporal server that hands work to `rowhaul worker` processes. An API"
                    + " key is read from TEMPORAL_API_KEY.")
    @Nullable
    String address;

    @Option(
            names = "--temporal-namespace",
            paramLabel = "NAME",
            converter = Converters.Name.class,
            description = "Default: TEMPORAL_NAMESPACE, or else default.")
    @Nullable
    String namespace;

    @Option(
            names = "--temporal-queue",
            paramLabel = "NAME",
            converter = Converters.Name.class,
            description = "The task queue. Default: rowhaul.")
    @Nullable
    String queue;

    @Option(
            names = "--temporal-tls",
            negatable = true,
            description = "Use TLS. Default: with an API key or a PEM file.")
    @Nullable
    Boolean tls;

    @Option(names = "--temporal-ca", paramLabel = "PEM", description = "Whom to trust. Default: the JVM's authorities.")
    @Nullable
    Path authorities;

    @Option(names = "--temporal-cert", paramLabel = "PEM", description = "A client certificate.")
    @Nullable
    Path certificate;

    @Option(names = "--temporal-key", paramLabel = "PEM", description = "That certificate's key.")
    @Nullable
    Path key;

    /** Whether any of the options is. */
    boolean isGiven() {
        return Stream.of(address, namespace, queue, tls, authorities, certificate, key)
                .anyMatch(Objects::nonNull);
    }

    Hub connect() {
        boolean hasPem = authorities != null || certificate != null;
        if (address == null) {
            throw Failure.config("--temporal is missing. Give the Temporal server's address, such as localhost:7233.");
        } else if ((certificate == null) != (key == null)) {
            throw Failure.config("--temporal-cert and --temporal-key go together. Give both.");
        } else if (hasPem && Boolean.FALSE.equals(tls)) {
            throw Failure.config("a PEM file is of no use with --no-temporal-tls. Leave one of them out.");
        }
        String apiKey = variable("TEMPORAL_API_KEY", "");
        return Hub.connect(new Hub.Options(
                address,
                namespace != null ? namespace : variable("TEMPORAL_NAMESPACE", "default"),
                queue != null ? queue : "rowhaul",
                tls != null ? tls : hasPem || !apiKey.isEmpty(),
                authorities,
                certificate,
                key,
                apiKey.isEmpty() ? null : new Secret(apiKey)));
    }

    private static String variable(String name, String otherwise) {
        String value = System.getenv().getOrDefault(name, "").strip();
        return value.isEmpty() ? otherwise : value;
    }
}
