package dev.rowhaul.bench.tool;

import dev.rowhaul.bench.data.Orders;
import dev.rowhaul.bench.data.Server;
import java.net.URI;
import java.util.List;

/**
 * Tools that build models in the schema public. For each of a workload's tables in the schema raw there is a view and,
 * on that, in turn a table or an incremental model.
 */
public final class Modellers {
    public static final String PLAIN_COPY = "CREATE TABLE AS";

    private static final String SELECT = "SELECT id, " + Orders.VALUE_COLUMNS + " FROM ";

    private Modellers() {}

    public static final class Ours extends Rowhaul {
        @Override
        public List<String> command(Job job) {
            if (job.task() == Task.BEGIN) {
                return List.of(
                        LAUNCHER, "sync", job.source().url(), job.target().url(), "--schema", "raw");
            }
            if (job.task() == Task.MIGRATE) {
                job.file(
                        "models/orders.sql",
                        "MODEL (materialized incremental, unique_key id, cursor id, migrate_from raw.orders);\n"
                                + SELECT + "__source(\"raw.orders\")");
            } else {
                List<String> tables = job.workload().tables();
                for (int i = 0; i < tables.size(); i++) {
                    String table = tables.get(i);
                    job.file(
                            "models/stg_" + table + ".sql", "MODEL ();\n" + SELECT + "__source(\"raw." + table + "\")");
                    job.file(
                            "models/" + table + ".sql",
                            "MODEL (materialized " + (i % 2 == 0 ? "table" : "incremental, unique_key id") + ");\n"
                                    + SELECT + "__ref(\"stg_" + table + "\")");
                }
            }
            job.file("rowhaul.yaml", "target: \"" + job.target().url() + "\"\nmodels: {schema: public}\n");
            return List.of(LAUNCHER, job.task() == Task.PLAN ? "plan" : "build");
        }
    }

    /** With a thread per core. A second run keeps what the first has parsed. */
    public static final class Dbt implements Tool {
        @Override
        public String name() {
            return "dbt";
        }

        @Override
        public String install() {
            return Shell.install("pypi", name(), "dbt-postgres==1.11.0", "dbt-core==1.11.17");
        }

        @Override
        public List<String> command(Job job) {
            StringBuilder sources = new StringBuilder("version: 2\nsources:\n  - name: raw\n    tables:\n");
            List<String> tables = job.workload().tables();
            for (int i = 0; i < tables.size(); i++) {
                String table = tables.get(i);
                sources.append("      - name: ").append(table).append('\n');
                job.file("models/stg_" + table + ".sql", SELECT + "{{ source('raw', '" + table + "') }}");
                job.file(
                        "models/" + table + ".sql",
                        "{{ config(materialized="
                                + (i % 2 == 0
                                        ? "'table'"
                                        : "'incremental', incremental_strategy='merge', unique_key='id'")
                                + ") }}\n"
                                + SELECT + "{{ ref('stg_" + table + "') }}");
            }
            job.file("models/sources.yml", sources.toString());
            job.file("dbt_project.yml", "{name: bench, profile: bench, flags: {send_anonymous_usage_stats: false}}");
            URI server = URI.create(job.target().url());
            String[] login = server.getUserInfo().split(":", 2);
            job.file("profiles.yml", """
                    bench:
                      target: bench
                      outputs:
                        bench: {type: postgres, host: "%s", port: %d, user: "%s", password: "%s", dbname: "%s", schema: public, threads: %d, sslmode: disable}
                    """.formatted(
                            server.getHost(),
                            server.getPort(),
                            login[0],
                            login[1],
                            job.target().name(),
                            CORES));
            return List.of(
                    Shell.installed(name(), "bin/dbt"),
                    job.task() == Task.PLAN ? "compile" : "build",
                    "--quiet",
                    "--log-level-file=none");
        }
    }

    /** The least that copying a table to a new name can cost. */
    public static final class CreateTableAs implements Tool {
        @Override
        public String name() {
            return PLAIN_COPY;
        }

        @Override
        public String install() {
            return Server.POSTGRES.version();
        }

        @Override
        public List<String> command(Job job) {
            return List.of(
                    "psql",
                    "-X1",
                    "-vON_ERROR_STOP=1",
                    "-c",
                    "CREATE TABLE orders AS TABLE raw.orders",
                    "-c",
                    Orders.ADD_KEY,
                    job.target().url());
        }
    }
}
