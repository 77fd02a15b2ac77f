package dev.rowhaul.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.testing.Proxy;
import dev.rowhaul.testing.Server;
import dev.rowhaul.testing.TemporalServer;
import dev.rowhaul.testing.TestDatabase;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.GrpcSslContexts;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.netty.shaded.io.netty.handler.ssl.ClientAuth;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.api.workflowservice.v1.WorkflowServiceGrpc;
import io.temporal.failure.ApplicationFailure;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReachingTemporalTest {
    /** Never dialled: each of these runs ends before that. */
    private static final String DATABASE = "postgresql://nobody@127.0.0.1:1/none";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            worker                                                              | --temporal is missing
            sync --temporal-queue=q                                             | --temporal is missing
            sync --temporal=https://me:hunter22@127.0.0.1                       | must be HOST:PORT
            sync --temporal=127.0.0.1:99999                                     | must be HOST:PORT
            sync --temporal=127.0.0.1:1 --temporal-cert=a.pem                   | go together
            sync --temporal=127.0.0.1:1 --temporal-ca=absent.pem                | absent.pem
            sync --temporal=127.0.0.1:1 --temporal-ca=a.pem --no-temporal-tls   | Leave one of them out
            worker --temporal=127.0.0.1:1 --table=t                             | Give --source and --table to `sync`
            """)
    void badOptionsGetOneMessage(String arguments, String message) {
        assertThat(run(arguments.split(" ")).exited(2).hides("hunter22").error())
                .contains(message);
    }

    @Test
    void aServerThatIsNotThereIsReported() throws IOException {
        String address;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            address = "127.0.0.1:" + free.getLocalPort();
        }
        for (String command : List.of("sync", "worker")) {
            assertThat(run(command, "--temporal", address).exited(2).error())
                    .contains("cannot reach Temporal at " + address, "refused");
        }
    }

    @Test
    void whatTheRealServerCannotServeIsReported() {
        String temporal = "--temporal=" + TemporalServer.address();
        assertThat(run("sync", temporal, "--temporal-namespace=absent")
                        .exited(2)
                        .error())
                .contains("absent", "Check --temporal-namespace");
        assertThat(run("sync", temporal, "--temporal-tls").exited(2).error()).contains("cannot reach", "with TLS");
        assertThat(run("sync", temporal, "--range-size=0").exited(2).error()).contains("at least 1MB");
    }

    @Test
    void aQueueWithNoWorkerIsReportedAndLeftEmpty() throws IOException {
        try (TestDatabase source = Server.POSTGRES.newDatabase();
                TestDatabase target = Server.POSTGRES.newDatabase();
                Crew crew = new Crew(
                        folder,
                        "{target: '%s', sources: {shop: {url: '%s'}}}"
                                .formatted(target.ownerUrl(), source.readerUrl()))) {
            source.execute("CREATE TABLE t (id int PRIMARY KEY)");

            assertThat(crew.sync().await().exited(5).error()).contains("no worker answers on the task queue t_");
            assertThat(crew.history("Terminated")).noneMatch(HistoryEvent::hasActivityTaskScheduledEventAttributes);
            assertThat(target.value("SELECT count(*) FROM _rowhaul.submissions"))
                    .isEqualTo("0");
        }
    }

    @Test
    void aWorkerSaysWhenTemporalGoesAwayAndComesBack() {
        try (TestDatabase target = Server.POSTGRES.newDatabase();
                Proxy proxy = Proxy.to("grpc://" + TemporalServer.address());
                Program.Running worker = Program.in(folder)
                        .with("TEMPORAL_API_KEY", "")
                        .start(
                                "worker",
                                DATABASE,
                                target.ownerUrl(),
                                "--temporal=" + URI.create(proxy.url()).getAuthority())) {
            Crew.awaitLine(worker, "waiting for work");
            proxy.goAway();
            Crew.awaitLine(worker, "cannot reach Temporal");
            proxy.resume();
            Crew.awaitLine(worker, "Temporal answers again");
        }
    }

    @Test
    void aStepThatTenAttemptsLeaveUnfinishedFailsItsTable() throws Exception {
        AtomicInteger attempts = new AtomicInteger();
        try (TestDatabase source = Server.POSTGRES.newDatabase();
                TestDatabase target = Server.POSTGRES.newDatabase();
                Crew crew = new Crew(
                        folder,
                        "{target: '%s', sources: {shop: {url: '%s'}}}"
                                .formatted(target.ownerUrl(), source.readerUrl()));
                AutoCloseable worker = crew.standIn((step, jobs) -> {
                    attempts.incrementAndGet();
                    throw ApplicationFailure.newFailureWithCauseAndDelay("lost", "Lost", null, Duration.ofMillis(1));
                })) {
            source.execute("CREATE TABLE t (id int PRIMARY KEY)");

            assertThat(crew.sync().await().exited(5).error())
                    .contains("public.t", "every worker that took it was lost");
            assertThat(attempts).hasValue(10);
            assertThat(target.rows("SELECT table_name, status FROM _rowhaul.runs"))
                    .containsExactly("public.t|blocked");
        }
    }

    /** The development server has no TLS, so a front that demands a certificate notes the key and refuses it. */
    @Test
    void theApiKeyTravelsOnlyToAServerThatIsTrusted() throws Exception {
        File server = selfSigned("server");
        File client = selfSigned("client");
        Set<String> keys = ConcurrentHashMap.newKeySet();
        io.grpc.Server front = NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .sslContext(GrpcSslContexts.forServer(
                                server, folder.resolve("server.key").toFile())
                        .trustManager(client)
                        .clientAuth(ClientAuth.REQUIRE)
                        .build())
                .addService(new WorkflowServiceGrpc.WorkflowServiceImplBase() {})
                .intercept(new ServerInterceptor() {
                    @Override
                    public <Q, A> ServerCall.Listener<Q> interceptCall(
                            ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
                        String key = headers.get(Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER));
                        keys.add(key);
                        call.close(Status.UNAUTHENTICATED.withDescription("unknown key " + key), new Metadata());
                        return new ServerCall.Listener<>() {};
                    }
                })
                .build()
                .start();
        try {
            Program program = Program.in(folder).with("TEMPORAL_API_KEY", "tmprl-0123456789");
            String temporal = "--temporal=127.0.0.1:" + front.getPort();

            assertThat(program.run("sync", DATABASE, DATABASE, temporal)
                            .exited(2)
                            .error())
                    .contains("cannot reach", "with TLS", "certification path");
            assertThat(keys).isEmpty();

            Program.Outcome trusted = program.run(
                    "sync",
                    DATABASE,
                    DATABASE,
                    temporal,
                    "--debug",
                    "--temporal-ca=server.pem",
                    "--temporal-cert=client.pem",
                    "--temporal-key=client.key");
            assertThat(trusted.exited(2).hides("tmprl-0123456789").error()).contains("refuses this client");
            assertThat(keys).containsExactly("Bearer tmprl-0123456789");
        } finally {
            front.shutdownNow();
        }
    }

    @Test
    void withoutItsJarsOnlyTemporalIsMissing() {
        String rest = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> !entry.matches(".*/io/(temporal|grpc)/.*")
                        && !Files.exists(Path.of(entry, "META-INF/services/dev.rowhaul.spread.Hub$Provider")))
                .collect(Collectors.joining(File.pathSeparator));
        Program program = new Program(
                folder,
                List.of(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        rest,
                        Main.class.getName()));
        try (TestDatabase source = Server.POSTGRES.newDatabase();
                TestDatabase target = Server.POSTGRES.newDatabase()) {
            source.execute("CREATE TABLE t AS SELECT 7 AS id");

            program.run("sync", source.readerUrl(), target.ownerUrl()).exited(0);
            assertThat(target.rows("TABLE t")).containsExactly("7");
            assertThat(program.run("sync", DATABASE, DATABASE, "--temporal=127.0.0.1:1")
                            .exited(2)
                            .error())
                    .contains("lacks its Temporal module");
        }
    }

    private File selfSigned(String name) throws IOException, InterruptedException {
        String openssl =
                "openssl req -x509 -days 1 -nodes -newkey rsa:2048 -subj /CN=NAME -addext subjectAltName=IP:127.0.0.1 -keyout NAME.key -out NAME.pem";
        Process process = new ProcessBuilder(openssl.replace("NAME", name).split(" "))
                .directory(folder.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        assertThat(process.waitFor()).isZero();
        return folder.resolve(name + ".pem").toFile();
    }

    private static Program.Outcome run(String... arguments) {
        return Program.inThisJvm(Stream.concat(Stream.of(arguments), Stream.of(DATABASE, DATABASE))
                .toArray(String[]::new));
    }
}
