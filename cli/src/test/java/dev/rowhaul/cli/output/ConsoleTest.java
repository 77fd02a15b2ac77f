package dev.rowhaul.cli.output;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.rowhaul.run.Secret;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.concurrent.Executors;
import org.apache.sshd.common.util.threads.NoCloseExecutor;
import org.junit.jupiter.api.Test;

class ConsoleTest {
    private final StringWriter printed = new StringWriter();
    private final Console console = new Console(
            new PrintWriter(printed), new PrintWriter(printed), new Console.Options(false, false, false, false));

    @Test
    void aStrayThreadsFaultIsOneLineWithoutSecrets() {
        Secret password = new Secret("kT7-stray-thread");

        console.logUncaught(new IllegalStateException("refused " + password.value()));

        assertThat(printed.toString()).hasLineCount(1).contains("refused").doesNotContain(password.value());
    }

    @Test
    void aClosedTunnelsLastReadIsNoFault() {
        NoCloseExecutor pool = new NoCloseExecutor(Executors.newSingleThreadExecutor());
        pool.shutdown();
        Throwable late = catchThrowable(() -> pool.execute(() -> {}));
        assertThat(late).hasMessage("Executor has been shut down");

        console.logUncaught(late);

        assertThat(printed.toString()).isEmpty();
    }
}
