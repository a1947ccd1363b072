package dev.weft.durable.cli;

import static dev.weft.durable.cli.TextReports.printable;

import dev.weft.Blocking;
import dev.weft.durable.DatabaseException;
import dev.weft.durable.Engine;
import dev.weft.durable.RunInfo;
import dev.weft.durable.SnapshotException;
import dev.weft.durable.Snapshots;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;

/**
 * {@code weft runs}. It exits with 1 for bad input or a failed check, with 2 for bad usage, and with 3 if a run's state
 * rules out what was asked.
 */
@Blocking
@Command(name = "weft runs", description = "Shows and steers the runs in a durable engine's database.")
public final class Main {
    private static final String DATABASE = Target.DESCRIPTION;
    private static final String ID = "The run's id.";
    private static final String VALUE = "JSON, unless --type says otherwise; or - to read it from standard input.";
    private static final String TYPE =
            "How to read the value: json (the default), text, long, decimal, or a class to fill from JSON.";

    private final PrintWriter out;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(names = "--json", scope = ScopeType.INHERIT, description = "Print JSON.")
    boolean json;

    private Main(PrintWriter out) {
        this.out = out;
    }

    @SuppressWarnings("DefaultCharset") // The terminal's own is the right one.
    public static void main(String[] args) {
        System.exit(execute(new PrintWriter(System.out, true), new PrintWriter(System.err, true), args));
    }

    /** Runs the command in this JVM, and returns the exit status. */
    public static int execute(PrintWriter out, PrintWriter err, String... args) {
        return execute(out, err, List.of(), args);
    }

    /** Runs the command with further subcommands, which are picocli's annotated objects. */
    public static int execute(PrintWriter out, PrintWriter err, List<?> subcommands, String... args) {
        CommandLine line = new CommandLine(new Main(out));
        subcommands.forEach(line::addSubcommand);
        int status = line.setOut(out)
                .setErr(err)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .registerConverter(Duration.class, Main::duration)
                .setExecutionExceptionHandler((exception, command, parsed) -> {
                    if (!(exception instanceof IllegalArgumentException
                            || exception instanceof NoSuchElementException
                            || exception instanceof DatabaseException
                            || exception instanceof SnapshotException)) {
                        throw exception;
                    }
                    err.println("weft: " + printable(String.valueOf(exception.getMessage())));
                    return 1;
                })
                .execute(args);
        out.flush();
        return status;
    }

    private static Duration duration(String text) {
        try {
            return Durations.parse(text);
        } catch (IllegalArgumentException e) {
            throw new TypeConversionException(e.getMessage());
        }
    }

    @Command(
            name = "list",
            description = {
                "List runs, one to a line, with tabs between the columns.",
                "They come in the order of their ids; or newest first, with --limit or any filter but --status."
            })
    void list(
            @Parameters(paramLabel = "DATABASE", description = DATABASE) String database, @Mixin Selection selection) {
        try (Engine engine = open(database, Program.allowing(List.of()))) {
            reports().list(engine, selection);
        }
    }

    @Command(
            name = "show",
            description = "Show where a run is suspended, its variables, and the signals that it has not taken.")
    void show(
            @Parameters(index = "0", paramLabel = "DATABASE", description = DATABASE) String database,
            @Parameters(index = "1", paramLabel = "ID", description = ID) String id) {
        try (Engine engine = open(database, Program.allowing(List.of()))) {
            RunInfo run =
                    engine.find(id).orElseThrow(() -> new NoSuchElementException("There is no run with the id " + id));
            reports().show(engine, run);
        }
    }

    @Command(name = "history", description = "List what a run has done, oldest first.")
    void history(
            @Parameters(index = "0", paramLabel = "DATABASE", description = DATABASE) String database,
            @Parameters(index = "1", paramLabel = "ID", description = ID) String id) {
        try (Engine engine = open(database, Program.allowing(List.of()))) {
            reports().history(engine.history(id));
        }
    }

    @Command(name = "start", description = "Store a new run, for a worker to execute.")
    int start(
            @Parameters(index = "0", paramLabel = "DATABASE", description = DATABASE) String database,
            @Parameters(index = "1", paramLabel = "WORKFLOW", description = "The name that workers register it under.")
                    String workflow,
            @Parameters(index = "2", paramLabel = "ID", description = ID) String id,
            @Parameters(index = "3", arity = "0..1", paramLabel = "INPUT", description = VALUE) @Nullable String input,
            @Option(names = "--type", paramLabel = "TYPE", defaultValue = "json", description = TYPE) String typeName,
            @Option(
                            names = "--delay",
                            paramLabel = "TIME",
                            defaultValue = "0s",
                            description = "How long it waits before it begins, such as 15m.")
                    Duration delay,
            @Mixin Program program)
            throws IOException {
        try (program) {
            ValueType type = program.type(typeName);
            Object value = input == null ? null : read(type, input);
            return act(database, program.snapshots(List.of(type)), id, run -> run.start(workflow, value, delay));
        }
    }

    @Command(name = "signal", description = "Send a signal to a run, whether or not it is waiting for it yet.")
    int signal(
            @Parameters(index = "0", paramLabel = "DATABASE", description = DATABASE) String database,
            @Parameters(index = "1", paramLabel = "ID", description = ID) String id,
            @Parameters(index = "2", paramLabel = "NAME", description = "The signal's name.") String name,
            @Parameters(index = "3", paramLabel = "PAYLOAD", description = VALUE) String payload,
            @Option(names = "--type", paramLabel = "TYPE", defaultValue = "json", description = TYPE) String typeName,
            @Option(names = "--key", paramLabel = "KEY", description = "A run gets only one signal with each key.")
                    @Nullable
                    String key,
            @Mixin Program program)
            throws IOException {
        try (program) {
            ValueType type = program.type(typeName);
            Object value = read(type, payload);
            return act(database, program.snapshots(List.of(type)), id, run -> run.signal(name, value, key));
        }
    }

    @Command(name = "cancel", description = "Ask a run and its children to stop. Their catch and finally blocks run.")
    int cancel(
            @Parameters(index = "0", paramLabel = "DATABASE", description = DATABASE) String database,
            @Parameters(index = "1", paramLabel = "ID", description = ID) String id) {
        return act(database, Program.allowing(List.of()), id, Actions::cancel);
    }

    @Command(name = "terminate", description = "End a run and its children at once. None of their code runs again.")
    int terminate(
            @Parameters(index = "0", paramLabel = "DATABASE", description = DATABASE) String database,
            @Parameters(index = "1", paramLabel = "ID", description = ID) String id,
            @Option(
                            names = "--reason",
                            paramLabel = "TEXT",
                            defaultValue = "Terminated from the command line",
                            description = "What to keep as the run's error.")
                    String reason) {
        return act(database, Program.allowing(List.of()), id, run -> run.terminate(reason));
    }

    @Command(name = "retry", description = "Resume a failed or stuck run from its last checkpoint.")
    int retry(
            @Parameters(index = "0", paramLabel = "DATABASE", description = DATABASE) String database,
            @Parameters(index = "1", paramLabel = "ID", description = ID) String id) {
        return act(database, Program.allowing(List.of()), id, Actions::retry);
    }

    @Command(name = "restart", description = "Start a run that has ended again, from its input.")
    int restart(
            @Parameters(index = "0", paramLabel = "DATABASE", description = DATABASE) String database,
            @Parameters(index = "1", paramLabel = "ID", description = ID) String id) {
        return act(database, Program.allowing(List.of()), id, Actions::restart);
    }

    @Command(
            name = "check",
            description = "List the unfinished runs that a build could not resume, and fail if there are any.")
    int check(
            @Parameters(index = "0", paramLabel = "DATABASE", description = DATABASE) String database,
            @Parameters(
                            index = "1",
                            paramLabel = "CLASS[#METHOD]",
                            description =
                                    "The build's static method that returns its Snapshots; if it makes none, any of its classes.")
                    String factory,
            @Option(
                            names = {"-cp", "--class-path"},
                            paramLabel = "PATH",
                            defaultValue = "",
                            description = "The build's jars and folders, as for java.")
                    String classPath)
            throws IOException {
        try (URLClassLoader loader = Build.loader(classPath)) {
            Snapshots snapshots = Build.snapshots(factory, loader);
            List<String> variables = snapshots.check(Build.classOf(factory, loader));
            try (Engine engine = open(database, snapshots)) {
                return report(variables, engine.unchecked(), engine.check());
            }
        }
    }

    private int report(List<String> variables, List<RunInfo> unchecked, List<RunInfo> refused) {
        reports().check(variables, unchecked, refused);
        return refused.isEmpty() && variables.isEmpty() ? 0 : 1;
    }

    private static Engine open(String database, Snapshots snapshots) {
        return Target.of(database).open(snapshots);
    }

    private int act(String database, Snapshots snapshots, String id, Function<Actions, Actions.Outcome> action) {
        try (Engine engine = Target.of(database).requireWritable().open(snapshots)) {
            Actions.Outcome outcome = action.apply(new Actions(engine, id));
            reports().outcome(outcome);
            return outcome.accepted() ? 0 : 3;
        }
    }

    private static @Nullable Object read(ValueType type, String argument) throws IOException {
        return type.parse(
                argument.equals("-") ? new String(System.in.readAllBytes(), StandardCharsets.UTF_8) : argument);
    }

    private Reports reports() {
        return json ? new JsonReports(out) : new TextReports(out);
    }
}
