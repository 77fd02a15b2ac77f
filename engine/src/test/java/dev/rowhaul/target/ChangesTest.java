package dev.rowhaul.target;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.connect.Endpoint;
import dev.rowhaul.run.Budget;
import dev.rowhaul.run.Run;
import dev.rowhaul.run.Tally;
import dev.rowhaul.source.Source;
import dev.rowhaul.source.postgres.PostgresSource;
import dev.rowhaul.table.BitsCodec;
import dev.rowhaul.table.Column;
import dev.rowhaul.table.Planner;
import dev.rowhaul.table.RowBuffer;
import dev.rowhaul.table.Setting;
import dev.rowhaul.table.TableName;
import dev.rowhaul.table.TablePlan;
import dev.rowhaul.target.claim.Claim;
import dev.rowhaul.target.claim.Claimed;
import dev.rowhaul.target.merge.Scope;
import dev.rowhaul.target.promote.Promote;
import dev.rowhaul.target.stage.Changes;
import dev.rowhaul.target.stage.Delivery;
import dev.rowhaul.target.stage.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Merges seeded logs of inserts, partial updates, key changes and deletes, and checks them against a plain map. */
class ChangesTest extends TargetSuite {
    private static final int KEYS = 12;

    private final Random random = new Random(20270102);
    private final Map<Integer, List<String>> model = new TreeMap<>(Map.of(0, List.of("a", "b")));
    private long sequence;

    @ParameterizedTest
    @EnumSource
    void theLastChangeOfEachKeyWins(Setting.Layout layout) {
        source.execute(
                "CREATE TABLE t (id int PRIMARY KEY, a varchar(20), b text); INSERT INTO t VALUES (0, 'a', 'b')");
        set(Setting.LAYOUT, layout);
        sync();
        TablePlan plan = plan();
        List<Column> columns = new ArrayList<>(plan.columns());
        columns.addAll(List.of(Changes.DELETE, Changes.SEQUENCE, Changes.ABSENT));
        columns.addAll(Changes.oldKey(plan));
        try (Target into = new Target(Endpoint.parse(target.ownerUrl(), null))) {
            for (int batch = 0; batch < 25; batch++) {
                RowBuffer log = new RowBuffer(1 << 20);
                for (int changes = 1 + random.nextInt(30); changes > 0; changes--) {
                    change(log);
                }
                try (Claim claim = into.claim()) {
                    Claimed table =
                            claim.add(plan, new Tally(new Run(Budget.defaults(), event -> {}), "shop", "copy.t"));
                    Stage stage = Stage.forChanges(table, false);
                    stage.write(table.session(), columns, log, () -> {});
                    stage.seal();
                    new Promote(List.of(new Delivery(stage, Scope.NONE, null, null, false))).commit();
                }
                assertThat(target.rows("SELECT id, a, b FROM copy.t"
                                + (plan.isTracked() ? " WHERE NOT _deleted_in_source" : "") + " ORDER BY id"))
                        .containsExactlyElementsOf(model.entrySet().stream()
                                .map(row -> row.getKey() + "|" + String.join("|", row.getValue()))
                                .toList());
            }
        }
    }

    private void change(RowBuffer log) {
        int key = random.nextInt(KEYS);
        List<String> before = model.remove(key);
        boolean delete = before != null && random.nextInt(5) == 0;
        int moved = random.nextInt(KEYS);
        int newKey = before == null || delete || model.containsKey(moved) || random.nextBoolean() ? key : moved;
        int absent = before == null || delete ? 0 : random.nextInt(4);
        List<String> after = new ArrayList<>();

        log.startRow(7);
        log.putInt(newKey);
        for (int column = 0; column < 2; column++) {
            boolean unsaid = (absent & (2 >> column)) != 0;
            after.add(unsaid ? before.get(column) : "v" + sequence + column);
            if (unsaid || delete) {
                log.putNull();
            } else {
                byte[] text = after.get(column).getBytes(UTF_8);
                log.putBytes(text, 0, text.length);
            }
        }
        log.putBoolean(delete);
        log.putLong(sequence++);
        BitsCodec.write(log, absent, 3);
        if (newKey == key && random.nextBoolean()) {
            log.putNull();
        } else {
            log.putInt(key);
        }
        if (!delete) {
            model.put(newKey, after);
        }
    }

    private TablePlan plan() {
        try (Source from = new PostgresSource(Endpoint.parse(source.readerUrl(), null), List.of())) {
            return new Planner(
                            from.describe(List.of(new TableName("public", "t"))).get(0), settings)
                    .plan("shop", from.origin(), new TableName("copy", "t"));
        }
    }
}
