package dev.rowhaul.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.cli.Program.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImportChameleonTest {
    private static final String SMALL = """
            pg_conn: {host: pg.example, user: loader, database: dw}
            sources:
              shop:
                type: mysql
                db_conn: {host: my.example, user: reader}
                schema_mappings: {shop: raw}
            """;

    @TempDir
    Path folder;

    @Test
    void translatesEveryKeyOrSaysWhyNot() throws IOException {
        Outcome outcome = translate("""
                pid_dir: /run/replica
                log_dir: /var/log/replica
                log_dest: file
                log_level: info
                log_days_keep: 3
                rollbar_key: hush-alerts
                rollbar_env: live
                fillfactor: {"70": {tables: [shop.orders]}}
                type_override:
                  tinyint(1): {override_to: boolean, override_tables: ["*"]}
                  char(36): {override_to: uuid, override_tables: [shop.Orders, crm.unlisted]}
                pg_conn: {host: "::1", port: "5433", user: a@b, password: "hush${one", database: my dw, charset: utf8}
                sources:
                  main:
                    type: mysql
                    db_conn: {host: my.example, port: 3307, user: reader, password: hush-two, connect_timeout: 30}
                    schema_mappings: {shop: Raw, crm: crm}
                    limit_tables: [crm.people, crm.notes]
                    skip_tables: [crm.notes, shop.tmp]
                    grant_select_to: [analyst]
                    skip_events:
                      insert: [shop.log]
                      update:
                      delete: [shop]
                    on_error_replay: continue
                    my_server_id: 100
                    lock_timeout: 120s
                    replica_batch_size: 1
                    replay_max_rows: 1
                    batch_retention: 1 day
                    copy_max_memory: 300M
                    copy_mode: file
                    out_dir: /tmp
                    sleep_loop: 1
                    on_error_read: exit
                    auto_maintenance: disabled
                    gtid_enable: false
                    keep_existing_schema: No
                    net_read_timeout: 600
                  legacy:
                    type: pgsql
                    db_conn: {host: old.example, user: reader, database: erp}
                    schema_mappings: {sales: erp_sales}
                    skip_tables: [sales.tmp]
                    keep_existing_schema: Yes
                    grant_select_to: [analyst]
                    on_error_replay: exit
                """).exited(0).hides("hush");

        assertThat(outcome.out()).isEqualToNormalizingNewlines("""
                # Export TARGET_PASSWORD: the password of target.
                # Export MAIN_SHOP_PASSWORD: the password of main_shop.
                # Export MAIN_CRM_PASSWORD: the password of main_crm.
                target:
                  url: "postgresql://a%40b@[::1]:5433/my%20dw"
                  password: ${TARGET_PASSWORD}
                sources:
                  main_shop:
                    url: "mysql://reader@my.example:3307/shop?connect_timeout=30"
                    password: ${MAIN_SHOP_PASSWORD}
                    schema: Raw
                    defaults:
                      names: keep
                      types:
                        "tinyint(1)": boolean
                      grant_select_to: [analyst]
                      adopt: true
                      evolve: true
                      on_reject: set_aside
                      skip_events: [delete]
                    tables:
                      "*": {}
                      Orders:
                        types:
                          "char(36)": uuid
                      log:
                        skip_events: [insert, delete]
                      tmp:
                        skip: true
                  main_crm:
                    url: "mysql://reader@my.example:3307/crm?connect_timeout=30"
                    password: ${MAIN_CRM_PASSWORD}
                    schema: crm
                    defaults:
                      names: keep
                      types:
                        "tinyint(1)": boolean
                      grant_select_to: [analyst]
                      adopt: true
                      evolve: true
                      on_reject: set_aside
                    tables:
                      people: {}
                      notes:
                        skip: true
                  legacy:
                    url: postgresql://reader@old.example/erp
                    schema: erp_sales
                    defaults:
                      names: keep
                      adopt: true
                    tables:
                      "sales.*": {}
                      sales.tmp:
                        skip: true
                """);
        assertThat(outcome.err())
                .doesNotContain("unknown key")
                .contains(("pid_dir log_dir log_dest log_level log_days_keep rollbar_key rollbar_env fillfactor"
                                + " pg_conn.charset my_server_id lock_timeout replica_batch_size replay_max_rows"
                                + " batch_retention copy_max_memory copy_mode out_dir sleep_loop on_error_read"
                                + " auto_maintenance gtid_enable net_read_timeout legacy.grant_select_to"
                                + " legacy.on_error_replay skip_events.insert skip_events.delete TIMESTAMP")
                        .split(" "));
    }

    @Test
    void reportsAllMissingKeysTogetherUnlessTheirSourceIsLeftOut() throws IOException {
        String file = SMALL + "  spare:\n    db_conn: {host: x.example}\n";

        assertThat(translate(file.replace(", database: dw", "")).exited(2).error())
                .contains(
                        "pg_conn.database",
                        "sources.spare.type",
                        "sources.spare.db_conn.user",
                        "sources.spare.schema_mappings",
                        "--source");
        assertThat(translate(file, "--source", "shop").exited(0).out()).doesNotContain("spare");
        assertThat(translate("log_level: info").exited(2).error()).contains("lacks pg_conn, sources.");
    }

    @Test
    void warnsOfAnUnknownKeyAndAnUnmappedSchema() throws IOException {
        Outcome outcome = translate(
                        SMALL + "    skip_table: [shop.a]\n    limit_tables: [raw.b]\n    my_server_id: 9\n")
                .exited(0);

        assertThat(outcome.err())
                .contains("line 7: unknown key `skip_table`", "Did you mean `skip_tables`?")
                .contains("limit_tables names the schema raw, which is not mapped");
        assertThat(outcome.out()).contains("server_id: 9", "\"*\": {}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            type: mysql | type: oracle          | one of mysql, pgsql
            pg.example  | /var/run/postgresql   | connects by TCP
            {shop: raw} | {shop: raw, crm: raw} | shares its target schema
            {shop: raw} | {}                    | is empty
            type: mysql | skip_tables: [a]      | schema.table
            type: mysql | skip_tables: [shop.*] | takes literally
            """)
    void refusesWhatItCannotTranslate(String old, String replacement, String message) throws IOException {
        assertThat(translate(SMALL.replace(old, replacement)).exited(2).error()).contains(", line ", message);
    }

    private Outcome translate(String text, String... options) throws IOException {
        Path file = Files.writeString(folder.resolve("default.yml"), text);
        return Program.inThisJvm(Stream.concat(Stream.of("import", "chameleon", file.toString()), Stream.of(options))
                .toArray(String[]::new));
    }
}
