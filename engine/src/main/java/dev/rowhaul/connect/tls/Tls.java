package dev.rowhaul.connect.tls;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rowhaul.connect.Endpoint;
import dev.rowhaul.connect.Errors;
import dev.rowhaul.connect.Protocol;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Secret;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;
import org.postgresql.ssl.NonValidatingFactory;

/**
 * Whom one endpoint trusts and what it shows of itself, from libpq's PEM files. The drivers each read only some of
 * those formats, and would check a certificate against a tunnel's local end.
 */
public final class Tls {
    public static final String SYSTEM_ROOTS = "system";

    private static final char[] NO_PASSWORD = {};
    private static final Pattern CERTIFICATE =
            Pattern.compile("-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----");

    private final String host;
    private final boolean verifies;
    private final @Nullable KeyStore authorities;
    private final KeyManager[] keyManagers;

    /** Reads the files now, so that a bad one is reported as such, and a renewed one is used. */
    public Tls(Endpoint endpoint) {
        Map<String, String> parameters = endpoint.parameters();
        String roots = parameters.getOrDefault(
                "sslrootcert", endpoint.protocol() == Protocol.POSTGRESQL ? "~/.postgresql/root.crt" : SYSTEM_ROOTS);
        this.host = endpoint.host();
        this.verifies = endpoint.sslMode().verifies();
        try {
            String what =
                    parameters.containsKey("sslrootcert") ? "sslrootcert" : "sslrootcert (by default " + roots + ")";
            this.authorities = verifies && !roots.equals(SYSTEM_ROOTS) ? storeOf(certificates(roots, what)) : null;
            this.keyManagers = keyManagers(parameters);
        } catch (GeneralSecurityException | IOException e) {
            throw Failure.of(
                    Failure.Kind.CONFIG, "cannot set up TLS: " + Errors.words(e) + ". Check the PEM files.", e);
        }
    }

    /** The name that the server's certificate must bear under verify-full. */
    String host() {
        return host;
    }

    KeyManager[] keyManagers() {
        return keyManagers.clone();
    }

    TrustManager[] trustManagers() throws GeneralSecurityException {
        if (!verifies) {
            return new TrustManager[] {new NonValidatingFactory.NonValidatingTM()};
        }
        TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
        factory.init(authorities);
        return factory.getTrustManagers();
    }

    private static KeyManager[] keyManagers(Map<String, String> parameters)
            throws GeneralSecurityException, IOException {
        String certificate = parameters.get("sslcert");
        String key = parameters.get("sslkey");
        if (certificate == null || key == null) {
            return new KeyManager[0];
        }
        List<Certificate> chain = certificates(certificate, "sslcert");
        String password = parameters.get("sslpassword");
        PrivateKey own = TlsKeys.read(
                key,
                password == null ? null : new Secret(password),
                chain.get(0).getPublicKey());
        KeyStore store = storeOf(List.of());
        store.setKeyEntry("client", own, NO_PASSWORD, chain.toArray(Certificate[]::new));
        KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        factory.init(store, NO_PASSWORD);
        return factory.getKeyManagers();
    }

    private static List<Certificate> certificates(String textOrPath, String what) {
        String blocks = String.join(
                "\n",
                CERTIFICATE
                        .matcher(Pem.text(textOrPath, what))
                        .results()
                        .map(MatchResult::group)
                        .toList());
        try {
            List<Certificate> found = List.copyOf(CertificateFactory.getInstance("X.509")
                    .generateCertificates(new ByteArrayInputStream(blocks.getBytes(ISO_8859_1))));
            if (!found.isEmpty()) {
                return found;
            }
        } catch (GeneralSecurityException e) {
            // The same advice serves.
        }
        throw Failure.config(what + " holds no sound certificate. Give a PEM file with a BEGIN CERTIFICATE line.");
    }

    /** JKS, because PKCS #12 would spend 10,000 rounds on shielding a key that never leaves memory. */
    private static KeyStore storeOf(List<Certificate> certificates) throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        for (Certificate certificate : certificates) {
            store.setCertificateEntry(Integer.toString(store.size()), certificate);
        }
        return store;
    }
}
