package dev.rowhaul.bench.tool;

import java.nio.file.Path;
import java.util.List;

/** rowhaul by other ways than its command line, each making the target match. */
public final class Interfaces {
    public static final Tool PYTHON = new Rowhaul() {
        @Override
        public List<String> command(Job job) {
            return List.of(
                    "env",
                    "PYTHONPATH=" + Folders.CHECKOUT.resolve("python/src"),
                    "python3",
                    "-c",
                    "import rowhaul, sys; rowhaul.sync(*sys.argv[1:], schema='public')",
                    job.source().url(),
                    job.target().url());
        }
    };

    /** In a JVM on its default settings, without the launcher's class-data archive. */
    public static final Tool JAVA = new Rowhaul() {
        @Override
        public List<String> command(Job job) {
            String java =
                    Path.of(System.getProperty("java.home"), "bin", "java").toString();
            String jars = Shell.run(List.of(
                            Folders.CHECKOUT
                                    .resolve("scripts/build-for-launcher")
                                    .toString(),
                            java)) + "/lib/*";
            Shell.run(List.of(java + "c", "-proc:none", "-cp", jars, job.file("Load.java", """
                    import dev.rowhaul.api.*;

                    public class Load {
                        public static void main(String[] urls) {
                            var source = SourceConfig.of(urls[0]).withSchema("public");
                            try (var rowhaul = Rowhaul.open(new Config(TargetConfig.of(urls[1]), java.util.List.of(source)))) {
                                rowhaul.sync(Selection.ALL);
                            }
                        }
                    }
                    """)));
            return List.of(
                    java,
                    "-cp",
                    ".:" + jars,
                    "Load",
                    job.source().url(),
                    job.target().url());
        }
    };

    public static final Tool SINGER = new Rowhaul() {
        @Override
        public List<String> command(Job job) {
            job.file("tap.json", "{\"url\": \"" + job.source().url() + "\"}");
            job.file("target.json", "{\"url\": \"" + job.target().url() + "\", \"default_target_schema\": \"public\"}");
            return List.of(
                    "bash",
                    "-c",
                    "set -o pipefail; \"$0\" singer tap -q --config tap.json | \"$0\" singer target -q --config target.json >state",
                    LAUNCHER);
        }
    };

    private Interfaces() {}
}
