package dev.rowhaul.connect;

import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Secrets;
import java.io.IOException;
import java.security.cert.CertificateException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Turns drivers' exceptions into failures that name the cause and the next step, on one line. */
public final class Errors {
    private Errors() {}

    /** The SQLSTATE behind a failure; empty if no server raised it. */
    public static String sqlState(Failure failure) {
        return failure.getCause() instanceof SQLException error && error.getSQLState() != null
                ? error.getSQLState()
                : "";
    }

    /** What the server said of a statement, without the address and advice that its failure adds. */
    public static String words(Failure failure) {
        return failure.getCause() instanceof SQLException error ? words(error) : failure.getMessage();
    }

    /** The fields of PostgreSQL's own error behind a failure. */
    public static Optional<ServerErrorMessage> details(Failure failure) {
        return failure.getCause() instanceof PSQLException error
                ? Optional.ofNullable(error.getServerErrorMessage())
                : Optional.empty();
    }

    /** Where in a statement PostgreSQL found the fault, in characters from 1; 0 if it does not say. */
    public static int position(Failure failure) {
        return details(failure).map(ServerErrorMessage::getPosition).orElse(0);
    }

    static boolean isConnectionLost(SQLException error) {
        Fault fault = Fault.of(error);
        return fault == Fault.LOST || fault == Fault.SILENT || fault == Fault.NOT_READY;
    }

    /** @param reachedBefore whether this server has answered earlier, so that its absence is no typing mistake */
    static Failure ofConnecting(Failure.Kind side, Endpoint endpoint, SQLException error, boolean reachedBefore) {
        Fault fault = Fault.of(error);
        boolean absent = fault == Fault.UNKNOWN_HOST || fault == Fault.REFUSED || fault == Fault.SILENT;
        boolean otherProtocol = fault == Fault.LOST && !causedBy(error, IOException.class);
        // Under TLS 1.3 a server turns a certificate down after the handshake, and its alert may be lost.
        boolean maybeCertificate = fault == Fault.LOST && endpoint.parameters().containsKey("sslcert");
        boolean passing = (absent || otherProtocol || maybeCertificate) ? reachedBefore : passes(fault);
        String cause = whyNotConnected(fault, endpoint, error);
        return failure(side, "cannot connect to " + endpoint.location() + ": " + cause, error, passing);
    }

    /** Quotes neither the host nor the driver's words, which repeat it. */
    static Failure ofDoubtfulHost(Failure.Kind side) {
        return Failure.of(
                side,
                "cannot reach the host of a URL that has an @ after its host. Check the host and port; "
                        + Url.HOW_TO_ENCODE + ".",
                null);
    }

    static Failure ofSilence(Failure.Kind side, Endpoint endpoint, Duration silence, SQLException error) {
        return Failure.passing(
                side,
                "the connection to " + endpoint.location() + " was silent for " + silence.toSeconds()
                        + " s, with no sign that the server was at work. Check the network and any proxy, then run again.",
                error);
    }

    /** Whether connecting failed before any database server answered. */
    static boolean isUnreachable(Failure failure) {
        return failure.getCause() instanceof SQLException error
                ? Fault.of(error).isUnreachable()
                : failure.retryable();
    }

    static Failure ofStatement(Failure.Kind side, Endpoint endpoint, SQLException error) {
        if (isConnectionLost(error)) {
            String words = causedBy(error, IOException.class) ? "" : " (" + words(error) + ")";
            return failure(
                    side,
                    "lost the connection to " + endpoint.location() + words
                            + ". Check the server and the network, then run again.",
                    error,
                    true);
        }
        Fault fault = Fault.of(error);
        return failure(side, endpoint.location() + ": " + withFix(fault, endpoint, error), error, passes(fault));
    }

    public static boolean causedBy(Throwable error, Class<? extends Throwable> type) {
        return cause(error, type).isPresent();
    }

    public static <T extends Throwable> Optional<T> cause(Throwable error, Class<T> type) {
        return causes(error).filter(type::isInstance).map(type::cast).findFirst();
    }

    private static String whyNotConnected(Fault fault, Endpoint endpoint, SQLException error) {
        return switch (fault) {
            case UNKNOWN_HOST -> "no host of that name is known. Check its spelling and DNS.";
            case REFUSED -> "the connection was refused. Check the host and port, and that the server is running.";
            case SILENT ->
                "no answer within " + endpoint.connectSeconds() + " s. Check the host, the port, the URL's scheme and"
                        + " any firewall, or raise connect_timeout.";
            case NO_TLS ->
                "the server does not offer TLS, which sslmode="
                        + endpoint.sslMode().word() + " demands. Turn TLS on at the server, or set sslmode=prefer.";
            case CERTIFICATE -> whyNotTrusted(endpoint, error);
            case HANDSHAKE ->
                "the server turned the TLS handshake down (" + words(rootCause(error))
                        + "). Check that it trusts the CA of sslcert, and that it offers TLS 1.2 or later.";
            case LOST ->
                "the server ended the login (" + words(rootCause(error))
                        + "). Check that the port and the URL's scheme are this server's"
                        + (endpoint.parameters().containsKey("sslcert")
                                ? ", and that it trusts the CA of sslcert."
                                : ".");
            case LOGIN -> whyNotLoggedIn(endpoint);
            case UNKNOWN_DATABASE -> "the database does not exist. Check its name in the URL, or create it.";
            case DENIED ->
                words(error) + ". Check the database's name, and that " + endpoint.user() + " is granted access to it.";
            default -> withFix(fault, endpoint, error);
        };
    }

    /** A wrong name is the only fault that has no deeper cause than the certificate itself. */
    private static String whyNotTrusted(Endpoint endpoint, SQLException error) {
        Throwable root = rootCause(error);
        return "the server's certificate cannot be verified"
                + (root instanceof SQLException || root.getClass() == CertificateException.class
                        ? ": it is not for the name " + endpoint.host()
                                + ". Use a name that it lists, or set sslmode=verify-ca."
                        : " (" + words(root) + "). Check that it is current, and set sslrootcert to the file of the CA"
                                + " that signed it.");
    }

    private static String whyNotLoggedIn(Endpoint endpoint) {
        if (endpoint.password() == null) {
            return "the user " + endpoint.user() + " needs a password. Give it in the URL or the password setting"
                    + (endpoint.protocol() == Protocol.POSTGRESQL ? ", PGPASSWORD or ~/.pgpass." : ".");
        }
        return "wrong password for the user " + endpoint.user() + ", or no such user may log in from here"
                + (endpoint.protocol() == Protocol.MYSQL ? " with these TLS settings" : "") + ". Check both; "
                + Url.HOW_TO_ENCODE + ".";
    }

    private static String withFix(Fault fault, Endpoint endpoint, SQLException error) {
        return words(error)
                + switch (fault) {
                    case DENIED -> ". Have an administrator grant that right to " + endpoint.user() + ".";
                    case NOT_ADMITTED ->
                        ". Check the user, sslmode and sslcert, and that the server admits them from here.";
                    case DISK_FULL -> ". The server is out of disk space: free some, then run again.";
                    case TOO_MANY_CONNECTIONS -> ". Lower --jobs, or raise the server's connection limit.";
                    case NOT_READY -> ". Run again once the server is up.";
                    case CONFLICT -> ". Another transaction was in the way: run again.";
                    default -> ".";
                };
    }

    private static boolean passes(Fault fault) {
        return fault == Fault.LOST
                || fault == Fault.TOO_MANY_CONNECTIONS
                || fault == Fault.NOT_READY
                || fault == Fault.CONFLICT;
    }

    public static Failure failure(Failure.Kind side, String message, Exception error, boolean passing) {
        // Redacted before its line breaks go, since a secret may hold some.
        String line = Secrets.redact(message).replaceAll("\\s*\\R\\s*", " ");
        return passing ? Failure.passing(side, line, error) : Failure.of(side, line, error);
    }

    /** What the server said, without the driver's decoration or a final full stop. */
    public static String words(Throwable error) {
        ServerErrorMessage server = error instanceof PSQLException postgres ? postgres.getServerErrorMessage() : null;
        Stream<String> sentences = server == null
                ? Stream.of(Objects.requireNonNullElse(error.getMessage(), "no reason given"))
                : Stream.of(server.getMessage(), server.getDetail(), server.getHint());
        return sentences
                .filter(Objects::nonNull)
                .map(sentence -> sentence.replaceAll(
                        "^\\(conn=-?\\d+\\) |\\.?( ClientConnectionId:\\S+| \\[SQLState:[^]]*])?\\s*$", ""))
                .collect(Collectors.joining(". "));
    }

    public static Throwable rootCause(Throwable error) {
        return causes(error).reduce(error, (outer, inner) -> inner);
    }

    private static Stream<Throwable> causes(Throwable error) {
        return Stream.iterate(error, Objects::nonNull, Throwable::getCause);
    }
}
