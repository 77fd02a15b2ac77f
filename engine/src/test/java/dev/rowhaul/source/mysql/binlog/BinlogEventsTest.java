package dev.rowhaul.source.mysql.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import dev.rowhaul.run.Failure;
import dev.rowhaul.table.RowBuffer;
import dev.rowhaul.testing.Fuzz;
import dev.rowhaul.testing.OwnServers;
import dev.rowhaul.testing.Server;
import dev.rowhaul.testing.TestDatabase;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Real events, edited into what only a damaged, huge or newer log holds. */
class BinlogEventsTest {
    private static final String TABLE = "CREATE TABLE t (id int PRIMARY KEY)";
    private static final String TWO_TRANSACTIONS = """
            BEGIN; INSERT INTO t VALUES (1); INSERT INTO t VALUES (2); COMMIT; INSERT INTO t VALUES (3)""";
    private static final String COLUMNS = """
            id int PRIMARY KEY, u bigint unsigned DEFAULT 7, d decimal(20,4) DEFAULT -12345678901.5, f float DEFAULT 1.5,
            r double DEFAULT 2.5, b bit(9) DEFAULT 300, y year DEFAULT 2024, day date DEFAULT '2024-01-31',
            at datetime(3) DEFAULT '2024-01-31 08:30:00.123', ts timestamp(6) NULL DEFAULT '2024-01-31 08:30:00.5',
            span time(1) DEFAULT '-100:00:00.5', c char(3) CHARSET latin1 DEFAULT 'é', w varchar(9) CHARSET utf16 DEFAULT 'ž',
            bin binary(4) DEFAULT 'a', e enum('x', 'y') DEFAULT 'y', s set('x', 'y') DEFAULT 'x,y', g geometry, j json""";
    private static final String CHANGES = """
            INSERT INTO p VALUES (1), (2); INSERT INTO t (id, p, g, j) VALUES (1, 1, ST_GeomFromText('POINT(1 2)', 4326), '{"a": [1, "a long string"]}');
            BEGIN; UPDATE t SET id = 2, j = JSON_SET(j, '$.a[1]', 2); SAVEPOINT s; INSERT INTO t (id) VALUES (3); COMMIT;
            XA START 'x'; DELETE FROM t WHERE id = 3; XA END 'x'; XA PREPARE 'x'; XA COMMIT 'x';
            UPDATE p SET id = 3 WHERE id = 1; FLUSH BINARY LOGS; ALTER TABLE t COMMENT 'é'; TRUNCATE t;
            """;
    private static final String DOCUMENT = """
            JSON_OBJECT('pad', REPEAT('x', 130), 'a', JSON_ARRAY(1, -70000, 1.5e0, 1.10, TRUE, NULL, 'a"b', x'00ff', JSON_ARRAY(),
                18446744073709551615, TIMESTAMP '2024-01-31 08:30:00', TIME '-01:00:00'), 'b c', JSON_OBJECT('z', 'a long string'))""";

    private static OwnServers servers;

    @BeforeAll
    static void startServers() {
        servers = OwnServers.start(Server.MARIADB, Server.MYSQL);
    }

    @AfterAll
    static void stopServers() {
        if (servers != null) {
            servers.close();
        }
    }

    @Tag("fuzz")
    @ParameterizedTest
    @CsvSource({"MARIADB, false", "MYSQL, false", "MYSQL, true"})
    void damagedEventsAreReadOrRefusedWithTheirPlace(Server server, boolean gtids) {
        boolean maria = server == Server.MARIADB;
        String setup = "CREATE TABLE p (id int PRIMARY KEY); CREATE TABLE t (" + COLUMNS
                + (maria
                        ? ", i inet6 DEFAULT '::1', k uuid DEFAULT UUID(), z text COMPRESSED DEFAULT REPEAT('z', 200)"
                        : "")
                + ", p int, FOREIGN KEY (p) REFERENCES p (id) ON UPDATE CASCADE);"
                + (gtids ? BinlogServerTest.GTIDS_ON : "DO 0");
        String changes = maria
                ? CHANGES + "SET GLOBAL log_bin_compress = ON, GLOBAL log_bin_compress_min_len = 10;"
                        + "INSERT INTO t (id) VALUES (4); DROP TABLE IF EXISTS absent; SET GLOBAL log_bin_compress = OFF;"
                : "SET binlog_row_value_options = PARTIAL_JSON;" + CHANGES
                        + (gtids ? "SET gtid_next = '" + UUID.randomUUID() + ":etl:5';" : "")
                        + "SET binlog_transaction_compression = ON; INSERT INTO t (id, j) VALUES (4, " + DOCUMENT + ");"
                        + "SET gtid_next = AUTOMATIC;";
        record(server, setup, changes, recording -> {
            assertThat(recording.play(recording.events)).hasSize(4);
            Fuzz.run(
                    1000,
                    Failure.class,
                    mutator -> {
                        List<byte[]> events = mutator.messages(recording.events);
                        // A wrong size alone would hide most other faults.
                        return mutator.pick(List.of(true, true, true, false))
                                ? events.stream().map(Recording::sized).toList()
                                : events;
                    },
                    recording::play);
        });
    }

    @Tag("fuzz")
    @Test
    void damagedJsonAndItsEditsGiveJsonOrAreRefused() {
        String changes = "INSERT INTO t VALUES (" + DOCUMENT + "); SET binlog_row_value_options = PARTIAL_JSON;"
                + "UPDATE t SET j = JSON_REMOVE(JSON_SET(j, '$.\"b c\".z', JSON_ARRAY(1), '$.a[6]', 'x'), '$.a[last]')";
        record(Server.MYSQL, "CREATE TABLE t (j json)", changes, recording -> {
            Bytes update = recording.bodyOf(LogEvent.PARTIAL_UPDATE_ROWS);
            update.skip(14); // The table, flags, columns, and the first image's NULLs.
            byte[] document = new Bytes(update.array, update.skip(update.number(4)), update.at).rest();
            update.skip(7); // Options, which values are edits, NULLs, and a length.
            byte[] edits = update.rest();
            assertThat(edited(document, edits)).contains("\"z\": [1]", "\"x\"").doesNotContain("-01:00");

            Fuzz.run(20_000, Malformed.class, mutator -> mutator.bytes(document), damaged -> {
                new BinaryJson(true).write(startedRow(), damaged, 0, damaged.length);
                edited(damaged, edits);
            });
            Fuzz.run(5000, Malformed.class, mutator -> mutator.bytes(edits), damaged -> edited(document, damaged));
        });
    }

    /** Both members of each array are the next array, so that 400 bytes would print as terabytes. */
    @Test
    void jsonThatUsesItsBytesTwiceIsRefused() {
        byte[] document = HexFormat.of().parseHex("02" + "02000000020a00020a00".repeat(40) + "00000400");
        assertThatThrownBy(() -> new BinaryJson(true).write(startedRow(), document, 0, document.length))
                .isInstanceOf(Malformed.class);
    }

    @Test
    void eventsThatEndAtZeroAsInMariaDb114AreAppliedAndCheckpointedAtTheirCommit() {
        record(Server.MARIADB, TABLE, TWO_TRANSACTIONS, recording -> {
            recording.events.forEach(event -> Recording.header(event).putInt(Recording.END_IN_FILE, 0));
            assertThat(recording.play(recording.events)).hasSize(3);
            assertThat(recording.reached()).isEqualTo(recording.end);
        });
    }

    /** The first transaction is stretched, as if rows of other tables lay between its own. */
    @Test
    void aTransactionThatTakesItsFilePast4GiBSkipsNothing() {
        record(Server.MYSQL, TABLE, TWO_TRANSACTIONS, recording -> {
            long stretch = 0;
            for (byte[] event : recording.events) {
                stretch += event[Recording.TYPE] == LogEvent.TABLE_MAP && stretch < 1L << 32 ? 1L << 31 : 0;
                ByteBuffer header = Recording.header(event);
                header.putInt(Recording.END_IN_FILE, header.getInt(Recording.END_IN_FILE) + (int) stretch);
            }
            FilePlace end = (FilePlace) recording.end;
            assertThat(recording.play(recording.events)).hasSize(3);
            assertThat(recording.reached())
                    .isEqualTo(new FilePlace(end.server(), end.file(), end.offset() + (1L << 32)));
        });
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL"})
    void aLinkCutBetweenATableMapAndItsRowsReplaysTheWholeTransaction(Server server) {
        record(server, TABLE, TWO_TRANSACTIONS, recording -> {
            int secondMap = IntStream.range(0, recording.events.size())
                    .filter(i -> recording.events.get(i)[Recording.TYPE] == LogEvent.TABLE_MAP)
                    .toArray()[1];
            assertThat(recording.play(recording.events.subList(0, secondMap + 1)))
                    .hasSize(1);
            assertThat(recording.transcript.catchUp()).hasSize(3);
        });
    }

    private static void record(Server server, String setup, String changes, Consumer<Recording> test) {
        try (TestDatabase database = servers.newDatabase(server)) {
            database.execute(setup);
            try (BinlogTranscript transcript = new BinlogTranscript(database.followerUrl(), "t")) {
                database.execute(changes);
                test.accept(new Recording(transcript));
            } finally {
                if (setup.contains(BinlogServerTest.GTIDS_ON)) {
                    database.execute(BinlogServerTest.GTIDS_OFF);
                }
            }
        }
    }

    /** Empty if the edits do not fit. Whatever is printed must be JSON. */
    private static String edited(byte[] document, byte[] edits) {
        byte[] json = JsonEdits.apply(new Bytes(document, 0, document.length), new Bytes(edits, 0, edits.length));
        String text = json == null ? "" : new String(json, UTF_8);
        try (JsonParser parser = new JsonFactory().createParser(text)) {
            parser.nextToken();
            parser.skipChildren();
            return text;
        } catch (IOException e) {
            throw new AssertionError(text, e);
        }
    }

    private static RowBuffer startedRow() {
        RowBuffer row = new RowBuffer(1024);
        row.startRow(1);
        return row;
    }
}
