package dev.rowhaul.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rowhaul.table.Setting;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class DocsTest {
    private static final String MARK =
            "<!-- The rest of this page is the program's help. DocsTest keeps it current. -->\n";

    @Test
    void theCommandReferenceIsTheProgramsHelp() throws IOException {
        Path page = Program.CHECKOUT.resolve("docs/commands.md");
        String written = Files.readString(page);
        StringBuilder current = new StringBuilder(written.substring(0, written.indexOf(MARK)) + MARK);
        current.append(section("rowhaul", "--help"));
        Main.parser(List.of()).getSubcommands().forEach((name, command) -> {
            current.append(section("rowhaul " + name, name, "--help"));
            for (String part : command.getSubcommands().keySet()) {
                current.append(section("rowhaul " + name + " " + part, name, part, "--help"));
            }
        });
        if (Boolean.getBoolean("writeDocs")) {
            Files.writeString(page, current);
        }

        assertThat(page)
                .as("to update it: mvn -pl cli -am test -Dtest=DocsTest -DwriteDocs")
                .hasContent(current.toString());
    }

    @Test
    void theConfigurationPageHasEverySetting() throws IOException, IllegalAccessException {
        String page = Files.readString(Program.CHECKOUT.resolve("docs/configuration.md"));

        for (Field setting : Setting.class.getFields()) {
            assertThat(page).contains("| `" + setting.get(null) + "` |");
        }
    }

    private static String section(String title, String... arguments) {
        return "\n## " + title + "\n\n```text\n"
                + Program.inThisJvm(arguments).exited(0).out() + "```\n";
    }
}
