package dev.rowhaul.testing;

import static org.junit.jupiter.api.Assumptions.abort;

/** Where {@code scripts/servers} says that a server is. */
public final class Variables {
    private Variables() {}

    /** Skips the test if the server is absent; with {@code CI=true} that fails it instead. */
    public static String url(String server) {
        return url(server, true);
    }

    static String url(String server, boolean neededInCi) {
        String variable = "ROWHAUL_TEST_" + server + "_URL";
        String url = System.getenv(variable);
        if (url == null || url.isEmpty()) {
            String message = "no " + server + " server: run scripts/test, or set " + variable;
            if (neededInCi && "true".equals(System.getenv("CI"))) {
                throw new AssertionError(message);
            }
            return abort(message);
        }
        return url;
    }
}
