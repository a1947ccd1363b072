package dev.weft.durable;

import dev.weft.Blocking;
import dev.weft.Weft;
import dev.weft.durable.RunInfo.Status;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs each test of a subclass on a fresh SQLite file and on a fresh PostgreSQL schema. The test is stored as a service. */
@Blocking
@ParameterizedClass(name = "{0}")
@ValueSource(strings = {"SQLite", "PostgreSQL"})
abstract class OnBothDatabases {
    static final Duration LONG = Duration.ofDays(1);

    final Flows flows = new Flows();
    final Snapshots snapshots =
            Snapshots.builder().service("flows", flows).service("test", this).build();

    @Parameter
    String kind;

    TestDatabase database;
    Engine engine;

    /** Registers the subclass's own workflows. */
    abstract void register(Engine worker);

    @BeforeEach
    void open(@TempDir Path folder) throws Exception {
        database = kind.equals("SQLite") ? TestDatabase.sqlite(folder) : TestDatabase.postgres();
        engine = worker(Engine.Options.DEFAULT);
    }

    @AfterEach
    void close() throws Exception {
        flows.gate.release(1_000);
        if (database != null) {
            database.close();
        }
    }

    Engine client() {
        return database.open(snapshots, Engine.Options.DEFAULT);
    }

    Engine worker(Engine.Options options) {
        Engine worker = flows.registeredOn(database.open(snapshots, options));
        register(worker);
        return worker;
    }

    /** Closes the engine, which abandons its steps, and opens another. */
    void replaceWorker() {
        engine.close();
        engine = worker(Engine.Options.DEFAULT);
    }

    RunInfo until(String id, Predicate<RunInfo> condition) {
        while (true) {
            RunInfo run = engine.find(id).orElseThrow();
            if (condition.test(run)) {
                return run;
            }
            Weft.sleep(Duration.ofMillis(3));
        }
    }

    RunInfo until(String id, Status status) {
        return until(id, run -> run.status() == status);
    }

    List<String> ids(RunQuery query) {
        return engine.list(query).runs().stream().map(RunInfo::id).toList();
    }

    List<String> childrenOf(String id) {
        return ids(RunQuery.all().childrenOf(id).oldestFirst());
    }

    List<RunEvent.Kind> kinds(String id) {
        return engine.history(id).stream().map(RunEvent::kind).toList();
    }
}
