package dev.weft.compiler.cli;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;

/** The {@code weft} command. It exits with 1 for bad input, with 2 for bad usage, and otherwise as the program does. */
@Command(
        name = "weft",
        description = "Compiles, runs and explains Java programs that use Weft's coroutines.",
        footer = "  runs     List, show and check the runs of a durable engine.")
public final class Main {
    private final PrintWriter out;
    private final PrintWriter err;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    /** What {@code run} has compiled. It starts after picocli has returned, so its exceptions are its own. */
    private @Nullable Program program;

    private Main(PrintWriter out, PrintWriter err) {
        this.out = out;
        this.err = err;
    }

    @SuppressWarnings("DefaultCharset") // The terminal's own is the right one.
    public static void main(String[] args) throws Throwable {
        Main main = new Main(new PrintWriter(System.out, true), new PrintWriter(System.err, true));
        int status = main.execute(args);
        if (main.program == null) {
            System.exit(status);
        } else {
            main.program.start();
        }
    }

    /** Runs {@code weave} or {@code explain} in this JVM, and returns the exit status. */
    public static int execute(PrintWriter out, PrintWriter err, String... args) {
        return new Main(out, err).execute(args);
    }

    private int execute(String[] args) {
        CommandLine command = new CommandLine(this).setOut(out).setErr(err).setExpandAtFiles(false);
        command.getSubcommands()
                .values()
                .forEach(sub -> sub.setStopAtPositional(sub.getCommandName().equals("run")));
        command.setExecutionExceptionHandler((exception, failed, parsed) -> {
            if (!(exception instanceof CommandFailure)) {
                throw exception;
            }
            err.println("weft: " + exception.getMessage());
            return 1;
        });
        return command.execute(args);
    }

    @Command(name = "run", description = "Compile one source file and run it, with every Weft library.")
    void run(
            @Parameters(index = "0", paramLabel = "FILE", description = "A Java source file in UTF-8.") Path file,
            @Parameters(index = "1..*", paramLabel = "ARG", description = "Passed to the program as they are.")
                    @Nullable
                    List<String> args)
            throws CommandFailure {
        program = Program.find(file, SourceFile.compile(file, err), args == null ? List.of() : args);
    }

    @Command(name = "weave", description = "Rewrite a jar or class folder that was compiled without the plug-in.")
    void weave(
            @Option(names = "--stress", description = "Make every call suspend, to test Weft itself.") boolean stress,
            @Option(
                            names = {"-cp", "--class-path"},
                            paramLabel = "PATH",
                            defaultValue = "",
                            description = "The jars and folders that IN depends on, as for java.")
                    String classPath,
            @Option(
                            names = "--advised",
                            split = ",",
                            paramLabel = "ANNOTATION",
                            description = "An annotation to treat as @Advised.")
                    @Nullable
                    List<String> advised,
            @Parameters(index = "0", paramLabel = "IN", description = "A jar or a folder of classes.") Path in,
            @Parameters(index = "1", paramLabel = "OUT", description = "A jar if it ends in .jar, else a folder.")
                    Path target)
            throws CommandFailure {
        WeaveCommand.run(in, target, classPath, advised == null ? List.of() : advised, stress, out, err);
    }

    @Command(name = "explain", description = "Show where each method suspends, and what it saves there.")
    void explain(@Parameters(paramLabel = "FILE", description = "A Java source file in UTF-8.") Path file)
            throws CommandFailure {
        Reports.explain(file, SourceFile.compile(file, err).woven(), out);
    }
}
