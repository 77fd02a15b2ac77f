package dev.rowhaul.bench.tool;

import java.util.List;

/** This checkout's launcher, on its defaults. */
public class Rowhaul implements Tool {
    public static final String NAME = "rowhaul";

    static final String LAUNCHER = Folders.CHECKOUT.resolve("bin/rowhaul").toString();

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public String install() {
        Shell.run(List.of(LAUNCHER, "--help"));
        return Shell.run(List.of("git", "-C", Folders.CHECKOUT.toString(), "rev-parse", "--short", "HEAD"));
    }

    @Override
    public List<String> command(Job job) {
        String source = job.source().url();
        String target = job.target().url();
        return switch (job.task()) {
            case LOAD, SYNC -> List.of(LAUNCHER, "sync", source, target, "--schema", "public");
            case RELOAD -> List.of(LAUNCHER, "sync", source, target, "--schema", "public", "--full");
            case VERIFY -> List.of(LAUNCHER, "verify", source, target, "--schema", "public");
            case BEGIN, CATCH_UP -> List.of(LAUNCHER, "follow", source, target, "--schema", "public", "--once");
            case FOLLOW -> List.of(LAUNCHER, "follow", source, target, "--schema", "public");
            case SERVE -> List.of(LAUNCHER, "serve", source, target, "--schema", "public", "--port=0", "--schedule=1d");
            case SERVE_BUSILY ->
                List.of(LAUNCHER, "serve", source, target, "--schema", "public", "--port=0", "--schedule=1s");
            case PLAN, BUILD, MIGRATE -> new Modellers.Ours().command(job);
            case HELP -> List.of(LAUNCHER, "--help");
            case INCREMENTAL ->
                List.of(LAUNCHER, "sync", "--config", job.file("rowhaul.yaml", """
                    target: "%s"
                    sources:
                      shop:
                        url: "%s"
                        schema: public
                        tables:
                          orders: {strategy: incremental, cursor: updated_at}
                    """.formatted(target, source)));
        };
    }
}
