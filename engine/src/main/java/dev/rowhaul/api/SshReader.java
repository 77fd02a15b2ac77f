package dev.rowhaul.api;

import dev.rowhaul.api.yaml.Fields;
import dev.rowhaul.api.yaml.Value;
import dev.rowhaul.connect.ssh.Ssh;
import dev.rowhaul.run.Home;
import dev.rowhaul.run.Secret;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads the {@code ssh} map of a source or a target. */
public final class SshReader {
    private static final List<String> KEYS = List.of(
            "host", "port", "user", "key", "passphrase", "password", "mode", "host_key_checking", "known_hosts");

    private SshReader() {}

    /** @param file the configuration file, beside which relative paths are */
    static Ssh read(Value value, Path file) {
        Fields fields = value.fields(KEYS);
        String host = fields.require("host").text().strip();
        int port = fields.get("port").map(one -> (int) one.number(1, 65_535)).orElse(Ssh.DEFAULT_PORT);
        String user = fields.require("user").text().strip();
        String key = fields.get("key")
                .map(one ->
                        Ssh.isKeyText(one.text()) ? one.text() : path(one, file).toString())
                .orElse(null);
        Secret password = secret(fields, "password");
        if (key == null && password == null) {
            throw value.invalid("has neither a `key` nor a `password`. Add one.");
        }
        Secret passphrase = secret(fields, "passphrase");
        Ssh.Mode mode =
                fields.get("mode").map(one -> one.choice(Ssh.Mode.class)).orElse(Ssh.Mode.SSH);
        Ssh.HostKeyChecking checking =
                fields.get("host_key_checking").map(SshReader::checking).orElse(Ssh.HostKeyChecking.ACCEPT_NEW);
        Path knownHosts = fields.get("known_hosts").map(one -> path(one, file)).orElse(null);
        return ConfigFile.atLineOf(
                value, () -> new Ssh(host, port, user, key, passphrase, password, mode, checking, knownHosts));
    }

    /** With OpenSSH's own words, yes and no. */
    public static Ssh.HostKeyChecking checking(Value value) {
        return switch (value.text().strip().toLowerCase(Locale.ROOT)) {
            case "accept-new", "accept_new" -> Ssh.HostKeyChecking.ACCEPT_NEW;
            case "strict", "yes" -> Ssh.HostKeyChecking.STRICT;
            case "off", "no", "false" -> Ssh.HostKeyChecking.OFF;
            default -> throw value.invalid("must be one of accept-new, strict, off.");
        };
    }

    private static @Nullable Secret secret(Fields fields, String key) {
        return fields.get(key).map(Value::secret).map(Secret::new).orElse(null);
    }

    private static Path path(Value value, Path file) {
        String name = value.text().strip();
        try {
            if (!Ssh.isKeyText(name) && !name.contains("\n")) {
                return file.toAbsolutePath().resolveSibling(Home.expand(name));
            }
        } catch (InvalidPathException e) {
            // The same advice serves.
        }
        throw value.invalid("is not the path of a file. Only `key` takes text, from the key's BEGIN line on.");
    }
}
