package dev.weft;

import static dev.weft.Manual.FOREVER;
import static dev.weft.Manual.inOrder;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.weft.internal.job.PlainJobs;
import dev.weft.internal.pool.WorkStealingPool;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Where coroutines meet threads. */
@ExtendWith(NoLeaks.class)
class ThreadsTest {
    private final List<String> log = new CopyOnWriteArrayList<>();

    @Blocking
    private static int plainHelper() {
        return Weft.await(CompletableFuture.completedFuture(42));
    }

    @Test
    void interruptCancelsRunAndWaitsForItToUnwind() {
        Thread caller = Thread.currentThread();
        Throwable thrown = catchThrowable(() -> Weft.run(scope -> {
            try {
                caller.interrupt();
                Weft.sleep(FOREVER);
            } finally {
                Weft.shield(() -> Weft.sleep(Duration.ofMillis(1)));
                log.add("unwound");
            }
        }));
        assertThat(Thread.interrupted()).isTrue();
        assertThat(thrown).isInstanceOf(CancellationException.class);
        assertThat(log).containsExactly("unwound");
    }

    @Test
    @Blocking
    void threadsHaveTimeoutsScopesAndInterrupts() {
        assertThatThrownBy(() -> Weft.timeout(Duration.ofMillis(1), () -> Weft.sleep(FOREVER)))
                .isInstanceOf(TimedOutException.class);
        int answer = Weft.scoped(scope -> scope.async(() -> 42).await());
        assertThat(answer).isEqualTo(42);
        Thread.currentThread().interrupt();
        Throwable thrown = catchThrowable(() -> Weft.sleep(FOREVER));
        assertThat(Thread.interrupted()).isTrue();
        assertThat(thrown).isInstanceOf(CancellationException.class);
    }

    @Test
    void blockingCodeMayWaitAndThrowsItsOwnExceptions() {
        var failure = new IOException();
        assertThat(Weft.<Integer, RuntimeException>call(() -> Weft.blocking(() -> plainHelper())))
                .isEqualTo(42);
        assertThatThrownBy(() -> Weft.run(scope -> Weft.blocking(() -> {
                    throw failure;
                })))
                .isSameAs(failure);
    }

    @Test
    void cancellationInterruptsBlockingCode() {
        Weft.run(scope -> {
            Weft.blocking(() -> {
                try {
                    scope.cancel();
                    new CountDownLatch(1).await();
                } finally {
                    log.add("interrupted");
                }
            });
            log.add("not reached");
        });
        assertThat(log).containsExactly("interrupted");
    }

    @Test
    void resultOfBlockingCodeSurvivesACancellation() {
        Weft.run(scope -> log.add(Weft.blocking(() -> {
            scope.cancel();
            return "kept";
        })));
        assertThat(log).containsExactly("kept");
    }

    @Test
    void onMovesTheBodyAndItsChildrenAndComesBack() {
        try (var home = Dispatchers.single("home");
                var away = Dispatchers.single("away")) {
            Weft.run(home, outer -> {
                log.add(Weft.on(away, () -> {
                    Weft.sleep(Duration.ofMillis(1));
                    Weft.scope(scope ->
                            scope.launch(() -> log.add(Thread.currentThread().getName())));
                    outer.cancel();
                    return Thread.currentThread().getName();
                }));
                log.add(Thread.currentThread().getName());
            });
        }
        assertThat(log).containsExactly("away", "away", "home");
    }

    @Test
    void rejectedResumptionFailsTheTaskAndEndsItsScope() {
        var dispatcher = new Manual();
        var signal = new CompletableFuture<String>();
        CompletableFuture<Void> result = Weft.future(
                dispatcher,
                () -> Weft.scope(scope -> {
                    scope.launch(() -> Weft.sleep(FOREVER));
                    try {
                        log.add(Weft.await(signal));
                    } finally {
                        log.add("unwound");
                    }
                }));
        dispatcher.drain();
        dispatcher.rejecting = true;
        signal.complete("not reached");
        assertThatThrownBy(result::join).hasCauseInstanceOf(RejectedExecutionException.class);
        assertThat(log).containsExactly("unwound");
        assertThatThrownBy(() -> Weft.run(dispatcher, scope -> log.add("not started")))
                .isInstanceOf(RejectedExecutionException.class);
        assertThat(log).containsExactly("unwound");
    }

    @Test
    void rejectionDoesNotLoseWhatWasHandedOver() {
        var dispatcher = new Manual();
        var saved = new AtomicReference<Callback<String>>();
        CompletableFuture<Boolean> result =
                Weft.future(dispatcher, () -> log.add(Weft.<String, RuntimeException>suspend(saved::set)));
        dispatcher.drain();
        dispatcher.rejecting = true;
        saved.get().resume("a connection");
        assertThatThrownBy(result::join).hasCauseInstanceOf(RejectedExecutionException.class);
        assertThat(log).containsExactly("a connection");
    }

    @Test
    void chainOfInlineResumesUsesConstantStack() {
        Executor inline = Runnable::run;
        var first = new CompletableFuture<Integer>();
        CompletableFuture<Integer> last = first;
        for (int i = 0; i < 50_000; i++) {
            CompletableFuture<Integer> previous = last;
            last = Weft.future(inline, () -> Weft.await(previous) + 1);
        }
        first.complete(0);
        assertThat(last).isCompletedWithValue(50_000);
    }

    @Test
    void swingRunsOnTheEventThread() {
        assertThat(Weft.<Boolean, RuntimeException>call(Dispatchers.swing(), () -> {
                    Weft.sleep(Duration.ofMillis(1));
                    return Thread.currentThread().getName().startsWith("AWT-EventQueue");
                }))
                .isTrue();
    }

    @Test
    void ioRunsManyBlockedTasksOnTheRightKindOfThread() {
        var together = new CyclicBarrier(100);
        Weft.run(scope -> {
            for (int i = 0; i < together.getParties(); i++) {
                scope.launch(Dispatchers.io(), () -> {
                    together.await();
                    assertThat(Thread.currentThread().isDaemon()).isTrue();
                    assertThat(Thread.currentThread().toString().startsWith("VirtualThread"))
                            .isEqualTo(Runtime.version().feature() >= 21);
                });
            }
        });
    }

    @Test
    void limitedRunsSoManyAtOnceAndNoMore() {
        var running = new AtomicInteger();
        var three = new CyclicBarrier(3);
        Weft.run(Dispatchers.limited(Dispatchers.io(), 3), scope -> {
            for (int i = 0; i < 300; i++) {
                scope.launch(() -> {
                    assertThat(running.incrementAndGet()).isLessThanOrEqualTo(3);
                    three.await();
                    running.decrementAndGet();
                });
            }
        });
        assertThatThrownBy(() -> Dispatchers.limited(Dispatchers.io(), 0)).hasMessageContaining("parallelism");
    }

    @Test
    void taskThatNeverHasToWaitStillLetsOthersRun() {
        var stop = new AtomicBoolean();
        inOrder(scope -> {
            scope.launch(() -> stop.set(true));
            for (int i = 0; i < 10_000 && !stop.get(); i++) {
                Weft.await(CompletableFuture.completedFuture(1));
            }
            assertThat(stop).as("the other task ran before this one ended").isTrue();
        });
    }

    @Test
    void rejectionDoesNotHideTheFailureOfRun() {
        var failure = new IllegalStateException("of a task");
        try (var single = Dispatchers.single("closing")) {
            Throwable thrown = catchThrowable(() -> Weft.run(
                    single,
                    scope -> scope.launch(() -> {
                        single.close();
                        throw failure;
                    })));
            assertThat(thrown).isSameAs(failure);
            assertThat(thrown.getSuppressed()).singleElement().isInstanceOf(RejectedExecutionException.class);
        }
    }

    @Test
    void rejectionWaitsUntilShieldedCleanUpIsOver() {
        var dispatcher = new Manual();
        var saved = new AtomicReference<Callback<String>>();
        CompletableFuture<Void> result = Weft.future(dispatcher, () -> {
            String resource = Weft.<String, RuntimeException>suspend(saved::set);
            Weft.shield(() -> Weft.timeout(FOREVER, () -> Weft.blocking(() -> log.add("closed " + resource))));
            Weft.yieldNow();
            log.add("not reached");
        });
        dispatcher.drain();
        dispatcher.rejecting = true;
        saved.get().resume("a connection");
        assertThatThrownBy(result::join).hasCauseInstanceOf(RejectedExecutionException.class);
        assertThat(log).containsExactly("closed a connection");
    }

    @Test
    void taskThatMovesToAPoolFromInsideABusyWorkerWakesAnother() {
        // In a new pool, the second worker sleeps until it is called.
        var pool = new WorkStealingPool("weft-cpu-hop", 2);
        Executor inline = Runnable::run;
        CompletableFuture<String> moved = CompletableFuture.supplyAsync(
                () -> Weft.future(inline, () -> Weft.on(pool, () -> "ran")).join(), pool);
        assertThat(moved).succeedsWithin(Duration.ofSeconds(10)).isEqualTo("ran");
    }

    @Test
    void limitedGoesOnWhenNoThreadCanBeStarted() {
        var dispatcher = new Manual();
        var submissions = new AtomicInteger();
        Executor limited = Dispatchers.limited(
                task -> {
                    if (submissions.incrementAndGet() > 1) {
                        throw new OutOfMemoryError("unable to create native thread");
                    }
                    dispatcher.execute(task);
                },
                1);
        for (int i = 0; i < 100; i++) {
            limited.execute(() -> log.add("ran"));
        }
        assertThat(catchThrowable(dispatcher::drain)).isNull();
        assertThat(log).hasSize(100);
    }

    @Blocking
    private static void plainSleep() {
        Weft.sleep(FOREVER);
    }

    @Test
    @Blocking
    void timeoutOfAThreadReachesWaitsUnderPlainFrames() {
        assertThatThrownBy(() -> Weft.timeout(Duration.ofMillis(1), () -> plainSleep()))
                .isInstanceOf(TimedOutException.class);
        assertThatThrownBy(() -> Weft.timeout(Duration.ofMillis(1), () -> Weft.run(scope -> Weft.sleep(FOREVER))))
                .isInstanceOf(TimedOutException.class);
        assertThat(plainHelper()).isEqualTo(42);
        assertThat(PlainJobs.ofCurrentThread()).isNull();
    }

    @Test
    @Blocking
    void failureInAThreadsScopeReachesWaitsUnderPlainFrames() {
        var failure = new IllegalStateException();
        assertThatThrownBy(() -> Weft.scope(scope -> {
                    assertThat(plainHelper()).isEqualTo(42);
                    scope.launch(() -> {
                        throw failure;
                    });
                    plainSleep();
                }))
                .isSameAs(failure);
    }
}
