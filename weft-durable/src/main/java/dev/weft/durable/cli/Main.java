package dev.weft.durable.cli;

import dev.weft.Blocking;
import dev.weft.durable.DatabaseException;
import dev.weft.durable.Engine;
import dev.weft.durable.RunInfo;
import dev.weft.durable.SignalInfo;
import dev.weft.durable.SnapshotException;
import dev.weft.durable.Snapshots;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.EnumSet;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.postgresql.ds.PGSimpleDataSource;
import org.sqlite.SQLiteDataSource;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;

/** {@code weft runs}. It exits with 1 for bad input or a failed check, and with 2 for bad usage. */
@Blocking
@Command(name = "weft runs", description = "Looks at the runs in a durable engine's database.")
public final class Main {
    private static final String DATABASE = "A SQLite file, or a jdbc:postgresql: URL.";
    private static final int PAGE = 1_000;

    private final PrintWriter out;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    private Main(PrintWriter out) {
        this.out = out;
    }

    @SuppressWarnings("DefaultCharset") // The terminal's own is the right one.
    public static void main(String[] args) {
        System.exit(execute(new PrintWriter(System.out, true), new PrintWriter(System.err, true), args));
    }

    /** Runs the command in this JVM, and returns the exit status. */
    public static int execute(PrintWriter out, PrintWriter err, String... args) {
        return new CommandLine(new Main(out))
                .setOut(out)
                .setErr(err)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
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
    }

    @Command(name = "list", description = "List runs, one to a line, with tabs between the columns.")
    void list(
            @Parameters(paramLabel = "DATABASE", description = DATABASE) String database,
            @Option(
                            names = "--status",
                            split = ",",
                            paramLabel = "STATUS",
                            description = "Only these: ${COMPLETION-CANDIDATES}.")
                    @Nullable
                    List<RunInfo.Status> statuses) {
        Set<RunInfo.Status> wanted = statuses == null ? EnumSet.allOf(RunInfo.Status.class) : Set.copyOf(statuses);
        try (Engine engine = open(database, Snapshots.builder().build())) {
            out.println("ID\tWORKFLOW\tSTATUS\tPLACE\tUNTIL\tERROR");
            List<RunInfo> page = engine.list(wanted, "", PAGE);
            while (!page.isEmpty()) {
                for (RunInfo run : page) {
                    String until = run.deadline() == null ? "" : run.deadline().toString();
                    String error = run.error() == null
                            ? ""
                            : run.error().lines().findFirst().orElse("");
                    out.println(Stream.of(run.id(), run.workflow(), run.status().name(), run.place(), until, error)
                            .map(Main::printable)
                            .collect(Collectors.joining("\t")));
                }
                page = engine.list(wanted, page.get(page.size() - 1).id(), PAGE);
            }
        }
    }

    @Command(
            name = "show",
            description = "Show where a run is suspended, its variables, and the signals that it has not taken.")
    void show(
            @Parameters(index = "0", paramLabel = "DATABASE", description = DATABASE) String database,
            @Parameters(index = "1", paramLabel = "ID", description = "The run's id.") String id) {
        try (Engine engine =
                open(database, Snapshots.builder().maxBytes(Integer.MAX_VALUE).build())) {
            RunInfo run =
                    engine.find(id).orElseThrow(() -> new NoSuchElementException("There is no run with the id " + id));
            out.println(printable(run.id() + " (" + run.workflow() + ") is " + run.status())
                    + (run.status() == RunInfo.Status.WAITING && run.deadline() != null
                            ? " until " + run.deadline()
                            : ""));
            if (run.error() != null) {
                run.error().lines().forEach(line -> out.println(printable(line.replace("\t", "    "))));
            }
            out.println(engine.describe(id));
            for (SignalInfo signal : engine.signals(id)) {
                out.println(printable("Not taken: \"" + signal.name() + "\", sent " + signal.sent()
                        + (signal.setAsideBy() == null ? "" : ", set aside by a wait for " + signal.setAsideBy())));
                signal.payload().lines().forEach(line -> out.println("  " + printable(line)));
            }
        }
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
        variables.forEach(problem -> out.println(printable("Cannot store " + problem)));
        unchecked.forEach(run -> out.println(
                printable(run.id() + ": unchecked for moved calls and lost locals, since it is stored in format 1")));
        refused.forEach(run ->
                String.valueOf(run.error()).lines().forEach(line -> out.println(printable(run.id() + ": " + line))));
        if (!refused.isEmpty()) {
            out.println("Runs that this build cannot resume: " + refused.size());
        } else if (variables.isEmpty()) {
            out.println("This build can resume every unfinished run.");
        }
        return refused.isEmpty() && variables.isEmpty() ? 0 : 1;
    }

    private static Engine open(String database, Snapshots snapshots) {
        if (database.startsWith("jdbc:postgresql:")) {
            PGSimpleDataSource source = new PGSimpleDataSource();
            source.setUrl(database);
            requireTables(source, "that database");
            return Engine.postgres(source, snapshots);
        }
        Path file = Path.of(database);
        if (!Files.isRegularFile(file)) {
            throw new IllegalArgumentException(database + " is neither a file nor a jdbc:postgresql: URL");
        }
        SQLiteDataSource source = new SQLiteDataSource();
        source.setUrl("jdbc:sqlite:" + file.toUri());
        requireTables(source, database);
        return Engine.sqlite(file, snapshots);
    }

    /** Opening an engine would create the tables, and a check of the wrong database would then pass. */
    private static void requireTables(DataSource source, String name) {
        try (Connection connection = source.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute("SELECT version FROM weft_schema");
        } catch (SQLException e) {
            String reason = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
            throw new IllegalArgumentException("Cannot find an engine's tables in " + name + ": " + reason, e);
        }
    }

    /** Ids and messages are other people's text, and are headed for a terminal. */
    private static String printable(String text) {
        return text.replaceAll("\\p{Cc}", "?");
    }
}
