package dev.weft;

import static dev.weft.Manual.FOREVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(NoLeaks.class)
class CancellationTest {
    private static final Duration BRIEF = Duration.ofMillis(1);

    private final List<String> log = new CopyOnWriteArrayList<>();

    @Test
    void everyLaterWaitThrowsAFreshInstance() {
        List<Cancelled> seen = new ArrayList<>();
        Weft.run(scope -> {
            scope.cancel();
            for (int i = 0; i < 2; i++) {
                try {
                    Weft.await(CompletableFuture.completedFuture(1));
                } catch (Cancelled cancelled) {
                    seen.add(cancelled);
                }
            }
        });
        assertThat(seen).hasSize(2).doesNotHaveDuplicates();
    }

    @Test
    void cancelledAwaitAllStartsNoLazyTask() {
        Weft.run(scope -> {
            Task<Boolean> lazy = scope.lazy(() -> log.add("started"));
            Weft.timeoutOrNull(Duration.ZERO, () -> Task.awaitAll(List.of(lazy)));
        });
        assertThat(log).isEmpty();
    }

    @Test
    void shieldKeepsCancellationOutButAnInnerTimeoutWorks() {
        Weft.run(scope -> {
            scope.cancel();
            Weft.shield(() -> {
                Weft.scope(inner -> inner.launch(() -> {
                    Weft.sleep(BRIEF);
                    log.add("child slept");
                }));
                Weft.timeoutOrNull(BRIEF, () -> Weft.sleep(FOREVER));
                log.add("timed out");
            });
            Weft.yieldNow();
            log.add("not reached");
        });
        assertThat(log).containsExactly("child slept", "timed out");
    }

    @Test
    void timeoutCancelsItsBodyAndThatBodysChildren() {
        assertThatThrownBy(() -> Weft.run(outer -> Weft.timeout(
                        BRIEF,
                        () -> Weft.scope(scope -> scope.launch(() -> {
                            try {
                                Weft.sleep(FOREVER);
                            } finally {
                                log.add("unwound");
                            }
                        })))))
                .isInstanceOf(TimedOutException.class)
                .hasMessageContaining(BRIEF.toString());
        assertThat(log).containsExactly("unwound");
    }

    @Test
    void outerTimeoutIsNotTakenForAnInnerOne() {
        Weft.run(scope -> Weft.timeoutOrNull(BRIEF, () -> {
            Weft.timeoutOrNull(FOREVER, () -> Weft.sleep(FOREVER));
            log.add("inner absorbed it");
        }));
        assertThat(log).isEmpty();
    }

    @Test
    void everyDurationIsValid() {
        Weft.run(scope -> {
            for (Duration over : List.of(Duration.ZERO, Duration.ofNanos(-1), FOREVER.negated())) {
                Weft.sleep(over);
                assertThat(Weft.timeout(over, () -> "needs no wait")).isEqualTo("needs no wait");
                assertThat(Weft.timeoutOrNull(over, () -> Weft.await(CompletableFuture.completedFuture(1))))
                        .isNull();
            }
            assertThat(Weft.timeout(FOREVER, () -> Weft.await(CompletableFuture.completedFuture(1))))
                    .isEqualTo(1);
        });
    }

    @Test
    void sleepIsNeverShort() {
        Weft.run(scope -> {
            for (int micros = 1; micros < 20_000; micros *= 3) {
                Duration asked = Duration.ofNanos(micros * 1000L);
                scope.launch(() -> {
                    long start = System.nanoTime();
                    Weft.sleep(asked);
                    assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(asked.toNanos());
                });
            }
        });
    }

    @Test
    void resultThatArrivedBeforeTheCancellationIsReturned() {
        var dispatcher = new Manual();
        var source = new CompletableFuture<String>();
        Task<String> task = Scope.open(dispatcher, failure -> log.add("failed"))
                .async(() -> Weft.timeout(FOREVER, () -> Weft.scoped(scope -> Weft.await(source))));
        dispatcher.drain();
        source.complete("kept");
        task.cancel();
        dispatcher.drain();
        assertThat(task.toFuture()).isCompletedWithValue("kept");
    }

    @Test
    void cancelledSleepLetsGoOfItsTask() throws Exception {
        var dispatcher = new Manual();
        Task<Void> task = Scope.open(dispatcher, failure -> log.add("failed"))
                .launch(() -> Weft.timeout(FOREVER, () -> Weft.sleep(FOREVER)));
        dispatcher.drain();
        task.cancel();
        dispatcher.drain();
        var reference = new WeakReference<>(task);
        task = null;
        System.gc();
        assertThat(reference.get()).isNull();
    }

    @Test
    void retryFollowsItsPolicy() {
        var tries = new AtomicInteger();
        RetryPolicy policy = RetryPolicy.attempts(3).backoff(Duration.ZERO, Duration.ZERO);
        SuspendingSupplier<Integer, IOException> flaky = () -> {
            if (tries.incrementAndGet() < 5) {
                throw new IOException("try " + tries);
            }
            return tries.get();
        };
        assertThatThrownBy(() -> Weft.call(() -> Weft.retry(policy, flaky))).hasMessage("try 3");
        assertThatThrownBy(() -> Weft.call(() -> Weft.retry(policy.when(e -> false), flaky)))
                .hasMessage("try 4");
        tries.set(2);
        assertThat(Weft.future(() -> Weft.retry(policy, flaky)).join()).isEqualTo(5);
    }

    @Test
    void retryDelaysDoubleUpToTheirLimit() {
        RetryPolicy policy =
                RetryPolicy.attempts(Integer.MAX_VALUE).backoff(Duration.ofSeconds(1), Duration.ofSeconds(5));
        var failure = new IOException();
        assertThat(List.of(1, 2, 3, 4, 1_000_000))
                .map(attempt -> policy.jitter(0)
                        .delayAfter(attempt, failure)
                        .orElseThrow()
                        .toSeconds())
                .containsExactly(1L, 2L, 4L, 5L, 5L);
        assertThat(policy.delayAfter(1, failure).orElseThrow())
                .isBetween(Duration.ofMillis(800), Duration.ofSeconds(1));
        assertThatThrownBy(() -> RetryPolicy.attempts(0)).hasMessageContaining("attempts");
    }

    @Test
    void loopOfScopesWhoseTasksNeverWaitCanBeCancelled() {
        Weft.run(outer -> {
            outer.cancel();
            for (int round = 0; round < 3; round++) {
                Weft.scope(scope -> scope.launch(() -> log.add("computed")));
            }
        });
        assertThat(log).containsExactly("computed");
    }

    private Task<String> cancelAsResultArrives(boolean dismissesItsHelper) {
        var dispatcher = new Manual();
        var source = new CompletableFuture<String>();
        Task<String> task = Scope.open(dispatcher, failure -> log.add("failed"))
                .async(() -> Weft.scoped(scope -> {
                    scope.launch(() -> Weft.sleep(FOREVER));
                    String element = Weft.await(source);
                    if (dismissesItsHelper) {
                        scope.cancel();
                    }
                    return element;
                }));
        dispatcher.drain();
        source.complete("kept");
        task.cancel();
        dispatcher.drain();
        return task;
    }

    @Test
    void resultOfAScopeSurvivesCancellationUnlessItsTasksWereStillWanted() {
        assertThat(cancelAsResultArrives(true).toFuture()).isCompletedWithValue("kept");
        assertThat(cancelAsResultArrives(false).toFuture()).isCancelled();
    }

    @Test
    void retryReportsAFailureThatFollowsCancellation() {
        var fromCleanUp = new IOException();
        assertThatThrownBy(() -> Weft.run(scope -> Weft.retry(RetryPolicy.attempts(3), () -> {
                    scope.cancel();
                    try {
                        Weft.sleep(FOREVER);
                    } catch (Cancelled cancelled) {
                        throw fromCleanUp;
                    }
                })))
                .isSameAs(fromCleanUp);
    }

    @ParameterizedTest
    @ValueSource(strings = {"callback", "future", "awaitable"})
    @Blocking
    void slowCancellationActionHoldsUpNoTimer(String kind) throws InterruptedException {
        var started = new CountDownLatch(1);
        var slept = new CountDownLatch(1);
        Runnable slow = () -> {
            started.countDown();
            try {
                log.add(slept.await(10, TimeUnit.SECONDS) ? "another timer fired" : "timers stood still");
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        };
        CompletableFuture<?> timedOut = Weft.future(Dispatchers.io(), () -> {
            while (started.getCount() > 0) { // The time may be up before the wait has begun.
                Weft.timeoutOrNull(Duration.ofMillis(20), () -> awaitCancellation(kind, slow));
            }
        });
        started.await();
        Weft.sleep(BRIEF);
        slept.countDown();
        timedOut.join();
        assertThat(log).containsExactly("another timer fired");
    }

    @Suspends
    private static void awaitCancellation(String kind, Runnable action) {
        switch (kind) {
            case "callback" -> Weft.suspend(callback -> callback.onCancel(action));
            case "future" ->
                Weft.awaitOwned(new CompletableFuture<String>() {
                    @Override
                    public boolean cancel(boolean interrupt) {
                        action.run();
                        return super.cancel(interrupt);
                    }
                });
            default ->
                Weft.await(new Awaitable<String>() {
                    @Override
                    public boolean isReady() {
                        return false;
                    }

                    @Override
                    public void onSuspend(Handle handle) {}

                    @Override
                    public String onResume() {
                        throw new AssertionError("Nobody resumes it");
                    }

                    @Override
                    public boolean onCancel() {
                        action.run();
                        return true;
                    }
                });
        }
    }
}
