package dev.rowhaul.singer.target;

import dev.rowhaul.run.Failure;
import dev.rowhaul.run.Run;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.singer.Advice;
import dev.rowhaul.target.Target;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * The job: loads one tap's output.
 *
 * @param stopping once it is true, what has been read commits and the job is cancelled
 */
public record Loader(Options options, Target target, Run run, BooleanSupplier stopping) {
    /** @param states gets a state's JSON once every record before it has committed */
    public List<TableResult> load(InputStream input, Consumer<String> states) {
        try (Dispatcher dispatcher = new Dispatcher(options, target, run, states)) {
            PatientInput.Meanwhile meanwhile = (waited, quiet) -> {
                if (stopping.getAsBoolean()) {
                    dispatcher.breakOff();
                    throw new CancellationException("the run was stopped");
                }
                dispatcher.meanwhile(waited, quiet);
            };
            try (PatientInput in = new PatientInput(input, meanwhile)) {
                new Messages(dispatcher, () -> meanwhile.run(0, 0)).read(in);
            } catch (BadInput e) {
                dispatcher.breakOff();
                throw Failure.of(Failure.Kind.SOURCE, String.valueOf(e.getMessage()), e);
            } catch (IOException e) {
                dispatcher.breakOff();
                throw Failure.of(
                        Failure.Kind.SOURCE, "the input cannot be read: " + e.getMessage() + ". Run it again.", e);
            }
            dispatcher.finish();
            return dispatcher.results();
        } catch (Failure e) {
            throw Advice.reworded(e);
        }
    }
}
