package dev.rowhaul.api.imports.dbextractors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rowhaul.api.TargetConfig;
import dev.rowhaul.api.imports.Section;
import dev.rowhaul.connect.Endpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WarehouseTest {
    private final Map<String, String> environment = new HashMap<>(Map.of(
            "POSTGRES_HOST", "env.example",
            "POSTGRES_DB", "env",
            "POSTGRES_USER", "eve",
            "POSTGRES_PASSWORD", "hush-env",
            "DBX_GOLDEN_DSN", "postgresql://gil:hush-gold@gold.example/gold",
            "SECRET", "hush-mage"));

    private Path ioConfig;

    @BeforeEach
    void writeIoConfig(@TempDir Path folder) throws IOException {
        ioConfig = Files.writeString(folder.resolve("io_config.yaml"), """
                version: 0.1.1
                warehouse:
                  AWS_SECRET_ACCESS_KEY: {{ mage_secret_var('aws') }}
                  POSTGRES_HOST: {{ env_var("UNSET", "mage.example") }}
                  POSTGRES_DBNAME: dwh
                  POSTGRES_USER: may
                  POSTGRES_PASSWORD: "{{ env_var('SECRET') }}"
                old:
                  PostgreSQL: {host: old.example, port: 6432, database: old, user: olga, password: hush-old}
                half: {POSTGRES_HOST: half.example, POSTGRES_USER: hal}
                vault: {POSTGRES_HOST: h, POSTGRES_DBNAME: d, POSTGRES_USER: "{{ mage_secret_var('u') }}"}
                """);
    }

    @Test
    void theFirstPlaceThatNamesATargetWins() {
        environment.put(
                "DBX_TARGET_DSN", "host=dsn.example port = 5433 dbname='a b&c' user=dan password='hush \\'\\\\'");
        assertThat(found()).isEqualTo("dan:hush '\\ dsn.example:5433/a b&c");
        environment.put("DBX_TARGET_DSN", "");
        assertThat(found()).isEqualTo("may:hush-mage mage.example:5432/dwh");
        environment.put("DBX_TARGET_PROFILE", "old");
        assertThat(found()).isEqualTo("olga:hush-old old.example:6432/old");
        ioConfig = null;
        assertThat(found()).isEqualTo("eve:hush-env env.example:5432/env");
        environment.remove("POSTGRES_DB");
        assertThat(found()).isEqualTo("gil:hush-gold gold.example:5432/gold");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            DBX_TARGET_PROFILE | absent                | has no profile absent
            DBX_TARGET_PROFILE | half                  | `half` has no POSTGRES_DBNAME
            DBX_TARGET_PROFILE | vault                 | `POSTGRES_USER` has a template other than env_var
            DBX_TARGET_DSN     | host=h password='hush | neither a postgresql:// URL nor
            """)
    void aBadChoiceNeverGivesWayToAnotherTarget(String variable, String value, String message) {
        environment.put(variable, value);

        assertThatThrownBy(this::found).hasMessageContaining(message).hasMessageNotContaining("hush");
    }

    private String found() {
        TargetConfig target = new Warehouse(environment, ioConfig)
                .find(new Section("", Optional.empty(), new Section.Remarks()))
                .orElseThrow();
        Endpoint endpoint = Endpoint.parse(target.url(), target.password());
        return endpoint.user() + ":" + endpoint.password().value() + " " + endpoint.location();
    }
}
