package dev.rowhaul.connect;

import dev.rowhaul.connect.embedded.EmbeddedPostgres;
import dev.rowhaul.connect.embedded.PostgresBinaries;
import dev.rowhaul.connect.ssh.Ssh;
import dev.rowhaul.run.Failure;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/** Connects for the tests, in their JVM or as a process of its own. */
public final class Client {
    private Client() {}

    public static Connector to(String url) {
        return to(EndpointParser.parse(url, null, Map.of("PGPASSFILE", "/dev/null")));
    }

    static Connector to(String url, Ssh ssh) {
        return to(EndpointParser.parse(url, null, Map.of("PGPASSFILE", "/dev/null"))
                .through(ssh));
    }

    public static Connector to(Endpoint endpoint) {
        return new Connector(endpoint, Failure.Kind.SOURCE, Map.of(), session -> {});
    }

    /** The first column of the first row. */
    public static String ask(Connector connector, String sql) {
        try (connector;
                Session session = connector.session()) {
            return session.strings(sql).get(0);
        }
    }

    public static Process spawn(String action, String argument) throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        ProcessBuilder builder =
                new ProcessBuilder(java, "-XX:TieredStopAtLevel=1", Client.class.getName(), action, argument);
        builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        builder.environment().remove("JAVA_TOOL_OPTIONS");
        return builder.redirectErrorStream(true).start();
    }

    public static void main(String[] arguments) throws IOException {
        switch (arguments[0]) {
            case "fail" -> {
                try {
                    ask(to(arguments[1]), "SELECT nonsense");
                } catch (Failure e) {
                    System.out.print("failed");
                }
            }
            case "unpack" -> System.out.print(PostgresBinaries.unpackedIn(Path.of(arguments[1])));
            case "embed" -> {
                try (EmbeddedPostgres postgres = EmbeddedPostgres.start(Path.of(arguments[1]))) {
                    System.out.println(postgres.endpoint().port());
                    System.in.readAllBytes();
                }
            }
            default -> throw new IllegalArgumentException(arguments[0]);
        }
    }
}
