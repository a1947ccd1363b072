package dev.weft.durable;

import dev.weft.Cancelled;
import dev.weft.RetryPolicy;
import dev.weft.Suspends;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/** The workflows of the engine's tests, and the world outside that their steps act on. It is stored as a service. */
@SuppressWarnings({"UnusedLabel", "LabelledBreakTarget"}) // Labels name suspension points.
final class Flows {
    final BlockingQueue<String> events = new LinkedBlockingQueue<>();
    final Semaphore gate = new Semaphore(0);
    final AtomicInteger failures = new AtomicInteger();
    final Snapshots snapshots = Snapshots.builder().service("flows", this).build();
    volatile String suffix = "!";
    volatile Run.VoidTransaction<Exception> body = connection -> {};

    Engine registeredOn(Engine engine) {
        engine.register("keys", this::keys);
        engine.register("gated", this::gated);
        engine.register("flaky", this::flaky);
        engine.register("drain queue", this::drainQueue);
        engine.register("collect", this::collect);
        engine.register("wait", this::waitFor);
        engine.register("sql", this::sql);
        engine.registerDo("transact", this::transact);
        engine.registerDo("saga", this::saga);
        engine.registerDo("leak", this::leak);
        return engine;
    }

    @Durable("keys")
    @Suspends
    List<String> keys(Run run, int count) {
        List<String> keys = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            String key = run.step("key", given -> given);
            keys.add(key);
        }
        return keys;
    }

    @Durable("gated")
    @Suspends
    String gated(Run run, String input) throws InterruptedException {
        run.stepDo("first", key -> events.add("first"));
        String second = run.step("second", key -> {
            events.add(key);
            gate.acquire();
            return input + suffix;
        });
        run.stepDo("third", key -> events.add("third"));
        return second;
    }

    @Durable("flaky")
    @Suspends
    int flaky(Run run, Duration pause) throws IOException {
        return run.step("call", RetryPolicy.attempts(3).backoff(pause, pause).jitter(0), key -> {
            events.add(key);
            if (failures.getAndDecrement() > 0) {
                throw new IOException("down \0 \ud83d");
            }
            return 42;
        });
    }

    /** The step's argument has an effect, which must not be repeated on top of itself. */
    @Durable("drain queue")
    @Suspends
    List<String> drainQueue(Run run, Queue<String> queue) {
        List<String> taken = new ArrayList<>();
        while (!queue.isEmpty()) {
            String next = run.step(
                    "take", RetryPolicy.attempts(9).backoff(Duration.ZERO, Duration.ZERO), echo(queue.remove()));
            taken.add(next);
        }
        return taken;
    }

    private Run.Step<String, RuntimeException> echo(String text) {
        return key -> {
            if (failures.incrementAndGet() % 2 == 1) {
                throw new IllegalStateException();
            }
            return text;
        };
    }

    @Durable("collect")
    @Suspends
    List<Integer> collect(Run run, int count) {
        List<Integer> numbers = new ArrayList<>();
        while (numbers.size() < count) {
            int number = run.awaitSignal("number", int.class);
            numbers.add(number);
        }
        return numbers;
    }

    @Durable("wait")
    @Suspends
    String waitFor(Run run, Duration timeout) {
        String inTime = run.awaitSignal("answer", String.class, timeout);
        if (inTime != null) {
            return inTime;
        }
        late:
        ;
        String late = run.awaitSignal("answer", String.class);
        return "late " + late;
    }

    /** Runs each of the statements in a transaction of its own, but for a few words that stand for misbehaviour. */
    @Durable("sql")
    @Suspends
    List<String> sql(Run run, List<String> statements) throws SQLException {
        List<String> outcomes = new ArrayList<>();
        for (String statement : statements) {
            try {
                Object count = run.transaction("execute", connection -> execute(connection, statement));
                outcomes.add(count.toString());
            } catch (SQLException | IllegalStateException | InterruptedException e) {
                outcomes.add(e instanceof SQLException ? "refused" : e.getMessage());
            }
        }
        if (failures.getAndDecrement() > 0) {
            throw new SQLException("after the transactions");
        }
        return outcomes;
    }

    private Object execute(Connection connection, String script) throws SQLException, InterruptedException {
        Object outcome = 0;
        for (String sql : script.split("; ", -1)) {
            try (var statement = connection.createStatement()) {
                switch (sql) {
                    case "commit" -> connection.commit();
                    case "throw" -> throw new IllegalStateException("thrown");
                    case "unstorable" -> outcome = statement;
                    case "leave open" ->
                        connection
                                .createStatement()
                                .executeQuery("SELECT entry FROM ledger")
                                .next();
                    case "leave metadata open" ->
                        connection
                                .getMetaData()
                                .getTables(null, null, "%", null)
                                .next();
                    case "gate" -> {
                        events.add("at the gate");
                        gate.acquire();
                    }
                    default -> outcome = statement.execute(sql) ? 0 : statement.getUpdateCount();
                }
            }
        }
        return outcome;
    }

    @Durable("transact")
    @Suspends
    void transact(Run run, Object unused) throws Exception {
        run.transactionDo("body", body);
    }

    @Durable("saga")
    @Suspends
    void saga(Run run, Duration nap) {
        run.stepDo("book", key -> events.add("booked"));
        try {
            run.sleep("nap", nap);
        } catch (Cancelled cancelled) {
            run.stepDo("undo", key -> events.add("undone"));
            run.sleep("settle", Duration.ofMillis(1));
            throw cancelled;
        } finally {
            events.add("finally");
        }
    }

    @Durable("leak")
    @Suspends
    void leak(Run run, Object unused) {
        Object value = failures.getAndDecrement() > 0 ? new Thread() : "fine";
        run.stepDo("use", key -> events.add(value.toString()));
    }
}
