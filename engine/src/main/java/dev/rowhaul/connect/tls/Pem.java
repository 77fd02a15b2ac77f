package dev.rowhaul.connect.tls;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Home;
import dev.rowhaul.run.Secret;
import dev.rowhaul.run.Secrets;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.security.GeneralSecurityException;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Cipher;
import javax.crypto.EncryptedPrivateKeyInfo;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.PBEParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * A private key in PEM armour, read through the damage that variables and secret stores do to its line breaks. No
 * failure quotes a setting or keeps a cause, since a key may have been pasted where its path belongs.
 *
 * @param label such as {@code RSA PRIVATE KEY}
 * @param cipher the {@code DEK-Info} of a key that is encrypted in OpenSSL's old way
 */
public record Pem(String label, @Nullable String cipher, String base64) {
    static final String PKCS8 = "PRIVATE KEY";

    private static final int MOST_BYTES = 4 << 20;
    private static final Pattern PBES2 = Pattern.compile("PBEWith(Hmac.+)AndAES_(\\d+)");
    private static final Pattern KEY = Pattern.compile("-----BEGIN ([A-Z ]*PRIVATE KEY)-----\\s*"
            + "(?:Proc-Type: 4,ENCRYPTED\\s*DEK-Info: (\\S+))?([\\w+/=\\s]+)-----END \\1-----");

    public static boolean isText(String setting) {
        return setting.contains("-----BEGIN ");
    }

    /** @param what the setting, for a message */
    static String text(String textOrPath, String what) {
        if (isText(textOrPath)) {
            return textOrPath.replaceAll("(\\\\r)?\\\\n", "\n");
        }
        try (InputStream file = Files.newInputStream(Home.expand(textOrPath))) {
            return new String(file.readNBytes(MOST_BYTES), ISO_8859_1).replaceAll("(\\\\r)?\\\\n", "\n");
        } catch (IOException | InvalidPathException e) {
            throw Failure.config("cannot read the file that " + what + " names. Give the path of a readable PEM file,"
                    + " or its whole text from the BEGIN line on.");
        }
    }

    public static Pem key(String textOrPath, String what) {
        Matcher key = KEY.matcher(text(textOrPath, what));
        if (!key.find()) {
            throw Failure.config(what + " holds no private key. Give an OpenSSH or PEM key from its BEGIN line to its"
                    + " END line, not a public key, a certificate or a PuTTY file.");
        }
        key.group(3).lines().filter(line -> line.length() > 16).forEach(Secrets::register);
        return new Pem(key.group(1), key.group(2), key.group(3).replaceAll("\\s", ""));
    }

    public boolean isEncryptedPkcs8() {
        return label.equals("ENCRYPTED PRIVATE KEY");
    }

    /** Derives the key itself, because the JDK's own PBES2 takes only ASCII passphrases. */
    public Pem decryptPkcs8(Secret passphrase) throws IOException, GeneralSecurityException {
        EncryptedPrivateKeyInfo info = new EncryptedPrivateKeyInfo(bytes());
        Matcher scheme = PBES2.matcher(String.valueOf(info.getAlgParameters()));
        if (!scheme.matches()) {
            throw new NoSuchAlgorithmException(info.getAlgName());
        }
        PBEParameterSpec spec = info.getAlgParameters().getParameterSpec(PBEParameterSpec.class);
        byte[] secret = SecretKeyFactory.getInstance("PBKDF2With" + scheme.group(1))
                .generateSecret(new PBEKeySpec(
                        passphrase.value().toCharArray(),
                        spec.getSalt(),
                        spec.getIterationCount(),
                        Integer.parseInt(scheme.group(2))))
                .getEncoded();
        Cipher decryption = Cipher.getInstance("AES/CBC/PKCS5Padding");
        decryption.init(Cipher.DECRYPT_MODE, new SecretKeySpec(secret, "AES"), spec.getParameterSpec());
        byte[] plain = info.getKeySpec(decryption).getEncoded();
        return new Pem(PKCS8, null, Base64.getEncoder().encodeToString(plain));
    }

    byte[] bytes() {
        return Base64.getDecoder().decode(base64);
    }

    public String armoured() {
        String headers = cipher == null ? "" : "Proc-Type: 4,ENCRYPTED\nDEK-Info: " + cipher + "\n\n";
        return "-----BEGIN " + label + "-----\n" + headers + base64 + "\n-----END " + label + "-----\n";
    }

    @Override
    public String toString() {
        return label;
    }
}
