package dev.rowhaul.bench.tool;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Singer targets that load orders, as the messages that tap-postgres would send for it. */
public final class Targets {
    private static final String SCHEMA = """
            {"type":"SCHEMA","stream":"public-orders","key_properties":["id"],"schema":{"type":"object","properties":{\
            "id":{"type":["integer"]},"customer_id":{"type":["integer"]},"status":{"type":["string"],"maxLength":16},\
            "qty":{"type":["integer"]},"amount":{"type":["number"]},"discount":{"type":["number","null"]},\
            "email":{"type":["string"],"maxLength":80},"city":{"type":["string"],"maxLength":40},\
            "note":{"type":["string","null"],"maxLength":200},"ship_date":{"type":["string","null"],"format":"date"},\
            "created_at":{"type":["string"],"format":"date-time"},"updated_at":{"type":["string"],"format":"date-time"}},\
            "required":["id"]}}""";

    /** No value holds a backslash, so COPY leaves the JSON as it is. A state follows every 10,000 records. */
    private static final String MESSAGES = """
            SET TimeZone = 'UTC';
            COPY (SELECT '%s') TO STDOUT;
            COPY (SELECT unnest(array_remove(ARRAY[
              '{"type":"RECORD","stream":"public-orders","record":' || row_to_json(o)
                || ',"time_extracted":"2024-01-01T00:00:00.123456+00:00"}',
              CASE WHEN id %% 10000 = 0 THEN '{"type":"STATE","value":{"id":' || id || '}}' END], NULL))
              FROM (SELECT id, customer_id, status, qty, amount, discount, email, city, note, ship_date,
                created_at::timestamptz, updated_at::timestamptz FROM orders) o) TO STDOUT;
            """.formatted(SCHEMA);

    private Targets() {}

    public static final class Ours extends Rowhaul {
        private final boolean piped;

        /** @param piped whether the messages are made as they are read, where a file would take gigabytes */
        public Ours(boolean piped) {
            this.piped = piped;
        }

        @Override
        public List<String> command(Job job) {
            String config = job.file("config.json", """
                    {"url": "%s", "default_target_schema": "public"}""".formatted(job.target().url()));
            if (!piped) {
                return List.of(LAUNCHER, "singer", "target", "--config", config, "--input", file(job));
            }
            List<String> command = new ArrayList<>(List.of(
                    "bash",
                    "-c",
                    "set -o pipefail; \"${@:2}\" | \"$0\" singer target --config \"$1\"",
                    LAUNCHER,
                    config));
            command.addAll(psql(job));
            return command;
        }
    }

    /** @param bare whether it neither validates nor adds metadata, both of which rowhaul does */
    public record TargetPostgres(boolean bare) implements Tool {
        @Override
        public String name() {
            return bare ? "target-postgres bare" : "target-postgres";
        }

        @Override
        public String install() {
            return Shell.install("pypi", "target-postgres", "meltanolabs-target-postgres==0.8.1");
        }

        @Override
        public List<String> command(Job job) {
            String config = """
                    {"sqlalchemy_url": "%s", "default_target_schema": "public", "use_copy": true, "batch_size_rows": 100000,
                     "validate_records": %2$s, "add_record_metadata": %2$s, "activate_version": %2$s}
                    """.formatted(job.target().url("postgresql+psycopg"), !bare);
            return List.of(
                    Shell.installed("target-postgres", "bin/target-postgres"),
                    "--config",
                    job.file("config.json", config),
                    "--input",
                    file(job));
        }
    }

    /** Made on first use, and kept. */
    private static String file(Job job) {
        Path file = Folders.CACHE.resolve(job.source().name() + ".jsonl");
        if (!Files.exists(file)) {
            List<String> command = new ArrayList<>(psql(job));
            command.add("--output=" + file + ".partial");
            Shell.run(command);
            Shell.run(List.of("mv", file + ".partial", file.toString()));
        }
        return file.toString();
    }

    private static List<String> psql(Job job) {
        return List.of(
                "psql",
                "--no-psqlrc",
                "--quiet",
                "--set=ON_ERROR_STOP=1",
                "--file=" + job.file("messages.sql", MESSAGES),
                job.source().url());
    }
}
