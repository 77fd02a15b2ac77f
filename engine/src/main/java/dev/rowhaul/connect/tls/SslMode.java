package dev.rowhaul.connect.tls;

import dev.rowhaul.run.Failure;
import java.util.Locale;

/** libpq's {@code sslmode} words, which rowhaul takes for every kind of server. */
public enum SslMode {
    DISABLE,
    /** Plain, unless the server insists on TLS. */
    ALLOW,
    /** TLS, unless the server has none. */
    PREFER,
    REQUIRE,
    VERIFY_CA,
    VERIFY_FULL;

    public static SslMode of(String word) {
        for (SslMode mode : values()) {
            if (mode.word().equalsIgnoreCase(word)) {
                return mode;
            }
        }
        throw Failure.config("sslmode must be disable, allow, prefer, require, verify-ca or verify-full.");
    }

    public boolean verifies() {
        return this == VERIFY_CA || this == VERIFY_FULL;
    }

    public String word() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
