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
        try (Streams streams = new Streams(options, target, run, states)) {
            Patient.Meanwhile meanwhile = (waited, quiet) -> {
                if (stopping.getAsBoolean()) {
                    streams.breakOff();
                    throw new CancellationException("the run was stopped");
                }
                streams.meanwhile(waited, quiet);
            };
            try (Patient in = new Patient(input, meanwhile)) {
                new Messages(streams, () -> meanwhile.run(0, 0)).read(in);
            } catch (BadInput e) {
                streams.breakOff();
                throw Failure.of(Failure.Kind.SOURCE, String.valueOf(e.getMessage()), e);
            } catch (IOException e) {
                streams.breakOff();
                throw Failure.of(
                        Failure.Kind.SOURCE, "the input cannot be read: " + e.getMessage() + ". Run it again.", e);
            }
            streams.finish();
            return streams.results();
        } catch (Failure e) {
            throw Advice.reworded(e);
        }
    }
}
