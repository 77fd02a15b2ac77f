package dev.rowhaul.bench.tool;

import java.util.ArrayList;
import java.util.List;

/** {@code rowhaul.run}, in the script and the virtual environment of dbextractors. */
public final class StandIn extends Rowhaul {
    /** The command line, on the settings that the script's configuration translates to. */
    public static final Tool COMMAND_LINE = new Rowhaul() {
        @Override
        public List<String> command(Job job) {
            return List.of(LAUNCHER, "sync", "--config", job.file("rowhaul.yaml", """
                    target: "%s"
                    sources:
                      shop:
                        url: "%s"
                        schema: public
                        defaults: {layout: tracked, names: mage, adopt: true}
                        tables:
                          orders: {strategy: full, key: id, on_delete: delete}
                    """.formatted(
                            job.target().url(), job.source().url())));
        }
    };

    @Override
    public String install() {
        PythonLibrary.DBEXTRACTORS.install();
        return super.install();
    }

    @Override
    public List<String> command(Job job) {
        List<String> command = new ArrayList<>(
                List.of("env", "EXTRACTOR=rowhaul", "PYTHONPATH=" + Folders.CHECKOUT.resolve("python/src")));
        command.addAll(PythonLibrary.DBEXTRACTORS.command(job));
        return command;
    }
}
