package dev.rowhaul.source.mysql.binlog;

import dev.rowhaul.connect.Session;
import dev.rowhaul.run.Failure;
import dev.rowhaul.source.mysql.Refusals;
import dev.rowhaul.source.mysql.SharedView;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What a server says about its log, and where that stands.
 *
 * @param uuid empty on MariaDB
 * @param nameCase its {@code lower_case_table_names}
 */
record LogServer(boolean mariaDb, boolean gtids, String uuid, int nameCase, boolean commitsInOrder) {
    private static final int SYNTAX_ERROR = 1064;
    private static final int PAGE = 1000;
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(60);
    private static final Duration LONGEST_BOOKKEEPING = Duration.ofSeconds(2);
    private static final Pattern MARIADB_GTID = Pattern.compile("GTID (\\d+-\\d+-\\d+)");

    /** @param only the databases that are logged; empty for all */
    record Status(String file, long offset, List<String> only, List<String> ignored) {}

    private record Listed(long offset, String type, String info) {}

    static LogServer of(Session session) {
        Map<String, String> settings = settings(
                session, "version", "gtid_mode", "server_uuid", "lower_case_table_names", "binlog_order_commits");
        return new LogServer(
                settings.getOrDefault("version", "").contains("MariaDB"),
                "ON".equals(settings.get("gtid_mode")),
                settings.getOrDefault("server_uuid", ""),
                Integer.parseInt(settings.getOrDefault("lower_case_table_names", "0")),
                "ON".equals(settings.get("binlog_order_commits")));
    }

    static Map<String, String> settings(Session session, String... names) {
        return session
                .query(
                        "SHOW GLOBAL VARIABLES WHERE variable_name IN ('" + String.join("', '", names) + "')",
                        row -> Map.entry(row.getString(1), row.getString(2)))
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** MySQL knows only the first spelling from 8.4 on, and only the second before 8.2. */
    Status status(Session session) {
        try {
            return status(session, mariaDb ? "MASTER" : "BINARY LOG");
        } catch (Failure e) {
            if (Refusals.code(e) != SYNTAX_ERROR) {
                throw e;
            }
            return status(session, "MASTER");
        }
    }

    /** Whether this server names places in its log as the one that gave this place did. */
    boolean understands(Place place) {
        return place instanceof FilePlace file
                ? !gtids && file.server().equals(uuid)
                : place instanceof MySqlGtids ? gtids : mariaDb;
    }

    /** A place past every transaction that a snapshot can see. */
    Place current(Session session) {
        if (mariaDb) {
            return mariaDbState(session);
        } else if (gtids) {
            // A commit shows just before its id counts as executed. One that takes longer than that has not shown.
            List<String> committing = owned(session);
            poll(
                    LONGEST_BOOKKEEPING,
                    () -> committing.isEmpty() || owned(session).stream().noneMatch(committing::contains));
            return executed(session);
        }
        Status status = status(session);
        return new FilePlace(uuid, status.file, status.offset);
    }

    /** A recent place before which every new snapshot sees all. A commit is logged first, and shows afterwards. */
    Place visible(Session session) {
        if (gtids) {
            return executed(session);
        }
        Place place = current(session);
        awaitVisible(session, place);
        return place;
    }

    void awaitVisible(Session session, Place place) {
        BooleanSupplier visible;
        if (place instanceof FilePlace file) {
            visible = () -> hasCommitted(session, file);
        } else if (place instanceof MySqlGtids) {
            visible = () -> executed(session).covers(place);
        } else {
            Status end = status(session);
            visible = () -> ofSnapshot(session).covers(new FilePlace(uuid, end.file, end.offset));
        }
        if (!poll(LONGEST_WAIT, visible)) {
            throw Failure.passing(
                    Failure.Kind.SOURCE,
                    "commits that the source logged before " + place.text() + " have not shown within "
                            + LONGEST_WAIT.toSeconds()
                            + " s. Check whether they wait for a semi-synchronous replica, then run again.",
                    null);
        }
    }

    /** Where MariaDB says that the session's snapshot lies or, outside one, where a new one would. */
    FilePlace ofSnapshot(Session session) {
        Map<String, String> status =
                SharedView.status(session, "SESSION", "Binlog_snapshot_file", "Binlog_snapshot_position");
        return new FilePlace(
                uuid,
                status.getOrDefault("Binlog_snapshot_file", ""),
                Long.parseLong(status.getOrDefault("Binlog_snapshot_position", "0")));
    }

    /**
     * Translates an offset on MariaDB, from a stretch of the log. BINLOG_GTID_POS would read the whole file up to there.
     *
     * @param known a place at or after {@code start}, and not after {@code end}
     */
    MariaDbGtids gtidsAt(Session session, FilePlace end, Status start, MariaDbGtids known) {
        if (!start.file.equals(end.file())) {
            throw Failure.passing(Failure.Kind.SOURCE, "the binary log rotated as a snapshot began. Run again.", null);
        }
        MariaDbGtids gtids = known;
        for (long offset = start.offset; offset < end.offset(); ) {
            List<Listed> page = events(session, start.file, offset);
            for (Listed event : page) {
                Matcher gtid = MARIADB_GTID.matcher(event.info);
                if (event.offset < end.offset() && event.type.equals("Gtid") && gtid.find()) {
                    gtids = gtids.then(MariaDbGtids.Gtid.parse(gtid.group(1)));
                }
            }
            offset = page.size() < PAGE ? end.offset() : page.get(PAGE - 1).offset;
        }
        return gtids;
    }

    /**
     * MySQL counts a transaction without a GTID as ongoing from when it is logged until it shows. Commits show in the
     * log's order, so if one before the place were ongoing, all that follow would be too. And it rotates only when all
     * have shown.
     */
    private boolean hasCommitted(Session session, FilePlace place) {
        if (ongoing(session) == 0 || !status(session).file.equals(place.file())) {
            return true;
        }
        long later = events(session, place.file(), place.offset()).stream()
                .filter(event -> event.type.equals("Anonymous_Gtid"))
                .count();
        return commitsInOrder && ongoing(session) <= later;
    }

    private static long ongoing(Session session) {
        String name = "Ongoing_anonymous_transaction_count";
        return Long.parseLong(Objects.requireNonNull(
                SharedView.status(session, "GLOBAL", name).get(name)));
    }

    private static List<Listed> events(Session session, String file, long offset) {
        return session.query(
                "SHOW BINLOG EVENTS IN '" + file.replace("\\", "\\\\").replace("'", "''") + "' FROM " + offset
                        + " LIMIT " + PAGE,
                row -> new Listed(row.getLong(2), row.getString(3), Objects.toString(row.getString(6), "")));
    }

    private static Status status(Session session, String of) {
        return session.first(
                        "SHOW " + of + " STATUS",
                        row -> new Status(
                                row.getString(1), row.getLong(2), list(row.getString(3)), list(row.getString(4))))
                .orElseThrow(() -> Failure.source("the source keeps no binary log. " + Requirements.TURN_LOG_ON));
    }

    private static MariaDbGtids mariaDbState(Session session) {
        return MariaDbGtids.parse(
                session.strings("SELECT @@GLOBAL.gtid_binlog_state").get(0));
    }

    private static MySqlGtids executed(Session session) {
        return MySqlGtids.parse(session.strings("SELECT @@GLOBAL.gtid_executed").get(0));
    }

    /** Each entry is a number and its thread, as in {@code uuid:7#31:8#32}. */
    private static List<String> owned(Session session) {
        return Arrays.stream(
                        session.strings("SELECT @@GLOBAL.gtid_owned").get(0).split("[:,]"))
                .filter(part -> part.contains("#"))
                .toList();
    }

    private static List<String> list(String commaSeparated) {
        return commaSeparated.isEmpty() ? List.of() : List.of(commaSeparated.split(","));
    }

    private static boolean poll(Duration longest, BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            long waited = System.nanoTime() - start;
            if (waited > longest.toNanos() || Thread.currentThread().isInterrupted()) {
                return false;
            }
            LockSupport.parkNanos(waited / 8);
        }
        return true;
    }
}
