package dev.weft.durable;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.weft.Blocking;
import dev.weft.RetryPolicy;
import dev.weft.Suspends;
import dev.weft.TimedOutException;
import dev.weft.durable.RunInfo.Status;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** Steps that are taken together, timeouts, heartbeats, and what a run publishes. */
@Blocking
class StepsTest extends OnBothDatabases {
    private static final RetryPolicy THRICE = RetryPolicy.attempts(3).backoff(Duration.ZERO, Duration.ZERO);

    private final BlockingQueue<String> calls = new LinkedBlockingQueue<>();
    private volatile Run.EachStep<String, String, Exception> each = (word, key) -> word;
    private volatile List<String> words = List.of("a", "b", "c");

    @Override
    void register(Engine worker) {
        worker.register("together", this::together);
        worker.register("too slow", this::tooSlow);
        worker.register("copy", this::copy);
        worker.registerDo("report", this::report);
        worker.registerDo("late news", this::lateNews);
        worker.registerDo("bad inputs", this::badInputs);
    }

    @Durable
    @Suspends
    List<String> together(Run run, int parallelism) throws Exception {
        return run.stepAll(
                "each", StepOptions.DEFAULT.withRetry(THRICE).withParallelism(parallelism), words, (word, key) -> {
                    Run.EachStep<String, String, Exception> body = each;
                    calls.add(word + " " + key);
                    return body.run(word, key);
                });
    }

    /** The first attempt stops when it is interrupted, and the others do not. */
    @Durable
    @Suspends
    String tooSlow(Run run, Object unused) throws InterruptedException {
        try {
            run.stepDo("hang", StepOptions.DEFAULT.withRetry(THRICE).withTimeout(Duration.ofMillis(40)), key -> {
                if (flows.failures.getAndIncrement() > 0) {
                    flows.gate.acquireUninterruptibly();
                    return;
                }
                try {
                    new CountDownLatch(1).await();
                } finally {
                    calls.add("interrupted");
                }
            });
            return "finished";
        } catch (TimedOutException late) {
            return run.step("give up", StepOptions.DEFAULT.withTimeout(LONG), key -> late.getMessage());
        }
    }

    /** Each pass fails at its second block, and is abandoned at its fourth unless the gate is open. */
    @Durable
    @Suspends
    int copy(Run run, int passes) throws Exception {
        for (int pass = 0; pass < passes; pass++) {
            run.stepDo("copy", THRICE, key -> {
                int from = run.progress(key, 0);
                calls.add("from " + from);
                run.heartbeat(key, from + 2);
                if (from == 0) {
                    throw new IOException("cut off");
                } else if (from == 2) {
                    calls.add("waiting");
                    flows.gate.acquire();
                }
            });
        }
        assertThatThrownBy(() -> run.heartbeat("a key", 1)).hasMessageContaining("no step in progress");
        return passes;
    }

    @Durable
    @Suspends
    void report(Run run, Object unused) throws InterruptedException {
        List<String> stages = new ArrayList<>(List.of("one"));
        run.publish("stages", stages);
        stages.add("never published");
        run.stepDo("work", key -> {
            run.publish("percent", 50);
            calls.add("halfway");
            flows.gate.acquire();
        });
        try {
            run.transactionDo("roll back", connection -> {
                run.publish("percent", -1);
                throw new SQLException("no");
            });
        } catch (SQLException expected) {
            run.publish("stages", List.of("one", "two"));
        }
        throw new IllegalStateException("the end");
    }

    @Durable
    @Suspends
    void lateNews(Run run, Object unused) throws InterruptedException {
        try {
            run.stepDo("hang", StepOptions.DEFAULT.withTimeout(Duration.ofMillis(500)), key -> {
                flows.gate.acquireUninterruptibly();
                calls.add(String.valueOf(catchThrowable(() -> run.publish("news", "stale"))));
            });
        } catch (TimedOutException late) {
            run.publish("news", "fresh");
            String outcome = run.step("let it go on", key -> {
                flows.gate.release();
                return calls.poll(10, TimeUnit.SECONDS);
            });
            run.publish("outcome", String.valueOf(outcome));
        }
    }

    @Test
    void aStepThatHasTimedOutCannotReplaceWhatWasPublishedSince() {
        engine.start("late news", "a", null);
        engine.result("a");
        assertThat(engine.<String>query("a", "news")).isEqualTo("fresh");
        assertThat(engine.<String>query("a", "outcome")).contains("no step in progress");
    }

    @Durable
    @Suspends
    void badInputs(Run run, Object unused) {
        run.stepDo("first", key -> calls.add("first"));
        run.stepAll("each", StepOptions.DEFAULT, List.of(new Thread()), (thread, key) -> key);
    }

    @Test
    void aRetryAfterUnstorableInputsDoesNotTakeTheStepBeforeAgain() {
        engine.start("bad inputs", "a", null);
        assertThatThrownBy(() -> engine.result("a")).hasMessageContaining("the inputs");
        engine.retry("a");
        assertThatThrownBy(() -> engine.result("a")).hasMessageContaining("the inputs");
        assertThat(calls).containsExactly("first");
    }

    private List<String> wordsCalled() {
        return calls.stream().map(call -> call.substring(0, 1)).sorted().toList();
    }

    @Test
    void stepsAreInFlightTogetherAndTheirResultsAreInOrder() {
        CyclicBarrier all = new CyclicBarrier(3);
        each = (word, key) -> all.await() >= 0 && word.equals("b") ? null : word;
        engine.start("together", "a", 3);
        assertThat(engine.<List<String>>result("a")).containsExactly("a", null, "c");
        assertThat(calls.stream().map(call -> call.substring(2))).doesNotHaveDuplicates();
    }

    @Test
    void aFinishedStepIsNotTakenAgainEvenIfTheArgumentsChange() throws Exception {
        each = (word, key) -> {
            if (word.equals("b")) {
                flows.gate.acquire();
            }
            return word;
        };
        engine.start("together", "a", 1);
        calls.take();
        String abandoned = calls.take();
        words = List.of("c", "a");
        each = (word, key) -> word + "!";
        replaceWorker();
        assertThat(engine.<List<String>>result("a")).containsExactly("a", "b!", "c!");
        assertThat(calls).hasSize(2).contains(abandoned);
        assertThat(database.sql("SELECT name FROM weft_value")).isEmpty();
    }

    @Test
    void onlyTheStepsThatFailedAreRetried() {
        each = (word, key) -> {
            if (word.equals("b")) {
                throw new IOException("b is down");
            }
            return word;
        };
        engine.start("together", "a", 2);
        assertThatThrownBy(() -> engine.result("a")).hasMessageContaining("IOException: b is down");
        assertThat(wordsCalled()).containsExactly("a", "b", "b", "b", "c");
        each = (word, key) -> "B";
        engine.retry("a");
        assertThat(engine.<List<String>>result("a")).containsExactly("a", "B", "c");
    }

    @Test
    void aTimeoutInterruptsAStepAndDoesNotWaitForIt() throws Exception {
        engine.start("too slow", "a", null);
        assertThat(engine.<String>result("a")).isEqualTo("Timed out after PT0.04S");
        assertThat(calls.take()).isEqualTo("interrupted");
        assertThat(engine.history("a"))
                .filteredOn(event -> event.kind() == RunEvent.Kind.STEP_FAILED)
                .map(RunEvent::attempt)
                .containsExactly(1, 2, 3);
    }

    @Test
    void progressOutlastsAFailureAndAWorkerButNotItsStep() throws Exception {
        engine.start("copy", "a", 2);
        assertThat(List.of(calls.take(), calls.take(), calls.take())).containsExactly("from 0", "from 2", "waiting");
        replaceWorker();
        flows.gate.release(2);
        assertThat(engine.<Integer>result("a")).isEqualTo(2);
        assertThat(calls).containsExactly("from 4", "from 0", "from 2", "waiting");
        assertThat(database.sql("SELECT name FROM weft_value")).isEmpty();
    }

    @Test
    void whatIsPublishedCanBeQueriedFromAnywhere() throws Exception {
        Engine client = client();
        engine.start("report", "a", null);
        calls.take();
        assertThat(client.<List<String>>query("a", "stages")).containsExactly("one");
        assertThat(client.<Integer>query("a", "percent")).isEqualTo(50);
        assertThat(client.<Object>query("a", "other")).isNull();
        assertThatThrownBy(() -> client.query("b", "stages")).isInstanceOf(NoSuchElementException.class);
        flows.gate.release();
        until("a", Status.FAILED);
        assertThat(client.<List<String>>query("a", "stages")).containsExactly("one", "two");
        assertThat(client.published("a")).containsOnlyKeys("percent", "stages");
        assertThat(client.published("a").get("percent")).contains("50");
    }
}
