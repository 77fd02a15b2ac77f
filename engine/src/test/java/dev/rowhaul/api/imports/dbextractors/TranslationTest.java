package dev.rowhaul.api.imports.dbextractors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowhaul.api.ConfigWriter;
import dev.rowhaul.api.imports.Imported;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Nothing here connects. */
class TranslationTest {
    private static final String LOGIN = "user: ro, password: hush-hush, database: shop";
    private static final String TABLE = "source_name: Loans, output_schema: raw, output_name: loans";
    private static final String TUNNEL = "ssh_address_or_host: gate.example, ssh_username: tun, ssh_pkey: /keys/id";

    @TempDir
    Path folder;

    @Test
    void printsJsonAsAFileWithoutItsPassword() throws IOException {
        Imported imported = read("""
                {"DIALECT": "mysql", "connection_mode": "direct",
                \t"SOURCE_DB": {"host": "db.example", "user": "r@o", "password": "${hush", "database": "library"},
                \t"TABLE": {"source_name": "Loans", "output_schema": "raw", "output_name": "Loans \\u017e",
                \t\t"excluded_columns": ["Pin", "LoanID"], "where_clause": "a > '${x}'"},
                \t"LOAD_SETTINGS": {"load_method": "Hash", "primary_column": "LoanID", "hash_exclude_columns": ["SeenAt"]}}
                """);

        assertThat(imported.warnings()).isEmpty();
        assertThat(ConfigWriter.lines(imported.config())).isEqualTo("""
                # Export TARGET_URL: a database's URL.
                # Export LIBRARY_PASSWORD: the password of library.
                target: ${TARGET_URL}
                sources:
                  library:
                    url: "mysql://r%40o@db.example/library"
                    password: ${LIBRARY_PASSWORD}
                    schema: raw
                    defaults:
                      layout: tracked
                      names: mage
                      adopt: true
                    tables:
                      Loans:
                        as: "Loans ž"
                        strategy: hash_diff
                        key: [LoanID]
                        exclude: [Pin]
                        where: "a > '$${x}'"
                        hash_exclude: [SeenAt]
                """.lines().toList());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mysql    | batch_size: 5, num_parallel: 2, conflict_columns: [a], pagination_mode: x | strategy: full on_delete: delete
            mysql    | resume_full_load: ' Ano', primary_key_column: id | strategy: id_watermark key: [id]
            mysql    | resume_full_load: ne, primary_column: ''         | strategy: full on_delete: delete
            mysql    | load_method: hash_diff, ignore_hash: 1           | strategy: full on_delete: delete
            mysql    | load_method: hash, hash_column: Chk, hash_include_columns: [a] | strategy: hash_diff ignore_missing_columns: true hash_column: chk hash_include: [a]
            mysql    | load_method: id_watermark, compute_row_hash: false | strategy: id_watermark hash_column: none
            mysql    | load_method: hash, primary_column: k, surrogate_key_enabled: t, surrogate_key_definition: a+b | strategy: hash_diff key: [{k: "a+b"}]
            mysql    | load_method: hash, primary_column: k, surrogate_key_definition: a+b | strategy: hash_diff key: [k]
            mysql    | load_method: incremental, updated_at_column: u, created_at_column: c, days_back: 0 | strategy: incremental cursor: u cursor_fallback: c days_back: 14
            mysql    | load_method: incremental, updated_at_column: u, days_back: '3' | strategy: incremental cursor: u days_back: 3
            mysql    | load_method: incremental, updated_at_column: u, days_back: null | strategy: incremental cursor: u days_back: 547
            mysql    | load_method: incremental, updated_at_column: u, incremental_lookback_hours: 6 | strategy: incremental cursor: u lookback: 6h
            firebird | load_method: incremental, updated_at_column: u, incremental_date_column: D, incremental_date_column_fallback: E | strategy: incremental cursor: D cursor_fallback: E serial_dates: true days_back: 547
            firebird | load_method: incremental, incremental_parent_table: P, incremental_parent_date_column: D | strategy: parent_incremental on_delete: delete cursor: D serial_dates: true days_back: 547 parent: table: P columns: [parent_id] references: [id]
            mssql    | load_method: full_by_source                      | strategy: full hash_column: none on_delete: delete
            mssql    | load_method: full_by_source, multi_source: y, partition_by_source: true, compute_row_hash: true | strategy: full_by_source label: shop on_delete: delete partition: column: _source by: list
            mssql    | load_method: full_by_source, source_label: east, source_column: origin | strategy: full_by_source label: east label_column: origin hash_column: none on_delete: delete
            postgres | load_method: hash, partition_by: {column: _day, mode: range_year}, partition_by_source: true | strategy: hash_diff partition: column: _day by: year
            postgres | load_method: hash, partition_by: false           | strategy: hash_diff
            """)
    void translatesLoadSettings(String dialect, String load, String settings) throws IOException {
        Imported imported = read(config(dialect, "host: db.example", "", load, ""));

        assertThat(flat(imported)).endsWith("as: loans " + settings);
        assertThat(imported.warnings()).isEmpty();
    }

    @Test
    void aSelectionKeepsTheKeyAndTheCursor() throws IOException {
        String load = "load_method: incremental, primary_column: id, updated_at_column: u";

        assertThat(flat(read(config("postgres", "host: h", "selected_columns: [a]", load, ""))))
                .contains("public.Loans:")
                .doesNotContain("columns");
        assertThat(flat(read(config(
                        "mssql",
                        "host: h",
                        "selected_columns: [a], only_selected_columns: YES, excluded_columns: [u, b]",
                        load,
                        ""))))
                .contains("dbo.Loans:", "columns: [id, u, a] exclude: [b] ignore_missing_columns: true");
    }

    @Test
    void readsTheLegacyShape() throws IOException {
        Imported imported = read("""
                {DIALECT: firebird, TABLE_NAME: LOANS, OUTPUT_SCHEMA: raw, OUTPUT_TABLE: loans, EMPTY_ROWS_OK: a,
                 BATCH_SIZE: 5, DEBUG: true, TARGET_DB: {}, FINGERPRINT: {mode: datsave}, PRIVATE_HOST: 10.0.0.5,
                 CONNECTION_PARAMS: {user: ro, password: 007, port: '3051', database: 'D:\\\\data\\\\shop.fdb'},
                 SSH_PARAMS: {%s, ssh_port: 2222.0}}
                """.formatted(TUNNEL));

        assertThat(imported.warnings()).isEmpty();
        assertThat(imported.config().sources().get(0).password().value()).isEqualTo("007");
        assertThat(flat(imported))
                .contains(
                        "shop: url: \"firebird://ro@10.0.0.5:3051/D%3A%5Cdata%5Cshop.fdb\"",
                        "ssh: host: gate.example port: 2222 user: tun key: /keys/id mode: auto charset: WIN1250 schema: raw",
                        "LOANS: as: loans strategy: full allow_empty: true");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            host: h, connection_mode: direct                  | mysql://ro@h/shop password: ${SHOP_PASSWORD} schema
            port: 3307                                        | mysql://ro@localhost:3307/shop password: ${SHOP_PASSWORD} ssh: host: gate.example user: tun key: /keys/id schema
            host: h, remote_bind_address: [127.0.0.1, 3308]   | mysql://ro@127.0.0.1:3308/shop password: ${SHOP_PASSWORD} ssh: host: gate.example user: tun key: /keys/id schema
            host: h, ssh_host_key_checking: Strict            | mode: auto host_key_checking: strict
            """)
    void choosesTheWayToTheSource(String source, String expected) throws IOException {
        assertThat(flat(read(config("mysql", source + ", " + TUNNEL, "", "", ""))))
                .contains(expected);
    }

    @Test
    void gathersTablesAndLabelsEachDatabase() throws IOException {
        String one = config("mysql", "host: h", "", "", "");
        String several = config("mysql", "host: h", "", "", "DATABASES: [shop, ' west', '']");

        Imported imported = read("[" + one + "," + one.replace("oans", "ines") + "," + several + "]");

        assertThat(imported.config().sources())
                .map(source -> source.name() + " " + source.tables().keySet())
                .containsExactly("shop [Loans, Lines]", "shop_2 [Loans]", "west [Loans]");
        assertThat(flat(imported)).containsOnlyOnce("label: shop").containsOnlyOnce("label: west");
    }

    @Test
    void warnsOfUnknownKeysAndOfAnotherMethod() throws IOException {
        Imported imported = read(config(
                "mysql",
                "host: h, pasword: hush",
                "wher_clause: x",
                "load_method: abra_watermark, days_bak: 1",
                "DATABASE: x"));

        assertThat(String.join("\n", imported.warnings()))
                .contains(
                        "`pasword` in `SOURCE_DB`. Did you mean `password`?",
                        "`wher_clause` in `TABLE`. Did you mean `where_clause`?",
                        "`days_bak` in `LOAD_SETTINGS`. Did you mean `days_back`?",
                        "`DATABASE` in the file. Did you mean `DATABASES`?",
                        "abra_watermark runs as hash_diff")
                .doesNotContain("hush");
    }

    @Test
    void reportsAllThatIsMissingAtOnce() throws IOException {
        Path file = Files.writeString(
                folder.resolve("a.yaml"),
                "{connection_mode: ssh, LOAD_SETTINGS: {load_method: incremental}, SOURCE_DB: {user: ''}}");

        assertThatThrownBy(() -> new Extraction(file, null, new Warehouse(Map.of(), null)))
                .hasMessageContainingAll(
                        "TABLE.source_name, TABLE.output_schema, TABLE.output_name, LOAD_SETTINGS.updated_at_column,",
                        "SOURCE_DB.user, SOURCE_DB.password, SOURCE_DB.database, SOURCE_DB.ssh_address_or_host,",
                        "SOURCE_DB.ssh_username, SOURCE_DB.ssh_pkey, DIALECT",
                        "DBX_TARGET_DSN");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            oracle | host: h                      |                            | `DIALECT` must be one of mysql,
            mysql  | host: h                      | load_method: merge         | `load_method` must be one of full,
            mysql  | host: 'h/other?user=x'       |                            | `host` must be one host name
            mysql  | host: h, port: x             |                            | `port` must be a whole number
            mysql  | host: h, time_zone: SYSTEM   |                            | `time_zone` must be an offset
            mysql  | host: h                      | partition_by_source: true  | needs labelled rows
            mysql  | host: h                      | partition_by: {mode: list} | has no `column`
            """)
    void refusesAWrongValue(String dialect, String source, String load, String message) {
        assertThatThrownBy(() -> read(config(dialect, source, "", load == null ? "" : load, "")))
                .hasMessageContaining(message);
    }

    private static String config(String dialect, String source, String table, String load, String top) {
        return "{DIALECT: %s, SOURCE_DB: {%s, %s}, TABLE: {%s, %s}, LOAD_SETTINGS: {%s}, %s}"
                .formatted(dialect, LOGIN, source, TABLE, table, load, top);
    }

    private Imported read(String text) throws IOException {
        Path file = Files.writeString(folder.resolve("config"), text);
        return DbextractorsFiles.read(List.of(file), null, new Warehouse(Map.of(), null));
    }

    private static String flat(Imported imported) {
        return String.join(" ", ConfigWriter.lines(imported.config())).replaceAll(" +", " ");
    }
}
