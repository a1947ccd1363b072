package dev.weft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.weft.sync.Mutex;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(NoLeaks.class)
@SuppressWarnings("FutureReturnValueIgnored") // A probe keeps its outcome.
class PromiseTest {
    private final List<Object> log = new ArrayList<>();

    /** A lazy coroutine whose outcome goes to a future, and that another can await. */
    private static class Probe<R> extends Promise<R> implements Awaitable<R> {
        final CompletableFuture<R> outcome = new CompletableFuture<>();
        private Handle awaiter;

        Probe(SuspendingSupplier<R, ?> body) {
            super(body);
        }

        CompletableFuture<R> start() {
            handle().resume();
            return outcome;
        }

        @Override
        protected void onResult(R result) {
            outcome.complete(result);
        }

        @Override
        protected void onFailure(Throwable failure) {
            outcome.completeExceptionally(failure);
        }

        @Override
        protected Handle onEnd() {
            return awaiter;
        }

        @Override
        public boolean isReady() {
            return hasEnded();
        }

        @Override
        public void onSuspend(Handle handle) {
            awaiter = handle;
            handle.transferTo(handle());
        }

        @Override
        public R onResume() {
            return outcome.join();
        }
    }

    /** Suspends until the test resumes it. */
    private static final class Gate implements Awaitable<Thread> {
        volatile Handle handle;

        @Override
        public boolean isReady() {
            return false;
        }

        @Override
        public void onSuspend(Handle suspended) {
            handle = suspended;
        }

        @Override
        public Thread onResume() {
            return Thread.currentThread();
        }

        @Override
        public boolean onCancel() {
            return true;
        }
    }

    @Test
    void startsOnceWhenItsHandleIsResumedAndOnThatThread() {
        Probe<Boolean> probe = new Probe<>(() -> log.add(Thread.currentThread()));
        assertThat(log).isEmpty();
        assertThat(probe.hasEnded()).isFalse();
        probe.start();
        assertThat(probe.start()).isCompletedWithValue(true);
        assertThat(probe.hasEnded()).isTrue();
        assertThat(log).containsExactly(Thread.currentThread());
    }

    @Test
    void goesOnInWhicheverThreadResumesIt() throws InterruptedException {
        Gate gate = new Gate();
        CompletableFuture<Thread> outcome = new Probe<>(() -> Weft.await(gate)).start();
        assertThat(outcome).isNotDone();
        Thread other = new Thread(gate.handle::resume);
        other.start();
        other.join();
        assertThat(outcome).isCompletedWithValue(other);
    }

    @Test
    void aCheckedFailureArrivesUnwrapped() {
        IOException failure = new IOException();
        Probe<Object> probe = new Probe<>(() -> {
            throw failure;
        });
        assertThat(probe.start().handle((result, thrown) -> thrown).join()).isSameAs(failure);
    }

    private static Probe<Integer> chain(int length, Gate bottom) {
        return new Probe<>(() -> {
            if (length > 0) {
                return 1 + Weft.await(chain(length - 1, bottom));
            }
            if (bottom != null) {
                Weft.await(bottom);
            }
            return 0;
        });
    }

    @Test
    void transfersUseNoStackOnTheWayDownOrUp() {
        Gate bottom = new Gate();
        CompletableFuture<Integer> outcome = chain(100_000, bottom).start();
        assertThat(outcome).isNotDone();
        bottom.handle.resume();
        assertThat(outcome).isCompletedWithValue(100_000);
    }

    @Test
    @Blocking
    void aTaskOrAThreadCanAwaitOne() {
        assertThat(Weft.<Integer, RuntimeException>call(() -> Weft.await(chain(50_000, null))))
                .isEqualTo(50_000);
        assertThat(Weft.await(chain(50_000, null))).isEqualTo(50_000);
    }

    @Test
    void aLongRunOfReadyAwaitsStaysOnTheCallersThread() {
        Probe<Integer> ready = new Probe<>(() -> 1);
        ready.start();
        assertThat(new Probe<>(() -> {
                            int sum = 0;
                            for (int i = 0; i < 10_000; i++) {
                                sum += Weft.await(ready);
                            }
                            return sum;
                        })
                        .start())
                .isCompletedWithValue(10_000);
    }

    @Test
    void cancellingUnwindsItOrKeepsItFromStarting() {
        Gate gate = new Gate();
        Probe<Object> waiting = new Probe<>(() -> {
            try {
                return Weft.await(gate);
            } finally {
                log.add("finally");
            }
        });
        Probe<Object> fresh = new Probe<>(() -> log.add("started"));
        waiting.start();
        waiting.cancelBody();
        fresh.cancelBody();
        gate.handle.resume();
        assertThat(waiting.outcome).isCancelled();
        assertThat(fresh.start()).isCancelled();
        assertThat(log).containsExactly("finally");
    }

    @Test
    void itsBodyMayUseTimersScopesAndLocals() {
        CoroutineLocal<String> local = CoroutineLocal.create();
        Probe<String> probe = Weft.call(() -> local.with(
                "bound",
                () -> new Probe<String>(() -> {
                    Object late = Weft.timeoutOrNull(Duration.ofMillis(1), () -> Weft.await(new Gate()));
                    Weft.yieldNow();
                    return late + " "
                            + Weft.scoped(scope -> scope.async(local::get).await());
                })));
        assertThat(probe.start().join()).isEqualTo("null bound");
        assertThat(local.get()).isNull();
    }

    @Test
    void plainCodeMayBlockUnderItWhereItsResumerMay() {
        SuspendingSupplier<Throwable, RuntimeException> body = () -> catchThrowable(() -> Weft.call(() -> 1));
        assertThat(new Probe<>(body).start().join()).isNull();
        try (var single = Dispatchers.single("resumer")) {
            assertThat(Weft.call(single, () -> new Probe<>(body).start()).join())
                    .isInstanceOf(IllegalStateException.class);
        }
    }

    @Test
    void aHookThatThrowsIsReportedAndTheAwaiterStillRuns() throws InterruptedException {
        RuntimeException failure = new RuntimeException();
        Probe<Integer> faulty = new Probe<>(() -> 1) {
            @Override
            protected void onResult(Integer result) {
                super.onResult(result);
                throw failure;
            }
        };
        Probe<Integer> awaiter = new Probe<>(() -> Weft.await(faulty));
        Thread thread = new Thread(awaiter::start);
        thread.setUncaughtExceptionHandler((where, thrown) -> log.add(thrown));
        thread.start();
        thread.join();
        assertThat(log).containsExactly(failure);
        assertThat(awaiter.outcome).isCompletedWithValue(1);
    }

    /** Repeats a step on a dispatcher of one thread, and tells whether a neighbour there got a turn meanwhile. */
    private static boolean letsANeighbourRun(SuspendingRunnable<RuntimeException> step) {
        Manual manual = new Manual();
        AtomicBoolean ran = new AtomicBoolean();
        long start = System.nanoTime();
        Probe<Boolean> probe = new Probe<>(() -> Weft.on(manual, () -> {
            manual.execute(() -> ran.set(true));
            while (!ran.get() && System.nanoTime() - start < 10_000_000_000L) {
                step.run();
            }
            return ran.get();
        }));
        probe.start();
        manual.drain();
        return probe.outcome.join();
    }

    @Test
    void onADispatcherItGivesWayAsATaskDoes() {
        Channel<Integer> alwaysReady = Channel.conflated();
        assertThat(letsANeighbourRun(() -> alwaysReady.send(1))).isTrue();
        assertThat(letsANeighbourRun(() -> Weft.suspend(callback -> callback.resume(1))))
                .isTrue();
        assertThat(letsANeighbourRun(() -> Weft.yieldIfDue())).isTrue();
    }

    @Test
    void givingWayToAnExecutorThatRunsInPlaceUsesNoStack() {
        Probe<Integer> probe = new Probe<>(() -> Weft.on(Runnable::run, () -> {
            for (int i = 0; i < 3_000_000; i++) {
                Weft.checkpoint();
            }
            return 1;
        }));
        assertThat(probe.start().join()).isOne();
    }

    @Test
    void aTimeoutDoesNotLeaveItOnTheTimersThread() {
        Probe<String> probe = new Probe<>(() -> {
            Weft.timeoutOrNull(Duration.ofMillis(50), () -> Weft.await(new Gate()));
            return Thread.currentThread().getName();
        });
        assertThat(probe.start().join()).startsWith("weft-cpu");
    }

    @Test
    @Blocking
    void manyThatWaitForAMutexUseNoStack() {
        Mutex mutex = new Mutex();
        AtomicInteger onThisThread = new AtomicInteger();
        Thread unlocker = Thread.currentThread();
        List<CompletableFuture<Integer>> outcomes = new ArrayList<>();
        mutex.lock();
        for (int i = 0; i < 5_000; i++) {
            outcomes.add(new Probe<Integer>(() ->
                            mutex.withLock(() -> onThisThread.addAndGet(Thread.currentThread() == unlocker ? 1 : 0)))
                    .start());
        }
        mutex.unlock();
        assertThat(onThisThread).hasValue(0);
        assertThat(outcomes).allMatch(outcome -> outcome.join() == 0);
    }
}
