package dev.rowhaul.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowhaul.api.ConfigFile;
import dev.rowhaul.model.project.Model;
import dev.rowhaul.model.project.ModelConfig;
import dev.rowhaul.model.project.Project;
import dev.rowhaul.model.project.Reference;
import dev.rowhaul.model.project.Selectors;
import dev.rowhaul.run.Failure;
import dev.rowhaul.testing.Fuzz;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProjectTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '%', textBlock = """
            SELECT 1                                          | line 1: the file must start with its header
            MODEL (~materialised table); SELECT 1             | line 2: unknown key
            MODEL (materialized tabel); SELECT 1              | must be one of view, table, incremental, snapshot
            MODEL (materialized = table); SELECT 1            | separated by a space alone
            MODEL (materialized table~tags [a]); SELECT 1     | line 2: the header needs a comma or )
            MODEL (tags [a, b); SELECT 1                      | needs a comma or ]
            MODEL (alias a, alias b); SELECT 1                | is set twice
            MODEL (~cursor at); SELECT 1                      | line 2: `cursor` is for `materialized incremental`
            MODEL (materialized incremental, lookback 1d); SELECT 1 | needs a `cursor`
            MODEL (materialized incremental, incremental_strategy merge); SELECT 1 | needs `unique_key`
            MODEL (materialized incremental, cursor a, lookback 2w); SELECT 1 | needs a span
            MODEL (materialized incremental, cursor a); TABLE __source("a.b") UNION TABLE __source("a.c") | needs `cursor_inputs`
            MODEL (materialized snapshot, unique_key a); SELECT 1 | needs `snapshot_strategy`
            MODEL (migrate_from m); SELECT 1                  | names the model itself
            MODEL (migrate_from db.s.t); SELECT 1             | another database
            MODEL (materialized incremental, migrate_force true); SELECT 1 | needs `migrate_from`
            MODEL (audits [uniq]); SELECT 1                   | Did you mean unique?
            MODEL (audits [unique]); SELECT 1                 | needs `column`
            MODEL ();~~SELECT * FROM __ref("mm")              | line 3: there is no model called mm. Did you mean m?
            MODEL ();~SELECT * FROM __ref('m')                | line 2: __ref takes exactly one name in double quotes
            MODEL ();~SELECT * FROM __source("orders")        | takes a schema and a table
            MODEL ();~SELECT * FROM __ref("m")                | line 2: the models form a cycle: m reads m
            MODEL ();~SELECT 1;~DROP TABLE t                  | line 2: this semicolon ends the query
            MODEL ();~SELECT 'a~~                             | line 2: the string that starts here never ends
            MODEL ();~SELECT '@@regoin'                       | line 2: there is no variable regoin
            MODEL ();~SELECT __cursor_end()                   | need an incremental model
            MODEL (); -- nothing                              | there is no query
            """)
    void aBadFileGivesItsNameLineAndCause(String text, String message) throws IOException {
        write("m.sql", text.replace('~', '\n'));

        assertThatThrownBy(this::project)
                .isInstanceOf(Failure.class)
                .hasMessageContaining("m.sql, line")
                .hasMessageContaining(message);
    }

    @Test
    void aCycleIsNamedWithoutWhatOnlyHangsOnIt() throws IOException {
        write("a.sql", "MODEL (); TABLE __ref(\"b\")");
        write("b.sql", "MODEL (); TABLE __ref(\"c\")");
        write("c.sql", "MODEL (); TABLE __source(\"marts.b\")");

        assertThatThrownBy(this::project)
                .hasMessageContaining("b.sql, line 1: the models form a cycle: b reads c reads b.");
    }

    @Test
    void filesAsEditorsSaveThemReadLikeCleanOnes() throws IOException {
        String clean = "MODEL (materialized table);\nSELECT 'a\nb' AS x FROM __source(\"s.t\")";
        write("clean.sql", clean);
        write("._clean.sql", "\0");
        write(
                "saved.SQL",
                "\uFEFF/* __ref(\"a\") /* ; */ */\r\nmodel(\tmaterialized TABLE, -- why\r\n)\r\nselect\u00a0'a\r\nb' as X\r\nfrom __source( \"s.t\" ) ; -- __ref(\"b\")\r\n;\r\n");
        write(
                "strings.sql",
                "MODEL (); SELECT '__ref(\"a\");', E'\\'__ref(\"a\")', $x$ $$ __ref(\"a\") $x$, \"__ref\", a$b$c");
        List<Model> models = List.copyOf(project().models());

        assertThat(models.get(1).query().outline(name -> name))
                .isEqualTo(models.get(0).query().outline(name -> name));
        assertThat(models.get(1).reads()).containsOnlyKeys(new Reference(false, "s.t"));
        assertThat(models.get(2).reads()).isEmpty();

        Files.write(folder.resolve("models/clean.sql"), clean.getBytes(StandardCharsets.UTF_16));
        assertThatThrownBy(this::project).hasMessageContaining("clean.sql, line 1: the file is not UTF-8");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            b                       | b
            +c                      | a b c
            b+                      | b c
            a~c                     | a b c
            tag:daily               | b d
            tag:daily,a+ c          | b c
            path:models/sub         | b c
            path:sub/c.sql          | c
            source:s.t+             | a b c
            source:s.unread+        | ''
            ?                       | a b c d
            """)
    void selectorsPick(String selector, String names) throws IOException {
        write("a.sql", "MODEL (); TABLE __source(\"s.t\")");
        write("sub/b.sql", "MODEL (tags [daily]); TABLE __ref(\"a\")");
        write("sub/c.sql", "MODEL (); TABLE __ref(\"b\")");
        write("d.sql", "MODEL (tags daily); SELECT 1");
        write("e.sql", "MODEL (enabled false); SELECT 1");
        Selectors selectors = new Selectors(project());

        assertThat(String.join(
                        " ",
                        selectors.pick(List.of(selector), List.of()).stream()
                                .map(Model::name)
                                .sorted()
                                .toList()))
                .isEqualTo(names);
        assertThat(selectors.pick(List.of(selector), List.of("*"))).isEmpty();
        assertThatThrownBy(() -> selectors.pick(List.of("e"), List.of()))
                .hasMessageContaining("no enabled model matches e");
    }

    @Test
    void theHeaderBeatsItsFolderWhichBeatsTheDefaultsAndTargetsPickSchemas() throws IOException {
        write("a.sql", "MODEL (); SELECT @@n");
        write("sub/b.sql", "MODEL (tags [own]); SELECT 1");
        write("sub/c.sql", "MODEL (materialized table); SELECT 1");
        Path file = Files.writeString(folder.resolve("rowhaul.yaml"), """
                targets:
                  dev: {url: "postgresql://u@localhost/dev"}
                  prod: {url: "${UNSET_IN_TESTS}", schema: live, vars: {n: 2}}
                models:
                  schema: marts
                  vars: {n: 1}
                  defaults: {materialized: table, tags: [all]}
                  path_defaults: {models/sub: {materialized: view}}
                """);
        ModelConfig prod = ConfigFile.readAs(file, "dev", "prod").models();

        assertThat(new Project(prod, Map.of()).models())
                .extracting(model -> model.relation() + " " + model.materialized() + " " + model.tags())
                .containsExactly("live.a table [all]", "live.b view [all, own]", "live.c table [all]");
        assertThat(prod.vars()).containsEntry("n", "2");
        assertThat(ConfigFile.read(file, "dev").models().vars()).containsEntry("n", "1");
    }

    @Tag("fuzz")
    @Test
    void noEditOfAFileGivesAnythingButAProjectOrAClearError() throws IOException {
        String text =
                "MODEL (materialized incremental, unique_key [a], cursor b, cursor_inputs (s.t b), lookback 2d, pre_hooks ['SELECT 1'],"
                        + " columns (a (audits [unique, accepted_values (values [1, 'x'])], migrate_from z)));\n"
                        + "SELECT E'\\'', $q$ $q$, \"a\" /* c */ FROM __source(\"s.t\") WHERE b < __cursor_end()";
        String other = """
                -- A comment.
                MODEL (materialized view, alias "x y", tags [a, 'b'], enabled true, audits [not_null (column a)]);
                WITH w AS (SELECT U&'\\0061', 1.5e3::text /* /* nested */ */ FROM __ref('other')) SELECT * FROM w;
                """;
        write("other.sql", "MODEL (); SELECT 1 AS a");
        Fuzz.run(2000, Failure.class, mutator -> mutator.utf8(mutator.pick(List.of(text, other))), edited -> {
            Files.write(folder.resolve("models/m.sql"), edited);
            try {
                project();
            } catch (Failure e) {
                assertThat(e).hasMessageContaining("m.sql");
                throw e;
            }
        });
    }

    private void write(String name, String text) throws IOException {
        Path file = folder.resolve("models").resolve(name);
        Files.createDirectories(file.getParent());
        Files.writeString(file, text);
    }

    private Project project() {
        return new Project(ModelConfig.of(folder.resolve("models"), "marts"), Map.of());
    }
}
