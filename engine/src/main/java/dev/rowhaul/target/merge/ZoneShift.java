package dev.rowhaul.target.merge;

import dev.rowhaul.pg.Sql;
import dev.rowhaul.run.Failure;
import dev.rowhaul.table.Codec;
import dev.rowhaul.table.Setting;
import dev.rowhaul.target.shape.Field;
import dev.rowhaul.target.shape.FieldResolver;
import dev.rowhaul.target.shape.TargetTable;
import dev.rowhaul.target.stage.Stage;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;

/**
 * Keeps a takeover from moving local times to UTC unasked. Another tool may have stored instants in a column without a
 * zone as some server's clock showed them. That is no damage, and only the user can name the zone.
 */
final class ZoneShift {
    /** Under a zone that is UTC in winter only some rows are off; a few may just have been edited. */
    private static final int ONE_ROW_IN = 10;

    private final Stage stage;
    private final TargetTable target;

    ZoneShift(Stage stage) {
        this.stage = stage;
        this.target = stage.table().target();
    }

    void refuse() {
        if (target.plan().settings().get(Setting.TIME_ZONE).isPresent()) {
            return;
        }
        for (Field field : target.fields()) {
            if (FieldResolver.dropsZone(field.column(), field.type()) && !isNew(field)) {
                usualOffset(field).ifPresent(offset -> {
                    throw Failure.blocked("the column " + field.name() + " holds local times, mostly of " + offset
                            + ", which would all shift to UTC. Set `time_zone` to their zone, by a name such as"
                            + " Europe/Prague if it has summer time; or to UTC, to have them shifted.");
                });
            }
        }
    }

    /** Every zone is a whole number of quarter hours from UTC, and at most 14 hours. */
    private Optional<ZoneOffset> usualOffset(Field field) {
        String theirs = target.isGainingLabel() ? "true" : target.inSlice("t");
        return stage.table()
                .session()
                .first(
                        """
                        SELECT mode() WITHIN GROUP (ORDER BY shift) FILTER (WHERE zoned)::integer
                        FROM (SELECT extract(epoch FROM t._rowhaul_time - s._rowhaul_time) FROM %s s JOIN %s t USING (%s))
                            pairs (shift),
                          LATERAL (SELECT shift <> 0 AND mod(shift, 900) = 0 AND abs(shift) <= 14 * 3600) judged (zoned)
                        HAVING count(*) FILTER (WHERE zoned) * %s > count(*)
                        """.formatted(
                                        earliest(field, stage.sql(), "true"),
                                        earliest(field, target.sql(), theirs),
                                        "_rowhaul_here" + pairing(),
                                        ONE_ROW_IN),
                        row -> ZoneOffset.ofTotalSeconds(row.getInt(1)));
    }

    /** Of each group of rows that {@link #pairing} cannot tell apart. The other tool may have dropped the fraction. */
    private String earliest(Field field, String table, String condition) {
        return "(SELECT date_trunc('second', min(" + field.quoted() + ")) AS _rowhaul_time, true AS _rowhaul_here"
                + pairing() + " FROM " + table + " t WHERE " + condition + " AND isfinite(" + field.quoted()
                + ") GROUP BY 2" + pairing() + ")";
    }

    /** Those of the identifying columns that are neither shifted nor likely to be damaged, each after a comma. */
    private String pairing() {
        List<Field> sound = target.identity().stream()
                .filter(field -> !isNew(field))
                .filter(field -> target.plan().hasKey()
                        ? field.column().codec() != Codec.TIMESTAMPTZ
                                && field.column().codec() != Codec.BYTEA
                        : field.column().codec().isInteger())
                .toList();
        return sound.isEmpty() ? "" : ", " + Sql.list(sound, Field::quoted);
    }

    private boolean isNew(Field field) {
        return target.shape().added().contains(field.name());
    }
}
