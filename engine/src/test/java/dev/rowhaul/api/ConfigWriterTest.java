package dev.rowhaul.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.table.Setting;
import dev.rowhaul.table.TableSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigWriterTest {
    @TempDir
    Path folder;

    @Test
    void printsWhatItReadWithVariablesForSecrets() throws IOException {
        String file = """
                # Export TARGET_URL: the URL of target.
                # Export MY_SHOP_PASSWORD: the password of my shop.
                # Export MY_SHOP_SSH_PASSWORD: the SSH password of my shop.
                target: ${TARGET_URL}
                sources:
                  "my shop":
                    url: mysql://reader@db.example:3307/shop
                    password: ${MY_SHOP_PASSWORD}
                    ssh:
                      host: bastion.example
                      user: tunnel
                      password: ${MY_SHOP_SSH_PASSWORD}
                      mode: auto
                    schema: raw
                    server_id: 7
                    defaults:
                      adopt: true
                    tables:
                      "*": {}
                      lines:
                        strategy: parent_incremental
                        key: [day, {code: "UPPER(sku)"}]
                        partition:
                          column: day
                          by: month
                        overlap: 90s
                        lookback: 36h
                        parent:
                          table: orders
                          columns: [order_id]
                        skip_events: [insert, delete]
                """;
        Map<String, String> secrets = Map.of(
                "TARGET_URL", "postgresql://loader:hush-one@db.example/warehouse",
                "MY_SHOP_PASSWORD", "hush-two",
                "MY_SHOP_SSH_PASSWORD", "hush-three");

        Config config = ConfigFile.read(Files.writeString(folder.resolve("a.yaml"), file), null, secrets);

        assertThat(ConfigWriter.lines(config)).isEqualTo(file.lines().toList());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"null", "~", "a: b #c", "${X} $${Y}", "a\n\t\"b\\", "*x", "[1], {2}", "Číslo 😀\u2028", "a:"})
    void anyTextComesBack(String text) throws IOException {
        TableSettings settings = TableSettings.NONE.with(Setting.WHERE, text).with(Setting.EXCLUDE, List.of(text));
        Config config = new Config(
                TargetConfig.of("postgresql://db.example/warehouse"),
                List.of(SourceConfig.of("mysql://db.example/shop").withTable(text, settings)));

        Config read = ConfigFile.read(Files.write(folder.resolve("a.yaml"), ConfigWriter.lines(config)));

        assertThat(read.sources().get(0).tables()).hasEntrySatisfying(text, table -> {
            assertThat(table.get(Setting.WHERE)).contains(text);
            assertThat(table.get(Setting.EXCLUDE)).contains(List.of(text));
        });
    }
}
