package dev.rowhaul.cli;

import dev.rowhaul.run.Failure;
import java.util.List;
import picocli.CommandLine.MissingParameterException;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.OverwrittenOptionException;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Words usage errors anew, because picocli's own messages quote arguments, and any argument may hold a password. */
final class UsageErrors {
    private UsageErrors() {}

    static Failure explain(ParameterException error) {
        CommandSpec command = error.getCommandLine().getCommandSpec();
        return Failure.config(cause(error, command) + " See `" + command.qualifiedName() + " --help`.");
    }

    private static String cause(ParameterException error, CommandSpec command) {
        if (error instanceof UnmatchedArgumentException unmatched) {
            return command.parent() == null ? unknownCommand(unmatched, command) : unknownArgument(unmatched, command);
        } else if (error instanceof MissingParameterException missing
                && missing.getMissing().get(0) instanceof OptionSpec option) {
            return option.longestName() + " needs a value: " + option.longestName() + " " + option.paramLabel() + ".";
        } else if (error instanceof MissingParameterException missing) {
            return missing.getMissing().get(0).paramLabel() + " is missing.";
        } else if (error instanceof OverwrittenOptionException twice
                && twice.getOverwritten() instanceof OptionSpec option) {
            return option.longestName() + " is given twice. Keep one.";
        } else if (error.getArgSpec() != null) {
            ArgSpec argument = error.getArgSpec();
            String name = argument instanceof OptionSpec option ? option.longestName() : argument.paramLabel();
            return name + " " + expectation(error, argument);
        }
        return "cannot read these arguments.";
    }

    private static String expectation(ParameterException error, ArgSpec option) {
        if (error.getCause() instanceof Converters.Refusal refusal) {
            return String.valueOf(refusal.getMessage());
        } else if (option.arity().max() == 0) {
            return "takes no value.";
        } else if (option.type().isEnum()) {
            return "must be one of " + String.join(", ", option.completionCandidates()) + ".";
        }
        return "must be a whole number.";
    }

    private static String unknownCommand(UnmatchedArgumentException error, CommandSpec program) {
        String first = error.getUnmatched().get(0);
        String commands = String.join(", ", program.subcommands().keySet());
        return first.matches("[a-z]{1,12}")
                ? "unknown command " + first + ". The commands are " + commands + "."
                : "the command comes first, before its options and URLs. The commands are " + commands + ".";
    }

    private static String unknownArgument(UnmatchedArgumentException error, CommandSpec command) {
        String name = error.getUnmatched().get(0).split("=", 2)[0];
        if (name.matches("--[a-z-]{1,24}")) {
            List<String> similar = error.getSuggestions();
            return "unknown option " + name + "."
                    + (similar.isEmpty() ? "" : " Did you mean " + String.join(" or ", similar) + "?");
        } else if (name.startsWith("-")) {
            return "an option is unknown. Options are written in full, with two dashes.";
        }
        return command.positionalParameters().size() > 1
                ? "too many arguments. Put each URL and glob in single quotes, and repeat --table for each table."
                : "too many arguments.";
    }
}
