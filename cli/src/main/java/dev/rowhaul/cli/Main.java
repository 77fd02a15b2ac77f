package dev.rowhaul.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rowhaul.cli.output.Console;
import dev.rowhaul.cli.output.Report;
import dev.rowhaul.run.Failure;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** The {@code rowhaul} program. */
@Command(
        name = "rowhaul",
        description = "rsync for databases: keeps PostgreSQL an exact copy of other databases.",
        synopsisSubcommandLabel = "COMMAND",
        footer = "%nRun `rowhaul COMMAND --help` for a command's options.",
        exitCodeListHeading = "%nExit codes (the highest wins):%n",
        exitCodeList = {
            " 0:done, or equal",
            " 1:differences found",
            " 2:usage or configuration",
            " 3:the source failed",
            " 4:the target failed",
            " 5:blocked by a guard or a lock",
            "70:a bug in rowhaul"
        })
public final class Main {
    /** In the order of the help. A new command needs only its class and a place here. */
    private static final List<Class<? extends Subcommand>> COMMANDS = List.of(
            DemoCommand.class,
            SyncCommand.class,
            FollowCommand.class,
            VerifyCommand.class,
            CompareCommand.class,
            DetachCommand.class,
            BuildCommand.class,
            PlanCommand.class,
            JanitorCommand.class,
            StatusCommand.class,
            ServeCommand.class,
            WorkerCommand.class,
            InitCommand.class,
            DoctorCommand.class,
            ImportCommand.class,
            SingerCommand.class);

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    private Main() {}

    public static void main(String[] arguments) {
        Cancellation cancellation = Cancellation.bySignals();
        PrintWriter out = utf8(FileDescriptor.out);
        PrintWriter err = utf8(FileDescriptor.err);
        Thread.setDefaultUncaughtExceptionHandler(
                (thread, thrown) -> console(List.of(arguments), out, err).logUncaught(thrown));
        int exitCode;
        try {
            exitCode = run(List.of(arguments), out, err, cancellation);
            if (cancellation.isStop()) {
                // Once a signal has begun the JVM's shutdown, this is the only way to choose its exit code.
                Runtime.getRuntime().halt(exitCode);
            }
        } finally {
            cancellation.commandEnded();
        }
        // After a signal the JVM is already on its way out, with 128 plus the signal's number.
        if (!cancellation.isRequested()) {
            System.exit(exitCode);
        }
    }

    static int run(List<String> arguments, PrintWriter out, PrintWriter err, Cancellation cancellation) {
        Console console = console(arguments, out, err);
        Report report;
        try {
            report = execute(parser(arguments).parseArgs(arguments.toArray(String[]::new)), console, cancellation);
        } catch (ParameterException e) {
            report = failed(UsageErrors.explain(e));
        } catch (RuntimeException | Error e) {
            report = failed(cancellation.explain(e));
        }
        console.print(report);
        return report.exitCode();
    }

    /** Its options are read ahead of the parser, so that they also hold when that fails. */
    private static Console console(List<String> arguments, PrintWriter out, PrintWriter err) {
        return new Console(
                out,
                err,
                new Console.Options(
                        arguments.contains("--json"),
                        arguments.contains("--quiet") || arguments.contains("-q"),
                        arguments.contains("--debug"),
                        Subcommand.LogFormat.named(arguments) == Subcommand.LogFormat.JSON));
    }

    /** Knows only the command that the arguments name, if they name one: inspecting each costs start-up time. */
    static CommandLine parser(List<String> arguments) {
        // Spares picocli its search for Groovy and for converters that no option needs.
        System.setProperty("picocli.disable.closures", "true");
        System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
        List<Class<? extends Subcommand>> named = COMMANDS.stream()
                .filter(type ->
                        arguments.indexOf(type.getAnnotation(Command.class).name()) == 0)
                .toList();
        CommandLine parser = new CommandLine(new Main());
        (named.isEmpty() ? COMMANDS : named).forEach(parser::addSubcommand);
        return parser.setExpandAtFiles(false).setCaseInsensitiveEnumValuesAllowed(true);
    }

    private static Report execute(ParseResult parsed, Console console, Cancellation cancellation) {
        ParseResult last = parsed;
        while (last.hasSubcommand()) {
            last = last.subcommand();
        }
        if (parsed.isVersionHelpRequested()) {
            String version = Resources.version();
            return new Report().say("rowhaul " + version).put("version", version);
        } else if (parsed.isUsageHelpRequested() || last.isUsageHelpRequested()) {
            return help(last);
        } else if (last.commandSpec().userObject() instanceof Subcommand command) {
            if (command.parent != null) {
                Parent.exitWith(command.parent);
            }
            return command.run(console, cancellation);
        }
        return help(last).fail(Failure.config("name a command. `rowhaul demo` is a good first one."));
    }

    private static Report help(ParseResult parsed) {
        String usage = parsed.commandSpec().commandLine().getUsageMessage(CommandLine.Help.Ansi.OFF);
        return new Report().say(usage.lines().toList()).put("help", usage);
    }

    private static Report failed(Failure failure) {
        return Report.withoutTables().fail(failure);
    }

    private static PrintWriter utf8(FileDescriptor descriptor) {
        return new PrintWriter(new FileOutputStream(descriptor), false, UTF_8);
    }
}
