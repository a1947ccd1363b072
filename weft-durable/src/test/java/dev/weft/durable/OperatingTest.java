package dev.weft.durable;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Blocking;
import dev.weft.CoroutineLocal;
import dev.weft.SuspendingRunnable;
import dev.weft.Suspends;
import dev.weft.durable.RunEvent.Kind;
import dev.weft.durable.RunInfo.Status;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** History, restarts, lists, listeners, limits, and writes in the caller's transaction. */
@Blocking
class OperatingTest extends OnBothDatabases {
    private static final CoroutineLocal<String> SPAN = CoroutineLocal.create();

    private final AtomicInteger inside = new AtomicInteger();
    private final AtomicInteger mostInside = new AtomicInteger();

    @Override
    void register(Engine worker) {
        worker.register("echo", OperatingTest::echo);
        worker.register("crowd", this::crowd);
    }

    @Durable
    @Suspends
    static String echo(Run run, String text) {
        run.publish("seen", true);
        return run.step("tab\there", key -> SPAN.get() + " " + text.length() + " " + key);
    }

    @Durable
    @Suspends
    int crowd(Run run, Object unused) throws InterruptedException {
        return run.step("enter", key -> {
            mostInside.accumulateAndGet(inside.incrementAndGet(), Math::max);
            flows.events.add("inside");
            flows.gate.acquire();
            return inside.decrementAndGet();
        });
    }

    @Test
    void historyHasCallsAttemptsErrorsAndSignals() {
        flows.failures.set(3);
        engine.start("flaky", "a", Duration.ZERO);
        until("a", Status.FAILED);
        engine.retry("a");
        engine.result("a");
        assertThat(engine.history("a"))
                .isSortedAccordingTo(Comparator.comparing(RunEvent::time))
                .map(event ->
                        (event.kind() + " " + event.place() + " " + event.attempt() + " " + event.detail()).strip())
                .containsExactly(
                        "CREATED  0",
                        "STARTED  0",
                        "STEP_FAILED flaky: call 1 java.io.IOException: down ? ?",
                        "STEP_FAILED flaky: call 2 java.io.IOException: down ? ?",
                        "STEP_FAILED flaky: call 3 java.io.IOException: down ? ?",
                        "FAILED flaky: call 0 java.io.IOException: down ? ?",
                        "RETRIED  0",
                        "STEP flaky: call 1",
                        "DONE  0");

        engine.start("wait", "b", Duration.ofMillis(1));
        until("b", run -> run.place().endsWith("late"));
        engine.signal("b", "answer", "yes");
        engine.result("b");
        assertThat(kinds("b")).endsWith(Kind.WAITING, Kind.TIMED_OUT, Kind.WAITING, Kind.SIGNAL, Kind.DONE);

        String reason = "a\tb\\n\n'c' \r日本語";
        engine.start("nobody's", "c", null);
        engine.terminate("c", reason);
        assertThat(engine.history("c").get(1).detail()).isEqualTo(reason);
        assertThatThrownBy(() -> engine.history("d")).isInstanceOf(NoSuchElementException.class);
    }

    @Test
    void historyIsWholeAcrossPagesUntilItsOldestPagesAreDropped() throws Exception {
        engine.start("keys", "a", 70);
        engine.result("a");
        assertThat(kinds("a")).hasSize(73).doesNotContain(Kind.OMITTED);

        // As though it had been restarted until its history was nearly full.
        database.sql("UPDATE weft_run SET history_pages = 100");
        engine.restart("a");
        engine.result("a");
        assertThat(database.sql("SELECT page FROM weft_history"))
                .doesNotContain("0")
                .contains("100");
        assertThat(kinds("a")).startsWith(Kind.CREATED, Kind.OMITTED).endsWith(Kind.STEP, Kind.DONE);
    }

    @Test
    void aRestartHasTheSameInputAndNewKeys() {
        for (int length : new int[] {5, 50_000}) {
            String id = "run " + length;
            engine.start("echo", id, "x".repeat(length));
            String first = engine.result(id);
            assertThat(engine.restart(id)).isTrue();
            assertThat(engine.<String>result(id)).startsWith("null " + length).isNotEqualTo(first);
            assertThat(engine.history(id))
                    .filteredOn(event -> event.place().endsWith("tab\there"))
                    .hasSize(2);
        }
        engine.start("collect", "a", 2);
        engine.signal("a", "number", 1, "key");
        engine.signal("a", "other", 1);
        assertThat(engine.restart("a")).isFalse();
        engine.cancel("a");
        until("a", Status.CANCELLED);
        engine.restart("a");
        engine.signal("a", "number", 2, "key");
        engine.signal("a", "number", 3);
        assertThat(engine.<List<Integer>>result("a")).containsExactly(2, 3);
        assertThat(engine.signals("a")).isEmpty();
        assertThatThrownBy(() -> engine.restart("b")).isInstanceOf(NoSuchElementException.class);
    }

    @Test
    void listsFilterAndComeInPages() throws Exception {
        for (String id : List.of("a", "b_", "c%", "D", "e")) {
            engine.start(id.equals("e") ? "other" : "idle", id, null);
        }
        engine.terminate("D", "enough");
        flows.failures.set(9);
        engine.start("flaky", "f", Duration.ZERO);
        until("f", Status.FAILED);
        database.sql("UPDATE weft_run SET created = 1000, due = 1000 WHERE id IN ('a', 'b_')");
        database.sql("UPDATE weft_run SET created = 2000 WHERE id IN ('c%', 'D', 'e')");

        List<List<String>> pages = new ArrayList<>();
        for (RunQuery query = RunQuery.all().limit(2); query != null; ) {
            pages.add(ids(query));
            String next = engine.list(query).next();
            query = next == null ? null : query.after(next);
        }
        assertThat(pages).containsExactly(List.of("f", "e"), List.of("c%", "D"), List.of("b_", "a"));

        RunQuery all = RunQuery.all().oldestFirst();
        assertThat(ids(all.after("2000:D"))).containsExactly("c%", "e", "f");
        assertThat(ids(all.workflow("idle").status(Status.READY, Status.TERMINATED)))
                .containsExactly("D", "c%");
        assertThat(ids(all.status(Status.OVERDUE))).containsExactly("a", "b_");
        assertThat(ids(all.status())).isEmpty();
        assertThat(ids(all.olderThan(LONG))).hasSize(5);
        assertThat(ids(all.newerThan(LONG))).containsExactly("f");
        assertThat(ids(all.createdBetween(Instant.MIN, Instant.ofEpochMilli(2000))))
                .containsExactly("a", "b_");
        assertThat(ids(all.containing("_"))).containsExactly("b_");
        assertThat(ids(all.containing("%"))).containsExactly("c%");
        assertThat(ids(all.containing("d"))).containsExactly("D", "f");
        assertThat(ids(all.containing("ioexception: DOWN"))).containsExactly("f");
        assertThatThrownBy(() -> all.after("' OR 1=1")).hasMessageContaining("RunPage.next");

        assertThat(engine.counts())
                .containsAllEntriesOf(Map.of(Status.READY, 2L, Status.OVERDUE, 2L, Status.FAILED, 1L, Status.DONE, 0L));
        assertThat(engine.countsByWorkflow().keySet()).containsExactly("flaky", "idle", "other");
        assertThat(engine.countsByWorkflow().get("idle")).containsEntry(Status.READY, 1L);
    }

    @Test
    void listenersHearEventsAndSurroundStepsButCannotChangeARun() throws Exception {
        BlockingQueue<String> heard = new LinkedBlockingQueue<>();
        engine.addListener(new RunListener() {
            @Override
            public void onEvent(String id, String workflow, RunEvent event) {
                heard.add(workflow + " " + id + " " + event.kind());
                throw new IllegalStateException("a broken meter");
            }

            @Override
            @Suspends
            public void aroundStep(Attempt attempt, SuspendingRunnable<Throwable> body) throws Throwable {
                SPAN.with(attempt.id() + attempt.number(), body);
                body.run();
            }
        });
        engine.addListener(new RunListener() {
            @Override
            @Suspends
            public void aroundStep(Attempt attempt, SuspendingRunnable<Throwable> body) {
                heard.add("skips the body");
            }
        });
        engine.start("echo", "a", "");
        assertThat(engine.<String>result("a")).startsWith("a1 0 ");
        assertThat(List.of(heard.take(), heard.take(), heard.take(), heard.take()))
                .containsExactly("echo a STARTED", "skips the body", "echo a STEP", "echo a DONE");
        engine.start("idle", "b", null);
        engine.terminate("b", "enough");
        assertThat(heard).containsExactly("idle b TERMINATED");
    }

    @Test
    void startsAndSignalsCommitWithTheCallersTransaction() throws Exception {
        engine.start("collect", "old", 1);
        until("old", Status.WAITING);
        try (Connection connection = DriverManager.getConnection(database.url)) {
            assertThatThrownBy(() -> engine.signal(connection, "old", "number", 1))
                    .hasMessageContaining("auto-commit");
            connection.setAutoCommit(false);
            assertThat(engine.start(connection, "collect", "lost", 1)).isTrue();
            assertThat(engine.signal(connection, "old", "number", 1)).isTrue();
            connection.rollback();

            assertThat(engine.start(connection, "collect", "new", 1)).isTrue();
            assertThat(engine.start(connection, "collect", "new", 9)).isFalse();
            assertThatThrownBy(() -> engine.start(connection, "keys", "new", 1)).hasMessageContaining("belongs to");
            assertThatThrownBy(() -> engine.signal(connection, "lost", "number", 1))
                    .isInstanceOf(NoSuchElementException.class);
            engine.signal(connection, "new", "number", 2, "key");
            engine.signal(connection, "new", "number", 3, "key");
            engine.signal(connection, "old", "number", 4);
            assertThat(engine.find("new")).isEmpty();
            if (!database.isSqlite()) {
                // The open transaction does not hold up the run that it has signalled.
                engine.signal("old", "number", 4);
                engine.result("old");
            }
            connection.commit();
        }
        assertThat(engine.<List<Integer>>result("new")).containsExactly(2);
        assertThat(engine.<List<Integer>>result("old")).containsExactly(4);
        assertThat(engine.signals("new")).isEmpty();

        flows.body = connection -> engine.start(connection, "keys", "inner", 1);
        engine.start("transact", "outer", null);
        engine.result("outer");
        assertThat(engine.<List<String>>result("inner")).hasSize(1);
    }

    @Test
    void aLimitOnConcurrencyHoldsAcrossWorkers() throws Exception {
        Engine other = database.isSqlite() ? engine : worker(Engine.Options.DEFAULT);
        Limits limits = Limits.NONE.withConcurrency(2);
        client().limit("crowd", limits);
        for (int i = 0; i < 8; i++) {
            (i % 2 == 0 ? engine : other).start("crowd", "run " + i, null);
        }
        flows.events.take();
        flows.events.take();
        engine.start("keys", "unlimited", 1);
        engine.result("unlimited");
        for (int i = 0; i < 3; i++) {
            flows.gate.release();
            flows.events.take();
        }
        assertThat(mostInside).hasValue(2);
        assertThat(other.limits()).isEqualTo(Map.of("crowd", limits));
        other.limit("crowd", Limits.NONE);
        for (int i = 0; i < 3; i++) {
            flows.events.take();
        }
        assertThat(inside).hasValue(5);
    }

    @Test
    void aRateHoldsAcrossWorkers() {
        Engine other = database.isSqlite() ? engine : worker(Engine.Options.DEFAULT);
        engine.limit("keys", Limits.NONE.withRate(3, Duration.ofMillis(100)));
        for (int i = 0; i < 8; i++) {
            (i % 2 == 0 ? engine : other).start("keys", "run " + i, 0);
        }
        List<Long> starts = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            engine.result("run " + i);
            starts.add(engine.history("run " + i).get(1).time().toEpochMilli());
        }
        // A start is logged at or after its claim, and the first claim came after the first run was created.
        long first = engine.find("run 0").orElseThrow().created().toEpochMilli();
        Collections.sort(starts);
        assertThat(starts.get(3) - first).isGreaterThanOrEqualTo(100);
        assertThat(starts.get(6) - first).isGreaterThanOrEqualTo(200);
    }
}
