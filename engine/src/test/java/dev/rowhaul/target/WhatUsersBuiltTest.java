package dev.rowhaul.target;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.run.Event;
import dev.rowhaul.run.TableResult;
import dev.rowhaul.sync.SyncOption;
import dev.rowhaul.table.Setting;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WhatUsersBuiltTest extends TargetSuite {
    /** Everything about the schema that should outlive a reload, with no oid in it. */
    private static final String DEFINITIONS = """
            WITH r AS (SELECT * FROM pg_class WHERE relnamespace IN ('copy'::regnamespace, 'public'::regnamespace))
            SELECT concat_ws(' ', relname, relkind, relowner::regrole, reloptions, relrowsecurity, relreplident, relispopulated,
              (SELECT array_agg(a::text ORDER BY a::text) FROM unnest(coalesce(relacl, acldefault('r', relowner))) a),
              obj_description(oid, 'pg_class')) FROM r
            UNION ALL SELECT concat_ws(' ', relname, attname, attacl, attnotnull, col_description(r.oid, attnum),
              nullif(attstattarget, -1), 'n_distinct=9' = ANY (attoptions || '{}'), pg_get_expr(adbin, adrelid))
              FROM r JOIN pg_attribute ON attrelid = r.oid AND attnum > 0 AND relkind <> 'i'
              LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
            UNION ALL SELECT concat(pg_get_indexdef(indexrelid), indisclustered) FROM r JOIN pg_index ON indrelid = r.oid
            UNION ALL SELECT concat(conname, pg_get_constraintdef(k.oid), obj_description(k.oid, 'pg_constraint'))
              FROM r JOIN pg_constraint k ON conrelid = r.oid
            UNION ALL SELECT concat(pg_get_triggerdef(g.oid), tgenabled, obj_description(g.oid, 'pg_trigger'))
              FROM r JOIN pg_trigger g ON tgrelid = r.oid AND NOT tgisinternal
            UNION ALL SELECT p::text FROM pg_policies p
            UNION ALL SELECT pg_get_statisticsobjdef(oid) FROM pg_statistic_ext
            ORDER BY 1
            """;

    private String role;

    @BeforeEach
    void load() {
        source.execute("""
                CREATE TABLE item (id int PRIMARY KEY, name varchar(10), price int);
                CREATE INDEX by_name ON item (name);
                INSERT INTO item VALUES (1, 'pen', 5), (2, 'ink', 7), (3, 'pad', 9)
                """);
        sync();
        role = target.newRole();
        source.execute("UPDATE item SET price = 6 WHERE id = 1; DELETE FROM item WHERE id = 3");
    }

    private void buildWhatASwapCarries() {
        target.execute("""
                CREATE VIEW cheap WITH (security_barrier) AS SELECT id, name, price FROM copy.item WHERE price < 7;
                CREATE VIEW cheap_names AS SELECT name FROM cheap;
                GRANT SELECT ON cheap, cheap_names TO %1$s;
                COMMENT ON VIEW cheap IS 'it''s cheap?';
                COMMENT ON COLUMN cheap.name IS 'a name';
                GRANT SELECT ON copy.item TO %1$s WITH GRANT OPTION;
                GRANT UPDATE (price) ON copy.item TO PUBLIC;
                COMMENT ON TABLE copy.item IS 'mine';
                COMMENT ON COLUMN copy.item.price IS 'in cents';
                CREATE UNIQUE INDEX "My Index" ON copy.item (lower(name)) WHERE price > 0;
                COMMENT ON INDEX copy."My Index" IS 'unique names';
                ALTER TABLE copy.item SET (fillfactor = 80), ALTER price SET STATISTICS 500, ENABLE ROW LEVEL SECURITY,
                  ALTER price SET (n_distinct = 9), REPLICA IDENTITY FULL, CLUSTER ON item_pkey;
                CREATE POLICY own ON copy.item FOR SELECT TO %1$s USING (id > 0);
                ALTER DEFAULT PRIVILEGES GRANT DELETE ON TABLES TO %1$s
                """.formatted(role));
    }

    private void buildWhatIsBetterMerged() {
        target.execute("""
                CREATE MATERIALIZED VIEW total AS SELECT max(price) AS top FROM copy.item;
                CREATE UNIQUE INDEX ON total (top);
                CREATE TABLE review (item int CONSTRAINT of_item REFERENCES copy.item ON DELETE CASCADE);
                COMMENT ON CONSTRAINT of_item ON review IS 'no orphans';
                INSERT INTO review VALUES (1);
                CREATE TABLE audit (what text);
                CREATE FUNCTION log() RETURNS trigger LANGUAGE plpgsql AS
                  $$ BEGIN INSERT INTO public.audit VALUES (TG_OP || ' ' || OLD.id); RETURN NULL; END $$;
                CREATE TRIGGER logged AFTER UPDATE OR DELETE ON copy.item FOR EACH ROW EXECUTE FUNCTION log();
                COMMENT ON TRIGGER logged ON copy.item IS 'audit';
                ALTER TABLE copy.item ADD CONSTRAINT positive CHECK (price > 0), ALTER name SET NOT NULL,
                  ALTER price SET DEFAULT 1;
                CREATE STATISTICS item_stats ON id, price FROM copy.item
                """);
    }

    @Test
    void aSwapCarriesViewsGrantsCommentsIndexesAndPolicies() {
        buildWhatASwapCarries();
        List<String> before = target.rows(DEFINITIONS);
        String old = oid("copy.item");

        assertThat(reload().notes()).isEmpty();

        assertThat(oid("copy.item")).isNotEqualTo(old);
        assertThat(target.rows(DEFINITIONS)).isEqualTo(before);
        assertThat(target.rows("TABLE cheap")).containsExactly("1|pen|6");
    }

    @Test
    void theServersWayOfSpellingSqlChangesNothing() {
        buildWhatASwapCarries();
        target.execute("CREATE VIEW paths AS SELECT name || '\\n' AS path FROM copy.item");
        String old = oid("copy.item");
        target.executeAsAdmin("""
                ALTER ROLE %1$s_owner SET quote_all_identifiers = on;
                ALTER ROLE %1$s_owner SET standard_conforming_strings = off;
                ALTER ROLE %1$s_owner SET transform_null_equals = on""".formatted(target.name()));
        source.execute("ALTER TABLE item ALTER name TYPE text, ALTER price TYPE bigint, ADD seen date");

        reload();
        source.execute("UPDATE item SET seen = '2020-01-02' WHERE id = 2");
        sync();
        source.execute("UPDATE item SET seen = NULL WHERE id = 2");

        assertThat(sync().strategy()).isEqualTo("hash_diff");
        assertThat(oid("copy.item")).isNotEqualTo(old);
        assertThat(target.rows("SELECT * FROM copy.item ORDER BY id")).containsExactly("1|pen|6|NULL", "2|ink|7|NULL");
        assertThat(target.rows("SELECT ascii(right(path, 2)) FROM paths")).containsOnly("92");
    }

    @Test
    void anotherOwnerStays() {
        target.execute("GRANT USAGE, CREATE ON SCHEMA copy TO " + role + "; ALTER TABLE copy.item OWNER TO " + role);
        List<String> before = target.rows(DEFINITIONS);
        String old = oid("copy.item");
        reload();
        assertThat(oid("copy.item")).isNotEqualTo(old);
        assertThat(target.rows(DEFINITIONS)).isEqualTo(before);
    }

    @Test
    void triggersAndForeignKeysSeeOnlyTheRowsThatChanged() {
        buildWhatIsBetterMerged();
        List<String> before = target.rows(DEFINITIONS);

        TableResult result = reload();

        assertThat(List.of(result.inserted(), result.updated(), result.deleted()))
                .containsExactly(0L, 1L, 1L);
        assertThat(target.rows("TABLE audit")).containsExactlyInAnyOrder("UPDATE 1", "DELETE 3");
        assertThat(target.rows("TABLE review")).containsExactly("1");
        assertThat(target.rows(DEFINITIONS)).isEqualTo(before);
    }

    @Test
    void aWiderColumnCarriesEverythingAndRecreatesTheViews() {
        buildWhatIsBetterMerged();
        buildWhatASwapCarries();
        List<String> before = target.rows(DEFINITIONS);
        source.execute("ALTER TABLE item ALTER price TYPE bigint; UPDATE item SET price = 5000000000 WHERE id = 2");

        assertThat(sync().notes()).containsExactly("changes the column price from integer to bigint");

        assertThat(target.rows(DEFINITIONS)).isEqualTo(before);
        assertThat(columns("cheap")).contains("price bigint");
        assertThat(target.rows("TABLE cheap_names")).containsExactly("pen");
        assertThat(target.rows("TABLE total")).containsExactly("5000000000");
        assertThat(target.rows("TABLE review")).containsExactly("1");
    }

    @Test
    void aPublishedTableIsMergedEvenWhenAColumnWidens() {
        target.execute("CREATE PUBLICATION onward FOR TABLE copy.item; CREATE VIEW v AS SELECT price FROM copy.item");
        String old = oid("copy.item");
        source.execute("ALTER TABLE item ALTER price TYPE bigint");
        reload();
        assertThat(oid("copy.item")).isEqualTo(old);
        assertThat(target.rows("SELECT * FROM v ORDER BY 1")).containsExactly("6", "7");
        assertThat(columns("v")).containsExactly("price bigint");
    }

    @Test
    void aViewOfAnotherRoleIsLeftAloneByMerging() {
        target.executeAsAdmin("CREATE VIEW theirs AS SELECT * FROM copy.item; GRANT SELECT ON theirs TO PUBLIC");
        reload();
        assertThat(target.rows("SELECT id, price FROM theirs ORDER BY 1")).containsExactly("1|6", "2|7");
    }

    @Test
    void aFunctionOnTheRowTypeAndAnAddedColumnSurvive() {
        target.execute("""
                CREATE FUNCTION label(i copy.item) RETURNS text LANGUAGE sql AS 'SELECT upper(i.name)';
                ALTER TABLE copy.item ADD remark text; UPDATE copy.item SET remark = 'mine ' || id
                """);
        reload();
        assertThat(target.rows("SELECT label(i), price, remark FROM copy.item i ORDER BY id"))
                .containsExactly("PEN|6|mine 1", "INK|7|mine 2");
    }

    @Test
    void whatIsBuiltDuringTheLoadSurvivesToo() {
        listener = event -> {
            if (event.equals(new Event.Phase("copy.item", "index"))) {
                target.execute("ALTER TABLE copy.item ADD remark text DEFAULT 'late'");
            }
        };
        assertThat(reload().notes()).anyMatch(note -> note.contains("altered during the load"));
        assertThat(target.rows("SELECT price, remark FROM copy.item ORDER BY id"))
                .containsExactly("6|late", "7|late");
    }

    @Test
    void aDeleteThatWouldCascadeIsBlocked() {
        buildWhatIsBetterMerged();
        target.execute("INSERT INTO review VALUES (3)");
        for (SyncOption[] options : new SyncOption[][] {{}, {SyncOption.FULL}}) {
            assertThat(failure(5, options)).contains("copy.item", "id=3", "review", "of_item");
            assertThat(target.rows("SELECT count(*) FROM review UNION ALL SELECT price FROM copy.item WHERE id = 1"))
                    .containsExactly("2", "5");
        }
    }

    @Test
    void tablesTiedByAForeignKeyChangeTogether() {
        source.execute("CREATE TABLE a_line (id int PRIMARY KEY, item int); INSERT INTO a_line VALUES (1, 1), (2, 2)");
        sync();
        target.execute("ALTER TABLE copy.a_line ADD FOREIGN KEY (item) REFERENCES copy.item");
        source.execute("""
                INSERT INTO item VALUES (4, 'new', 1); UPDATE a_line SET item = 4 WHERE id = 1;
                DELETE FROM a_line WHERE id = 2; DELETE FROM item WHERE id < 4
                """);
        sync();
        assertThat(target.rows("SELECT l.id, name FROM copy.a_line l FULL JOIN copy.item i ON i.id = l.item"))
                .containsExactly("1|new");
    }

    @Test
    void aParentAndItsChildInOneTableGoTogether() {
        source.execute(
                "CREATE TABLE node (id int PRIMARY KEY, up int); INSERT INTO node VALUES (1, NULL), (2, 1), (3, 2)");
        sync();
        target.execute("ALTER TABLE copy.node ADD FOREIGN KEY (up) REFERENCES copy.node");
        source.execute("DELETE FROM node WHERE id > 1");
        sync();
        assertThat(target.rows("TABLE copy.node")).containsExactly("1|NULL");
    }

    @Test
    void aUniqueValueCanPassFromRowToRow() {
        source.execute("DELETE FROM item; INSERT INTO item SELECT n, 'x', n FROM generate_series(1, 40) n");
        sync();
        target.execute("ALTER TABLE copy.item ADD UNIQUE (price)");
        source.execute("UPDATE item SET price = price + 1");
        assertThat(sync().updated()).isEqualTo(40);
        assertThat(target.value("SELECT count(*) FROM copy.item WHERE price = id + 1"))
                .isEqualTo("40");
    }

    @Test
    void twoRowsCanTradeUniqueValues() {
        target.execute("CREATE UNIQUE INDEX ON copy.item (name)");
        source.execute("UPDATE item SET name = CASE id WHEN 1 THEN 'ink' ELSE 'pen' END");
        assertThat(sync().updated()).isEqualTo(2);
        assertThat(target.rows("SELECT name FROM copy.item ORDER BY id")).containsExactly("ink", "pen");
    }

    @Test
    void newTablesGetDefaultPrivilegesAndConfiguredGrants() {
        String other = target.newRole();
        target.execute("ALTER DEFAULT PRIVILEGES IN SCHEMA copy GRANT INSERT ON TABLES TO " + other);
        set(Setting.GRANT_SELECT_TO, List.of(role));
        source.execute("CREATE TABLE fresh (id int)");
        sync();
        assertThat(target.value("SELECT has_table_privilege('" + other + "', 'copy.fresh', 'INSERT')"))
                .isEqualTo("t");
        assertThat(target.rows("SET ROLE " + role
                        + "; SELECT count(*) FROM copy.item UNION ALL SELECT count(*) FROM copy.fresh"))
                .containsExactly("2", "0");
    }

    @Test
    void commentsFollowTheSourceUntilTheUserWritesOne() {
        source.execute("COMMENT ON TABLE item IS 'first'; COMMENT ON COLUMN item.name IS 'first'");
        sync();
        target.execute("COMMENT ON COLUMN copy.item.name IS 'mine'");
        source.execute("COMMENT ON TABLE item IS 'second'; COMMENT ON COLUMN item.name IS 'second'");
        reload();
        assertThat(target.value(
                        "SELECT obj_description('copy.item'::regclass), col_description('copy.item'::regclass, 2)"))
                .isEqualTo("second|mine");
    }

    @Test
    void finerSettingsOutliveAReloadAndAWiderColumn() {
        String settings = """
                SELECT concat(attname, attcollation::regcollation) FROM pg_attribute WHERE attrelid = 'copy.item'::regclass AND attnum > 0
                UNION ALL SELECT concat(relname, reloptions, coalesce(relacl, acldefault('r', relowner)))
                  FROM pg_class WHERE relnamespace = 'copy'::regnamespace
                UNION ALL SELECT concat(attstattarget) FROM pg_attribute WHERE attrelid = to_regclass('copy.doubled')
                UNION ALL SELECT concat(stxname, stxstattarget) FROM pg_statistic_ext
                ORDER BY 1""";
        int length = 10;
        for (String change : List.of(
                "CREATE STATISTICS both_ways ON id, price FROM copy.item; ALTER STATISTICS both_ways SET STATISTICS 7",
                "ALTER TABLE copy.item ALTER name TYPE varchar(10) COLLATE \"C\"",
                "ALTER INDEX copy.item_pkey SET (fillfactor = 70)",
                "CREATE INDEX doubled ON copy.item ((price * 2)); ALTER INDEX copy.doubled ALTER 1 SET STATISTICS 9",
                "GRANT USAGE ON SCHEMA copy TO @; GRANT SELECT ON copy.item TO @ WITH GRANT OPTION; SET ROLE @; GRANT SELECT ON copy.item TO PUBLIC; RESET ROLE")) {
            target.execute("DROP TABLE copy.item");
            sync();
            target.execute(change.replace("@", role));
            List<String> before = target.rows(settings);

            reload();
            assertThat(target.rows(settings)).as(change).isEqualTo(before);

            source.execute("ALTER TABLE item ALTER name TYPE varchar(" + ++length + ")");
            sync();
            assertThat(target.rows(settings)).as(change).isEqualTo(before);
        }
    }

    @Test
    void aPrimaryKeyOfTheUsersOwnStays() {
        for (String change : List.of(
                "ALTER INDEX copy.item_pkey RENAME TO mine",
                "ALTER TABLE copy.item DROP CONSTRAINT mine, ADD CONSTRAINT mine PRIMARY KEY (name)")) {
            target.execute(change);
            sync();
            reload();
            assertThat(
                            target.rows(
                                    "SELECT conname FROM pg_constraint WHERE conrelid = 'copy.item'::regclass AND contype = 'p'"))
                    .containsExactly("mine");
            assertThat(target.rows("TABLE copy.item ORDER BY id")).containsExactly("1|pen|6", "2|ink|7");
        }
    }

    @Test
    void theRowsOfATableThatInheritsAreNotDeleted() {
        target.execute("CREATE TABLE extra () INHERITS (copy.item); INSERT INTO extra VALUES (9, 'own', 1)");
        assertThat(failure(5, SyncOption.FULL)).contains("ALTER TABLE extra NO INHERIT");
        assertThat(target.rows("TABLE extra")).containsExactly("9|own|1");
    }
}
