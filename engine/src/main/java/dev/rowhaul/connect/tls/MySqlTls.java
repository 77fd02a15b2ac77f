package dev.rowhaul.connect.tls;

import dev.rowhaul.connect.Dialling;
import dev.rowhaul.connect.Wire;
import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.sql.SQLException;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.HostAddress;
import org.mariadb.jdbc.export.ExceptionFactory;
import org.mariadb.jdbc.plugin.TlsSocketPlugin;

/** Hands {@link Tls} to MariaDB Connector/J. Public only because the driver finds it as a service. */
public final class MySqlTls implements TlsSocketPlugin {
    public static final String TYPE = "rowhaul";

    @Override
    public String type() {
        return TYPE;
    }

    @Override
    public TrustManager[] getTrustManager(Configuration settings, ExceptionFactory errors, HostAddress address)
            throws SQLException {
        try {
            return Dialling.tls().trustManagers();
        } catch (GeneralSecurityException e) {
            throw errors.create("cannot load the trusted certificates", "08000", e);
        }
    }

    @Override
    public KeyManager[] getKeyManager(Configuration settings, ExceptionFactory errors) {
        return Dialling.tls().keyManagers();
    }

    @Override
    public SSLSocket createSocket(Socket socket, SSLSocketFactory factory, String dialled) throws IOException {
        SSLSocket secured = TlsSocketPlugin.super.createSocket(
                socket, factory, Dialling.tls().host());
        if (socket instanceof Wire wire) {
            wire.wrapIn(secured);
        }
        return secured;
    }
}
