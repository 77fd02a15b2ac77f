package dev.rowhaul.cli.campaign;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.rowhaul.cli.campaign.Trial.Fault;
import dev.rowhaul.cli.campaign.Trial.Hit;
import dev.rowhaul.testing.Server;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Runs a {@link Trial} for each job on each of its servers, and counts the faults. See docs/development.md. */
final class Campaign {
    private static final List<Server> SOURCES = List.of(Server.MARIADB, Server.MYSQL, Server.POSTGRES15);

    enum Job {
        LOAD(SOURCES),
        RELOAD(SOURCES),
        DIFF(SOURCES),
        INCREMENTAL(SOURCES),
        FOLLOW(SOURCES),
        TAP_LOG(SOURCES),
        TAP_INCREMENTAL(List.of(Server.POSTGRES15)),
        SINGER_TARGET(List.of(Server.MARIADB, Server.POSTGRES15)),
        MIGRATION(List.of(Server.POSTGRES, Server.POSTGRES15));

        @SuppressWarnings("ImmutableEnumChecker")
        final List<Server> servers;

        Job(List<Server> servers) {
            this.servers = servers;
        }

        boolean readsTheLog() {
            return this == FOLLOW || this == TAP_LOG;
        }

        /** A cursor cannot see that a key is gone. */
        boolean seesKeysChange() {
            return this != INCREMENTAL && this != TAP_INCREMENTAL && this != SINGER_TARGET;
        }

        Victim victim(Scene scene) {
            return switch (this) {
                case LOAD, RELOAD, DIFF, INCREMENTAL -> new SyncVictim(scene, this);
                case FOLLOW -> new FollowVictim(scene);
                case TAP_LOG, TAP_INCREMENTAL -> new TapVictim(scene, this == TAP_LOG);
                case SINGER_TARGET -> new SingerTargetVictim(scene);
                case MIGRATION -> new MigrationVictim(scene);
            };
        }
    }

    record Entry(Job job, Server server) {
        @Override
        public String toString() {
            return (job + "-" + server).toLowerCase(Locale.ROOT);
        }
    }

    /** @param failure null if every fault was survived */
    record Result(Entry entry, List<Hit> hits, long audits, Throwable failure) {}

    private Campaign() {}

    static List<Entry> entries() {
        List<Entry> entries = new ArrayList<>();
        for (Job job : Job.values()) {
            job.servers.forEach(server -> entries.add(new Entry(job, server)));
        }
        return entries;
    }

    /** Each entry gets an equal share of the faults, rounded up. */
    static List<Result> run(List<Entry> entries, int faults, long seed, Path folder) {
        int share = (faults + entries.size() - 1) / entries.size();
        ExecutorService lanes =
                Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors());
        try {
            return entries.stream()
                    .map(entry -> CompletableFuture.supplyAsync(() -> run(entry, share, seed, folder), lanes))
                    .toList()
                    .stream()
                    .map(CompletableFuture::join)
                    .toList();
        } finally {
            lanes.shutdown();
        }
    }

    private static Result run(Entry entry, int faults, long seed, Path folder) {
        List<Hit> hits = new ArrayList<>();
        Path own = folder.resolve(entry.toString());
        own.toFile().mkdirs();
        Result result;
        try (Scene scene = new Scene(entry.job(), entry.server(), own, Objects.hash(seed, entry.toString()))) {
            new Trial(scene, entry.job().victim(scene)).run(faults, hit -> {
                hits.add(hit);
                scene.write("faults.txt", hits.stream().map(one -> one + "\n").collect(joining()));
            });
            result = new Result(entry, hits, scene.auditor.audits.get(), null);
        } catch (AssertionError | SQLException | RuntimeException e) {
            result = new Result(entry, hits, 0, e);
        }
        System.out.println(line(entry.toString(), List.of(result))
                + (result.failure() == null
                        ? ""
                        : "\n  FAILED: " + result.failure().getMessage()));
        return result;
    }

    static String summary(List<Result> results) {
        StringBuilder text = new StringBuilder();
        results.stream()
                .collect(groupingBy(result -> result.entry().job(), TreeMap::new, toList()))
                .forEach((job, ofJob) -> text.append(line(job.name().toLowerCase(Locale.ROOT), ofJob))
                        .append('\n'));
        return text + line("all", results);
    }

    private static String line(String name, List<Result> results) {
        List<Hit> hits =
                results.stream().flatMap(result -> result.hits().stream()).toList();
        Map<Fault, Long> kinds = hits.stream().collect(groupingBy(Hit::fault, counting()));
        return String.format(
                Locale.ROOT,
                "%-26s %3d faults: %3d kills, %3d source cuts, %3d target cuts; %5d audits; phases %s",
                name,
                hits.size(),
                kinds.getOrDefault(Fault.KILL, 0L),
                kinds.getOrDefault(Fault.CUT_SOURCE, 0L),
                kinds.getOrDefault(Fault.CUT_TARGET, 0L),
                results.stream().mapToLong(Result::audits).sum(),
                hits.stream().collect(groupingBy(Hit::phase, TreeMap::new, counting())));
    }
}
