package dev.rowhaul.cli;

import java.util.List;
import picocli.AutoComplete;

/** Prints the completion script for bash and zsh, which the archive and the wheel carry. */
final class Completion {
    private Completion() {}

    public static void main(String[] arguments) {
        System.out.print(AutoComplete.bash("rowhaul", Main.parser(List.of())));
    }
}
