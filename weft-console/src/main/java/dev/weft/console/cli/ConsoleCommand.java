package dev.weft.console.cli;

import com.zaxxer.hikari.HikariDataSource;
import dev.weft.console.RunConsole;
import dev.weft.durable.Engine;
import dev.weft.durable.cli.Program;
import dev.weft.durable.cli.Target;
import dev.weft.durable.cli.ValueType;
import java.io.IOException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import javax.sql.DataSource;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code weft runs console}. */
@Command(
        name = "console",
        description = {
            "Serve a web console until stopped, and print its address.",
            "Its token is random, unless the variable WEFT_CONSOLE_TOKEN holds one."
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ConsoleCommand implements Callable<Integer> {
    @Parameters(paramLabel = "DATABASE", description = Target.DESCRIPTION)
    String database;

    @Option(names = "--port", paramLabel = "PORT", description = "The port to listen on. The default is a free one.")
    int port;

    @Option(
            names = "--bind",
            paramLabel = "ADDRESS",
            description = "The address to listen on. The default is loopback.")
    InetAddress address = InetAddress.getLoopbackAddress();

    @Option(names = "--allow-host", paramLabel = "NAME", description = "A further name that browsers may know it by.")
    List<String> hosts = new ArrayList<>();

    @Option(names = "--type", paramLabel = "CLASS", description = "A class to offer for inputs and payloads.")
    List<String> classNames = new ArrayList<>();

    @Option(names = "--read-only", description = "Let no one change a run.")
    boolean readOnly;

    @Mixin
    Program program;

    @Spec
    CommandSpec spec;

    @Override
    public Integer call() throws IOException, InterruptedException {
        Target target = readOnly ? Target.of(database) : Target.of(database).requireWritable();
        try (Program loaded = program) {
            List<Class<?>> classes = new ArrayList<>();
            for (String name : classNames) {
                classes.add(loaded.load(name));
            }
            List<ValueType> types = classes.stream().map(ValueType::of).toList();
            try (HikariDataSource pool = new HikariDataSource();
                    Engine engine = target.open(loaded.snapshots(types), server -> pooled(pool, server));
                    RunConsole console = start(
                            RunConsole.builder(engine).title(target.name()).types(classes.toArray(Class<?>[]::new)))) {
                boolean json = spec.findOption("--json").getValue();
                String line = json ? "{\"uri\":\"" + console.uri() + "\"}" : "The console is at " + console.uri();
                spec.commandLine().getOut().println(line);
                Thread.currentThread().join();
                return 0;
            }
        }
    }

    /** A run's page makes a dozen queries, and to connect for each would take far longer than they do. */
    private static DataSource pooled(HikariDataSource pool, DataSource server) {
        pool.setDataSource(server);
        pool.setMinimumIdle(0);
        pool.setConnectionTimeout(5_000);
        return pool;
    }

    private RunConsole start(RunConsole.Builder builder) {
        hosts.forEach(builder::allowHost);
        String token = System.getenv("WEFT_CONSOLE_TOKEN");
        if (token != null) {
            builder.token(token);
        }
        if (readOnly) {
            builder.readOnly();
        }
        try {
            return builder.bind(address).port(port).start();
        } catch (IOException e) {
            throw new IllegalArgumentException(
                    "Cannot listen on port " + port + " of " + address.getHostAddress() + ": " + e.getMessage(), e);
        }
    }
}
