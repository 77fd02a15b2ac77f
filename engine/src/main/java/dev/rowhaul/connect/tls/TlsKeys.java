package dev.rowhaul.connect.tls;

import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Secret;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads the key of a client certificate. The JDK knows only PKCS #8, so OpenSSL's older forms are wrapped in that. */
final class TlsKeys {
    private static final byte SEQUENCE = 0x30;
    private static final byte OCTET_STRING = 0x04;
    private static final byte[] VERSION_0 = {0x02, 0x01, 0x00};

    private TlsKeys() {}

    static PrivateKey read(String textOrPath, @Nullable Secret password, PublicKey certified) {
        Pem pem = Pem.key(textOrPath, "sslkey");
        if (pem.cipher() != null) {
            throw Failure.config(
                    "sslkey is encrypted in OpenSSL's old format. Convert it with `openssl pkcs8 -topk8`.");
        }
        if (pem.isEncryptedPkcs8()) {
            pem = decrypt(pem, password);
        }
        try {
            byte[] pkcs8 = pem.label().equals(Pem.PKCS8)
                    ? pem.bytes()
                    : der(SEQUENCE, VERSION_0, algorithmOf(certified), der(OCTET_STRING, pem.bytes()));
            PrivateKey key =
                    KeyFactory.getInstance(certified.getAlgorithm()).generatePrivate(new PKCS8EncodedKeySpec(pkcs8));
            if (arePair(key, certified)) {
                return key;
            }
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            // The same advice serves.
        }
        throw Failure.config(
                "sslkey is not the key of the certificate in sslcert. Give the PEM key that belongs to it.");
    }

    private static Pem decrypt(Pem pem, @Nullable Secret password) {
        if (password == null) {
            throw Failure.config("sslkey is encrypted, and there is no sslpassword. Add it.");
        }
        try {
            return pem.decryptPkcs8(password);
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw Failure.config("sslpassword does not open sslkey. Check it, and that the key is encrypted with AES.");
        }
    }

    private static boolean arePair(PrivateKey key, PublicKey certified) throws GeneralSecurityException {
        Signature signature = Signature.getInstance(
                switch (key.getAlgorithm()) {
                    case "RSA" -> "SHA256withRSA";
                    case "EC" -> "SHA256withECDSA";
                    default -> key.getAlgorithm();
                });
        signature.initSign(key);
        signature.update(SEQUENCE);
        byte[] signed = signature.sign();
        signature.initVerify(certified);
        signature.update(SEQUENCE);
        return signature.verify(signed);
    }

    /** The first field of an encoded public key. It names the algorithm and any curve, in under 128 bytes. */
    private static byte[] algorithmOf(PublicKey key) {
        byte[] encoded = key.getEncoded();
        int start = 2 + (encoded[1] < 0 ? encoded[1] & 0x7f : 0);
        return Arrays.copyOfRange(encoded, start, start + 2 + encoded[start + 1]);
    }

    private static byte[] der(byte tag, byte[]... parts) {
        int length = Arrays.stream(parts).mapToInt(part -> part.length).sum();
        ByteBuffer out = ByteBuffer.allocate(4 + length).put(tag);
        if (length > 0xff) {
            out.put((byte) 0x82).put((byte) (length >> 8));
        } else if (length > 0x7f) {
            out.put((byte) 0x81);
        }
        out.put((byte) length);
        Arrays.stream(parts).forEach(out::put);
        return Arrays.copyOf(out.array(), out.position());
    }
}
