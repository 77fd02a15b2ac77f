package dev.rowhaul.testing;

import dev.rowhaul.run.Secrets;
import java.lang.reflect.Field;
import java.util.Collection;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;

/** Secrets are masked process-wide, so one class's password "x" would otherwise garble the next class's messages. */
public final class ForgetSecrets implements TestExecutionListener {
    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        if (test.getSource().filter(ClassSource.class::isInstance).isPresent()) {
            now();
        }
    }

    public static void now() {
        try {
            Field known = Secrets.class.getDeclaredField("KNOWN");
            known.setAccessible(true);
            ((Collection<?>) known.get(null)).clear();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }
}
