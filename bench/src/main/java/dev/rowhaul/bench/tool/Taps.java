package dev.rowhaul.bench.tool;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Singer taps that send all of orders from PostgreSQL. */
public final class Taps {
    private static final String MESSAGES = "messages.jsonl";
    private static final String TO_FILE = "exec \"$@\" >" + MESSAGES;

    private Taps() {}

    public static final class Ours extends Rowhaul {
        private final String script;

        /** @param counts whether it prints the number of its records, where a file would take gigabytes */
        public Ours(boolean counts) {
            this.script = counts ? "set -o pipefail; \"$@\" | grep -c '^{\"type\":\"RECORD\"'" : TO_FILE;
        }

        @Override
        public List<String> command(Job job) {
            String config = job.file(
                    "config.json", "{\"url\": \"%s\"}".formatted(job.source().url()));
            String catalog = job.file("catalog.json", "{\"streams\": [{\"tap_stream_id\": \"public-orders\"}]}");
            return within(script, LAUNCHER, "singer", "tap", "--quiet", "--config", config, "--catalog", catalog);
        }
    }

    public static final class TapPostgres implements Tool {
        @Override
        public String name() {
            return "tap-postgres";
        }

        @Override
        public String install() {
            return Shell.install("pypi", name(), "meltanolabs-tap-postgres==0.10.0");
        }

        @Override
        public List<String> command(Job job) {
            String program = Shell.installed(name(), "bin/tap-postgres");
            String config = job.file("config.json", """
                    {"sqlalchemy_url": "%s", "filter_schemas": ["public"]}""".formatted(job.source().url()));
            String discovered = Shell.run(within("\"$@\" 2>/dev/null", program, "--config", config, "--discover"));
            String catalog =
                    job.file("catalog.json", discovered.replace("\"inclusion\"", "\"selected\": true, \"inclusion\""));
            return within(TO_FILE, program, "--config", config, "--catalog", catalog);
        }
    }

    /** What a tap wrote in its folder. */
    public static Path messages(Path folder) {
        return folder.resolve(MESSAGES);
    }

    private static List<String> within(String script, String... command) {
        List<String> words = new ArrayList<>(List.of("bash", "-c", script, "tap"));
        words.addAll(List.of(command));
        return words;
    }
}
