package dev.weft.durable;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.weft.Blocking;
import dev.weft.Cancelled;
import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.durable.RunInfo.Status;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How an operator gets a run out of trouble: by terminating it, retrying it, or sending the right signal. */
@Blocking
@ParameterizedClass(name = "{0}")
@ValueSource(strings = {"SQLite", "PostgreSQL"})
class RecoveryTest {
    private final boolean sqlite;
    private final BlockingQueue<String> events = new LinkedBlockingQueue<>();
    private final Semaphore gate = new Semaphore(0);
    private final Snapshots snapshots = Snapshots.builder()
            .service("test", this)
            .codec(Pattern.class, Pattern::pattern, this::compile)
            .build();
    private volatile boolean broken = true;
    private TestDatabase database;
    private Engine engine;

    RecoveryTest(String kind) {
        sqlite = kind.equals("SQLite");
    }

    @BeforeEach
    void open(@TempDir Path folder) throws SQLException {
        database = sqlite ? TestDatabase.sqlite(folder) : TestDatabase.postgres();
        engine = database.open(snapshots, Engine.Options.DEFAULT);
    }

    @AfterEach
    void close() throws Exception {
        gate.release(100);
        if (database != null) {
            database.close();
        }
    }

    private Pattern compile(String text) {
        if (broken) {
            throw new AssertionError("no longer valid");
        }
        return Pattern.compile(text);
    }

    private void untilStored(String status) throws SQLException {
        while (!database.sql("SELECT status FROM weft_run WHERE id = 'a'").contains(status)) {
            Weft.sleep(Duration.ofMillis(5));
        }
    }

    private RunInfo failure() {
        assertThatThrownBy(() -> engine.result("a")).isInstanceOf(RunFailedException.class);
        return engine.find("a").orElseThrow();
    }

    @Durable("hang")
    @Suspends
    void hang(Run run, boolean cancellable) {
        try {
            run.stepDo("call", key -> {
                try {
                    events.add("called");
                    if (cancellable) {
                        Weft.sleep(Duration.ofDays(1));
                    }
                    gate.acquireUninterruptibly();
                } finally {
                    events.add("step ended");
                }
            });
        } finally {
            events.add("workflow went on");
        }
    }

    @Test
    void terminatingFromAnotherEngineCancelsTheStepAndRunsNoHandler() throws Exception {
        engine.registerDo("hang", this::hang);
        engine.start("hang", "a", true);
        events.take();
        Engine operator = database.open(snapshots, Engine.Options.DEFAULT);
        operator.cancel("a");
        assertThat(operator.terminate("a", "gave up")).isTrue();
        assertThatThrownBy(() -> engine.result("a"))
                .isInstanceOf(CancellationException.class)
                .hasMessage("Run a was terminated: gave up");
        assertThat(events.take()).isEqualTo("step ended");
        engine.drain();
        assertThat(events).isEmpty();
        assertThat(List.of(engine.terminate("a", "again"), engine.retry("a"), engine.signal("a", "go", 1)))
                .containsOnly(false);
        assertThat(engine.describe("a")).contains("hang at \"call\"");
        assertThat(engine.purge(Duration.ZERO)).isOne();
    }

    @Test
    void terminatingFreesThePlaceOfAStepThatIgnoresCancellation() throws Exception {
        engine = database.open(snapshots, new Engine.Options(1, Duration.ofSeconds(30)));
        engine.registerDo("hang", this::hang);
        engine.register("approval", this::approval);
        engine.start("hang", "a", false);
        events.take();
        engine.start("approval", "b", null);
        engine.signal("b", "approved", "Ada");
        engine.terminate("a", "gave up");
        assertThat(engine.<String>result("b")).isEqualTo("Ada");
        engine.drain();
        assertThat(engine.find("a").orElseThrow().status()).isEqualTo(Status.TERMINATED);
    }

    @Durable("book")
    @Suspends
    int book(Run run, Object unused) throws SQLException {
        run.stepDo("charge", key -> events.add("charged"));
        return run.transaction(
                "book", connection -> connection.createStatement().executeUpdate("INSERT INTO books VALUES (1)"));
    }

    @Test
    void aFailedTransactionIsRetriedWithoutTheStepBeforeIt() throws Exception {
        engine.register("book", this::book);
        engine.start("book", "a", null);
        assertThat(failure().place()).isEqualTo("book: book");
        engine.retry("a");
        failure();
        database.sql("CREATE TABLE books (n INT)");
        engine.retry("a");
        assertThat(engine.<Integer>result("a")).isOne();
        assertThat(events).containsExactly("charged");
    }

    @Durable("recovered order")
    @Suspends
    void order(Run run, String next) throws SQLException {
        try {
            run.stepDo("pack", key -> {
                events.add("packed");
                gate.acquireUninterruptibly();
                if (next.equals("failure") && broken) {
                    throw new IllegalStateException("out of boxes");
                }
            });
            switch (next) {
                case "transaction" -> run.transactionDo("book", connection -> events.add("booked"));
                case "signal" -> run.awaitSignal("go", String.class);
                case "sleep" -> run.sleep("rest", Duration.ofDays(1));
                default -> run.stepDo("ship", key -> events.add("shipped"));
            }
        } catch (Cancelled cancelled) {
            if (broken) {
                throw new IllegalStateException("a bug in the handler", cancelled);
            }
            run.stepDo("refund", key -> events.add("refunded"));
            throw cancelled;
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"step", "transaction", "signal", "sleep", "failure"})
    void aCancelledRunStaysCancelledThroughARetry(String next) throws Exception {
        engine.registerDo("order", this::order);
        engine.start("order", "a", next);
        events.take();
        engine.cancel("a");
        gate.release(9);
        failure();
        broken = false;
        engine.retry("a");
        assertThatThrownBy(() -> engine.result("a")).isInstanceOf(CancellationException.class);
        assertThat(events).containsExactly("refunded");
    }

    @Durable("approval")
    @Suspends
    String approval(Run run, Object unused) {
        return run.awaitSignal("approved", String.class);
    }

    @Test
    void aSignalOfTheWrongTypeIsSetAsideAndOneThatIsNeverTakenIsKept() throws Exception {
        engine.start("approval", "a", null);
        engine.signal("a", "approved", 42);
        engine.register("approval", this::approval);
        untilStored("WAITING");
        assertThat(engine.find("a").orElseThrow().error()).isEqualTo("Signals of the wrong type that it set aside: 1");
        engine.signal("a", "aproved", "Ada");
        engine.signal("a", "approved", "Ada");
        assertThat(engine.<String>result("a")).isEqualTo("Ada");
        assertThat(engine.list()).map(RunInfo::error).containsExactly("Signals that it did not take: 2");
        assertThat(engine.signals("a"))
                .extracting(SignalInfo::name, SignalInfo::setAsideBy)
                .containsExactly(tuple("approved", "java.lang.String"), tuple("aproved", null));
        assertThat(engine.signals("a").get(0).payload()).contains("42");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aValueThatIsRejectedWhenItIsLoadedLeavesTheRunStuck(boolean inSignal) throws Exception {
        engine.start("approval", "a", inSignal ? null : Pattern.compile("a"));
        engine.signal("a", "approved", inSignal ? Pattern.compile("a") : "other");
        engine.register("approval", this::approval);
        untilStored("STUCK");
        assertThat(engine.find("a").orElseThrow().error()).contains("Cannot load", "no longer valid");
        assertThat(engine.check()).hasSize(1);
        assertThat(engine.terminate("a", "obsolete")).isTrue();
        assertThat(engine.find("a").orElseThrow().error()).contains("obsolete", "no longer valid");
    }

    @SuppressWarnings("serial")
    private static final class Unprintable extends RuntimeException {
        @Override
        public String getMessage() {
            throw new Unprintable();
        }
    }

    @Durable("throw")
    @Suspends
    void throwing(Run run, String kind) throws SQLException {
        run.transactionDo("throw", connection -> {
            RuntimeException chain = new IllegalStateException("root");
            for (int i = 0; kind.equals("chain") && i < 20_000; i++) {
                chain = new IllegalStateException("link", chain);
                chain.setStackTrace(new StackTraceElement[0]);
            }
            throw kind.equals("chain") ? chain : new Unprintable();
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"chain", "unprintable"})
    void anExceptionThatCannotBePrintedStillEndsTheRun(String kind) {
        engine.registerDo("throw", this::throwing);
        engine.start("throw", "a", kind);
        assertThat(failure().error()).contains(kind.equals("chain") ? "link" : "Unprintable");
    }

    /** Leaves the runs as a worker does that has died with them, for the given time in a row. */
    private void orphan(int times) throws SQLException {
        database.sql("UPDATE weft_run SET status = 'RUNNING', due = 0, lapses = " + (times - 1));
    }

    @Test
    void oneDeathOfAWorkerIsolatesNothing() throws Exception {
        engine.start("hang", "a", false);
        engine.start("hang", "b", false);
        orphan(1);
        engine.registerDo("hang", this::hang);
        assertThat(List.of(events.take(), events.take())).containsOnly("called");
    }

    @Test
    void suspectsAreTriedOneAtATimeButOnlyForSoLong() throws Exception {
        engine = database.open(snapshots, new Engine.Options(8, Duration.ofSeconds(1)));
        engine.registerDo("hang", this::hang);
        engine.start("hang", "a", false);
        engine.start("hang", "b", false);
        events.take();
        events.take();
        engine.close();
        orphan(2);
        engine = database.open(snapshots, new Engine.Options(8, Duration.ofSeconds(1)));
        engine.registerDo("hang", this::hang);
        events.take();
        assertThat(database.sql("SELECT alone FROM weft_run")).containsExactlyInAnyOrder("0", "1");
        events.take();
        assertThat(database.sql("SELECT alone FROM weft_run")).containsExactly("0", "0");
    }
}
