package dev.rowhaul.connect.ssh;

import dev.rowhaul.connect.tls.Pem;
import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Secret;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.sshd.common.config.keys.FilePasswordProvider;
import org.apache.sshd.common.util.security.SecurityUtils;

/** Reads the key that logs in to an SSH server. */
final class SshKeys {
    private SshKeys() {}

    /** Empty if the login is by password. */
    static Collection<KeyPair> of(Ssh ssh) {
        if (ssh.key() == null) {
            if (ssh.password() == null) {
                throw Failure.config(ssh + " has neither a `key` nor a `password`. Give it one.");
            }
            return List.of();
        }
        String what = "`key` of " + ssh;
        Pem pem = Pem.key(ssh.key(), what);
        Secret passphrase = ssh.passphrase();
        AtomicBoolean encrypted = new AtomicBoolean(pem.isEncryptedPkcs8());
        FilePasswordProvider prompt = (session, name, attempt) -> {
            encrypted.set(true);
            return passphrase == null ? "" : passphrase.value();
        };
        try {
            Pem plain = pem.isEncryptedPkcs8() && passphrase != null ? pem.decryptPkcs8(passphrase) : pem;
            Collection<KeyPair> keys = plain.isEncryptedPkcs8()
                    ? List.of()
                    : SecurityUtils.getKeyPairResourceParser()
                            .loadKeyPairs(null, () -> "key", prompt, plain.armoured());
            if (!keys.isEmpty()) {
                return keys;
            }
        } catch (IOException | GeneralSecurityException | RuntimeException e) {
            // A parser's words may quote the key, and its stack says nothing that the message does not.
        }
        if (!encrypted.get()) {
            throw Failure.config(what + " is damaged, or is no RSA, ECDSA or Ed25519 key. Copy it again.");
        }
        throw Failure.config(what + " is encrypted, and "
                + (passphrase == null
                        ? "there is no `passphrase`. Add it."
                        : "`passphrase` does not open it. Check it."));
    }
}
