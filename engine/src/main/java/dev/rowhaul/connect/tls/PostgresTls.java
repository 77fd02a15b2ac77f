package dev.rowhaul.connect.tls;

import dev.rowhaul.connect.Dialling;
import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import javax.net.ssl.HostnameVerifier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSession;
import org.postgresql.ssl.PGjdbcHostnameVerifier;
import org.postgresql.ssl.WrappedFactory;

/** Hands {@link Tls} to pgjdbc. Public only because the driver creates it by name. */
public final class PostgresTls extends WrappedFactory {
    /** libpq's rules, on the name that the socket was made for rather than the one that was dialled. */
    public static final class Verifier implements HostnameVerifier {
        @Override
        public boolean verify(String dialled, SSLSession session) {
            return PGjdbcHostnameVerifier.INSTANCE.verify(session.getPeerHost(), session);
        }
    }

    private final Tls tls = Dialling.tls();

    public PostgresTls() throws GeneralSecurityException {
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(tls.keyManagers(), tls.trustManagers(), null);
        factory = context.getSocketFactory();
    }

    @Override
    public Socket createSocket(Socket socket, String dialled, int port, boolean autoClose) throws IOException {
        return super.createSocket(socket, tls.host(), port, autoClose);
    }
}
