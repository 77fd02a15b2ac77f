package dev.rowhaul.connect.tls;

import dev.rowhaul.connect.Dialling;
import dev.rowhaul.connect.Endpoint;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Home;
import java.lang.reflect.Proxy;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Map;
import java.util.Properties;
import javax.net.ssl.SSLSession;
import javax.net.ssl.X509TrustManager;
import org.postgresql.ssl.PGjdbcHostnameVerifier;

/**
 * Hands {@link Tls} to mssql-jdbc, which by itself reads no CA from a PEM file and always checks the name. Public only
 * because the driver creates it by name.
 */
public final class SqlServerTls implements X509TrustManager {
    private final X509TrustManager authorities;
    private final String host;
    private final boolean checksName;

    public SqlServerTls(String sslMode) throws GeneralSecurityException {
        this.authorities = (X509TrustManager) Dialling.tls().trustManagers()[0];
        this.host = Dialling.tls().host();
        this.checksName = SslMode.of(sslMode) == SslMode.VERIFY_FULL;
    }

    public static void configure(Endpoint endpoint, Properties properties) {
        SslMode mode = endpoint.sslMode();
        Map<String, String> parameters = endpoint.parameters();
        // Even with encrypt=false, the server encrypts the login, and everything if it is set to insist.
        properties.put("encrypt", String.valueOf(mode != SslMode.DISABLE && mode != SslMode.ALLOW));
        properties.put("trustServerCertificate", String.valueOf(!mode.verifies()));
        // Where it will do, the driver's own check stays, because it follows the redirects of Azure's gateways.
        boolean driverChecks = mode == SslMode.VERIFY_FULL
                && parameters.getOrDefault("sslrootcert", Tls.SYSTEM_ROOTS).equals(Tls.SYSTEM_ROOTS)
                && endpoint.host().equals(Dialling.tls().host());
        if (mode.verifies() && !driverChecks) {
            properties.put("trustManagerClass", SqlServerTls.class.getName());
            properties.put("trustManagerConstructorArg", mode.word());
        }
        String certificate = parameters.get("sslcert");
        String key = parameters.get("sslkey");
        if (certificate != null && key != null) {
            if (Pem.isText(certificate)
                    || Pem.isText(key)
                    || !Pem.key(key, "sslkey").label().equals(Pem.PKCS8)) {
                throw Failure.config("SQL Server's driver takes sslcert and sslkey only as files, with an RSA key in"
                        + " PKCS #8. Give their paths, and convert the key with `openssl pkcs8 -topk8 -nocrypt`.");
            }
            properties.put("clientCertificate", Home.expand(certificate).toString());
            properties.put("clientKey", Home.expand(key).toString());
        }
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        authorities.checkServerTrusted(chain, authType);
        // pgjdbc has libpq's rules for names. Of a session, it asks only for the certificates.
        SSLSession peer = (SSLSession)
                Proxy.newProxyInstance(null, new Class<?>[] {SSLSession.class}, (self, method, arguments) -> chain);
        if (checksName && !PGjdbcHostnameVerifier.INSTANCE.verify(host, peer)) {
            throw new CertificateException("not for the name " + host);
        }
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        authorities.checkClientTrusted(chain, authType);
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
        return authorities.getAcceptedIssuers();
    }
}
