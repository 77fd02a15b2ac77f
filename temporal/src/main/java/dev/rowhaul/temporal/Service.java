package dev.rowhaul.temporal;

import com.google.common.base.Throwables;
import com.google.common.net.HostAndPort;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Secret;
import dev.rowhaul.spread.Hub;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.shaded.io.grpc.netty.GrpcSslContexts;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.netty.channel.EventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.MultiThreadIoEventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.nio.NioIoHandler;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioSocketChannel;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContext;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContextBuilder;
import io.grpc.netty.shaded.io.netty.util.concurrent.DefaultThreadFactory;
import io.temporal.api.enums.v1.TaskQueueType;
import io.temporal.api.taskqueue.v1.TaskQueue;
import io.temporal.api.workflowservice.v1.DescribeNamespaceRequest;
import io.temporal.api.workflowservice.v1.DescribeTaskQueueRequest;
import io.temporal.api.workflowservice.v1.WorkflowServiceGrpc.WorkflowServiceBlockingStub;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.serviceclient.WorkflowServiceStubs;
import io.temporal.serviceclient.WorkflowServiceStubsOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.net.ssl.SSLException;

/** The connection to one namespace and task queue, whose errors arrive as {@link Failure}s. */
final class Service implements AutoCloseable {
    private static final int USUAL_PORT = 7233;
    private static final Duration ANSWER = Duration.ofSeconds(15);

    private final Hub.Options options;
    private final HostAndPort address;
    private final WorkflowServiceStubs stubs;
    private final WorkflowClient client;

    /** gRPC's shared threads outlive their channel, and the JVM would wait 0.3 s for them on its way out. */
    private final EventLoopGroup network =
            new MultiThreadIoEventLoopGroup(1, new DefaultThreadFactory("temporal", true), NioIoHandler.newFactory());

    Service(Hub.Options options) {
        this.options = options;
        this.address = parse(options.address());
        WorkflowServiceStubsOptions.Builder connection = WorkflowServiceStubsOptions.newBuilder()
                .setTarget("dns:///" + address)
                .setChannelInitializer(channel ->
                        ((NettyChannelBuilder) channel).eventLoopGroup(network).channelType(NioSocketChannel.class))
                .setEnableHttps(options.tls());
        if (options.tls()) {
            connection.setSslContext(tls(options));
        }
        Secret apiKey = options.apiKey();
        if (apiKey != null) {
            if (!apiKey.value().matches("[!-~]+")) {
                throw Failure.config("TEMPORAL_API_KEY holds a space or a character that no key has. Check it.");
            }
            connection.addApiKey(apiKey::value);
        }
        this.stubs = WorkflowServiceStubs.newServiceStubs(connection.build());
        try {
            ask(stub -> stub.describeNamespace(DescribeNamespaceRequest.newBuilder()
                    .setNamespace(namespace())
                    .build()));
        } catch (Failure e) {
            close();
            throw e;
        }
        this.client = WorkflowClient.newInstance(
                stubs,
                WorkflowClientOptions.newBuilder().setNamespace(namespace()).build());
    }

    WorkflowClient client() {
        return client;
    }

    String namespace() {
        return options.namespace();
    }

    String queue() {
        return options.queue();
    }

    /** The server remembers a worker for some minutes after its last poll. */
    boolean remembersWorker() {
        DescribeTaskQueueRequest request = DescribeTaskQueueRequest.newBuilder()
                .setNamespace(namespace())
                .setTaskQueue(TaskQueue.newBuilder().setName(queue()))
                .setTaskQueueType(TaskQueueType.TASK_QUEUE_TYPE_WORKFLOW)
                .build();
        return ask(stub -> stub.describeTaskQueue(request)).getPollersCount() > 0;
    }

    /** One call, without the SDK's minute of retries. */
    <T> T ask(Function<WorkflowServiceBlockingStub, T> call) {
        return explaining(() -> call.apply(within(ANSWER)));
    }

    WorkflowServiceBlockingStub within(Duration deadline) {
        return stubs.blockingStub().withDeadlineAfter(deadline.toMillis(), TimeUnit.MILLISECONDS);
    }

    <T> T explaining(Supplier<T> call) {
        try {
            return call.get();
        } catch (RuntimeException e) {
            throw explain(e);
        }
    }

    Failure explain(Throwable thrown) {
        if (Throwables.getCausalChain(thrown).stream().noneMatch(StatusRuntimeException.class::isInstance)) {
            return Failure.from(thrown);
        }
        Status status = Status.fromThrowable(thrown);
        String words = Objects.requireNonNullElse(
                Throwables.getRootCause(thrown).getMessage(), status.getCode().name());
        String where = "Temporal at " + address;
        String message = switch (status.getCode()) {
            case UNAUTHENTICATED, PERMISSION_DENIED ->
                where + " refuses this client (" + words
                        + "). Check TEMPORAL_API_KEY, the client certificate and the namespace.";
            case NOT_FOUND -> where + " says: " + status.getDescription() + " Check --temporal-namespace.";
            case INVALID_ARGUMENT, RESOURCE_EXHAUSTED, FAILED_PRECONDITION ->
                where + " refuses the request (" + words + "). Check the namespace, the queue and the server's limits.";
            default ->
                "cannot reach " + where + (options.tls() ? " with" : " without") + " TLS ("
                        + words.lines().findFirst().orElse("").replaceFirst(": \\p{XDigit}{16,}$", "")
                        + "). Check the address, that the server runs, and the TLS options.";
        };
        return Failure.of(Failure.Kind.CONFIG, message, thrown);
    }

    @Override
    public void close() {
        stubs.shutdownNow();
        stubs.awaitTermination(1, TimeUnit.SECONDS);
        network.shutdownGracefully(0, 0, TimeUnit.SECONDS).awaitUninterruptibly(1, TimeUnit.SECONDS);
    }

    @Override
    public String toString() {
        return "the task queue " + queue() + " of the namespace " + namespace() + " at " + address;
    }

    /** The text is not quoted back, as a URL given by mistake may hold a password. */
    private static HostAndPort parse(String text) {
        try {
            if (text.matches("([\\w.-]+|\\[[\\p{XDigit}:.]+])(:\\d+)?")) {
                return HostAndPort.fromString(text).withDefaultPort(USUAL_PORT);
            }
        } catch (IllegalArgumentException e) {
            // The same advice serves.
        }
        throw Failure.config("--temporal must be HOST:PORT, such as localhost:7233, with no scheme.");
    }

    private static SslContext tls(Hub.Options options) {
        Path authorities = options.authorities();
        Path certificate = options.certificate();
        Path key = options.key();
        SslContextBuilder builder = GrpcSslContexts.forClient();
        try {
            if (authorities != null) {
                builder.trustManager(authorities.toFile());
            }
            if (certificate != null && key != null) {
                builder.keyManager(certificate.toFile(), key.toFile());
            }
            return builder.build();
        } catch (SSLException | IllegalArgumentException e) {
            throw Failure.of(
                    Failure.Kind.CONFIG,
                    "cannot set up TLS for Temporal (" + e.getMessage()
                            + "). Give readable PEM files, with the key unencrypted as `openssl pkcs8 -topk8 -nocrypt` writes it.",
                    e);
        }
    }
}
