package dev.weft.test;

import static dev.weft.test.CoroutineAssertions.assertThrows;
import static dev.weft.test.SimulationTest.outcomes;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Blocking;
import dev.weft.Channel;
import dev.weft.Dispatchers;
import dev.weft.Generator;
import dev.weft.Scope;
import dev.weft.Select;
import dev.weft.Source;
import dev.weft.Suspends;
import dev.weft.Task;
import dev.weft.TimedOutException;
import dev.weft.Weft;
import dev.weft.WorkerPool;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Flow;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SubmissionPublisher;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

/** Real delays are the subject here: each stands for outside work that is slower than the simulation. */
class OutsideTest {
    private static final Executor LATER = CompletableFuture.delayedExecutor(50, TimeUnit.MILLISECONDS);
    private static final Duration PATIENT = ofSeconds(20);

    @CoroutineTest(seeds = 1)
    @Suspends
    void aRealFutureIsNeitherADeadlockNorATimeout() {
        assertThat(Weft.await(CompletableFuture.supplyAsync(() -> 1, LATER))).isEqualTo(1);
        assertThat(Weft.timeout(PATIENT, () -> Weft.await(CompletableFuture.supplyAsync(() -> 2, LATER))))
                .isEqualTo(2);
        assertThat(Weft.<Integer, RuntimeException>timeout(
                        PATIENT, () -> Weft.suspend(callback -> LATER.execute(() -> callback.resume(3)))))
                .isEqualTo(3);
        Weft.sleep(ofDays(1));
        assertThat(Simulation.elapsed()).isBetween(ofDays(1), ofDays(1).plus(PATIENT));
    }

    @CoroutineTest(seeds = 1)
    @Suspends
    void aTimeoutThatIsTrueTakesItsRealTime() {
        long start = System.nanoTime();
        assertThrows(
                TimedOutException.class, () -> Weft.timeout(ofMillis(50), () -> Weft.await(new CompletableFuture<>())));
        assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(50_000_000);
        assertThat(Simulation.elapsed()).isEqualTo(ofMillis(50));
    }

    @CoroutineTest(isolated = true)
    @Suspends
    void anIsolatedSimulationJumpsOverFutures() {
        assertThrows(
                TimedOutException.class, () -> Weft.timeout(ofDays(1), () -> Weft.await(new CompletableFuture<>())));
    }

    @CoroutineTest
    @Suspends
    void theFutureOfATaskIsInside() {
        Weft.await(Weft.future(() -> Weft.sleep(ofDays(1))).thenApply(each -> 1).exceptionally(failure -> 2));
        assertThat(Simulation.elapsed()).isEqualTo(ofDays(1));
    }

    @CoroutineTest(seeds = 1)
    @Suspends
    void butNotOnceItIsComposedWithAnother() {
        var composed = Weft.future(() -> 1).thenCompose(one -> CompletableFuture.supplyAsync(() -> 2, LATER));
        assertThat(Weft.timeout(PATIENT, () -> Weft.await(composed))).isEqualTo(2);
    }

    @Test
    void aRealTaskIsOutside() {
        try (Scope real = Scope.open(Dispatchers.cpu(), Throwable::printStackTrace)) {
            Channel<Integer> go = Channel.buffered(1);
            Task<String> task = real.async(Dispatchers.limited(Dispatchers.cpu(), 1), () -> {
                go.receive();
                Weft.sleep(ofMillis(50));
                return Thread.currentThread().getName();
            });
            Simulation.run(1, scope -> {
                go.send(1);
                assertThat(Weft.timeout(PATIENT, () -> task.await())).startsWith("weft-cpu");
            });
        }
    }

    @Test
    void inASelectToo() {
        try (Scope real = Scope.open(Dispatchers.cpu(), Throwable::printStackTrace)) {
            Task<?> task = real.launch(() -> Weft.sleep(ofMillis(300)));
            Simulation.run(1, scope -> {
                boolean ended = Select.of(task.onAwait(nothing -> true), Select.onTimeout(PATIENT, () -> false));
                assertThat(ended).isTrue();
            });
        }
    }

    @Blocking
    private static void sendSlowly(Channel<Integer> channel) {
        LockSupport.parkNanos(100_000_000);
        channel.send(7);
    }

    @Suspends
    private static void receiveThenIdle(Channel<Integer> channel) {
        assertThat(Weft.timeout(PATIENT, () -> channel.receive())).isEqualTo(7);
        assertThat(Weft.timeoutOrNull(ofDays(1), () -> channel.receive())).isNull();
    }

    @CoroutineTest(seeds = 1)
    @Suspends
    void aThreadThatATaskStartsHoldsTheClockUntilItEnds() {
        Channel<Integer> channel = Channel.rendezvous();
        new Thread(() -> sendSlowly(channel)).start();
        receiveThenIdle(channel);
    }

    @CoroutineTest(seeds = 1)
    @EnabledForJreRange(min = JRE.JAVA_21)
    @Suspends
    void soDoesAVirtualOne() throws ReflectiveOperationException {
        Channel<Integer> channel = Channel.rendezvous();
        Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, (Runnable) () -> sendSlowly(channel));
        receiveThenIdle(channel);
    }

    @Test
    void soDoesOneThatTheTestStartedBefore() {
        Channel<Integer> channel = Channel.rendezvous();
        new Thread(() -> sendSlowly(channel)).start();
        Simulation.run(1, scope -> receiveThenIdle(channel));
    }

    /** Its thread is older than any simulation that follows, and so invisible to it. */
    static ScheduledExecutorService runningPool() {
        ScheduledThreadPoolExecutor pool = new ScheduledThreadPoolExecutor(1);
        pool.prestartCoreThread();
        CompletableFuture.runAsync(() -> {}, pool).join();
        return pool;
    }

    @Test
    void anOlderPoolHoldsItWhileATaskAwaitsItsWork() {
        ExecutorService pool = runningPool();
        try {
            Simulation.run(1, scope -> {
                Channel<Integer> channel = Channel.rendezvous();
                scope.launch(() -> Weft.await(CompletableFuture.runAsync(() -> sendSlowly(channel), pool)));
                receiveThenIdle(channel);
            });
        } finally {
            pool.shutdown();
        }
    }

    @Test
    void aRealPublisherIsOutside() {
        ExecutorService pool = runningPool();
        Flow.Publisher<Integer> slow = subscriber -> {
            var publisher = new SubmissionPublisher<Integer>(Runnable::run, 1);
            publisher.subscribe(subscriber);
            pool.execute(() -> {
                LockSupport.parkNanos(200_000_000);
                publisher.submit(7);
                publisher.close();
            });
        };
        try {
            Simulation.run(
                    1,
                    scope -> assertThat(Weft.timeout(
                                    PATIENT, () -> Source.from(slow).toList()))
                            .containsExactly(7));
        } finally {
            pool.shutdown();
        }
    }

    @CoroutineTest
    @Suspends
    void thatOfASimulatedSourceIsInside() {
        Source.from(Source.of(out -> Weft.sleep(ofDays(1))).toPublisher()).toList();
        assertThat(Simulation.elapsed()).isEqualTo(ofDays(1));
    }

    @CoroutineTest(limitSeconds = 10)
    @Suspends
    void soIsAWorkerPool(Scope scope) {
        WorkerPool pool = WorkerPool.builder(1, 1).queueBound(1).build(scope);
        for (int i = 0; i < 3; i++) {
            pool.submit(() -> Weft.sleep(ofDays(1)));
        }
        pool.drain();
        assertThat(Simulation.elapsed()).isEqualTo(ofDays(3));
    }

    @CoroutineTest(seeds = 50)
    @Suspends
    void workThatAFiberStartsKeepsItsPlaceInTheQueue() {
        StringBuilder order = new StringBuilder();
        try (var single = Dispatchers.single("unused")) {
            Weft.scope(scope -> {
                Generator.stackful(out -> scope.launch(single, () -> order.append('a')))
                        .hasNext();
                scope.launch(single, () -> order.append('b'));
            });
        }
        assertThat(order).hasToString("ab");
    }

    @Test
    void blockingCodeIsAStepOfTheSchedule() {
        assertThat(outcomes(40, scope -> {
                    StringBuilder order = new StringBuilder();
                    Weft.scope(inner -> "abc"
                            .chars()
                            .forEach(name -> inner.launch(() -> Weft.blocking(() -> order.append((char) name)))));
                    return order + " " + Simulation.elapsed();
                }))
                .hasSize(6)
                .allMatch(outcome -> outcome.endsWith("PT0S"));
    }

    @CoroutineTest(seeds = 50)
    @Suspends
    void blockingCodeWaitsInVirtualTime(Scope scope) {
        Channel<Integer> channel = Channel.rendezvous();
        scope.launch(() -> Weft.blocking(() -> {
            Weft.sleep(ofDays(1));
            channel.send(Weft.call(() -> 1));
        }));
        assertThat(channel.receive()).isEqualTo(1);
        assertThrows(
                TimedOutException.class, () -> Weft.timeout(ofDays(1), () -> Weft.blocking(() -> channel.receive())));
        assertThat(Simulation.elapsed()).isEqualTo(ofDays(2));
    }

    @CoroutineTest(seeds = 2)
    @Suspends
    void blockingCodeThatWaitsForATaskIsLeftBehind(Scope scope) {
        CountDownLatch latch = new CountDownLatch(1);
        scope.launch(() -> {
            Weft.sleep(ofMillis(1));
            latch.countDown();
        });
        Weft.blocking(() -> latch.await());
        assertThrows(
                TimedOutException.class,
                () -> Weft.timeout(ofMillis(1), () -> Weft.blocking(() -> new CountDownLatch(1).await())));
    }

    @Test
    void blockingCodeCanDeadlock() {
        assertThatThrownBy(() -> Simulation.options()
                        .isolated()
                        .run(
                                1,
                                scope ->
                                        Weft.blocking(() -> Channel.rendezvous().receive())))
                .isInstanceOf(DeadlockException.class)
                .hasMessageContainingAll("waits for blocking code", "waits for a receive from");
    }

    @Test
    void cancellingBlockingCodeKeepsToTheSeed() {
        assertThat(outcomes(100, scope -> {
                    StringBuilder log = new StringBuilder();
                    Weft.timeoutOrNull(
                            ofDays(1),
                            () -> Weft.scope(inner -> "abc"
                                    .chars()
                                    .forEach(name -> inner.launch(() -> {
                                        try {
                                            Weft.blocking(
                                                    () -> Channel.rendezvous().receive());
                                        } finally {
                                            log.append((char) name);
                                        }
                                    }))));
                    return log.toString();
                }))
                .hasSize(6);
    }

    @Blocking
    private static void serve(Channel<Integer> requests, CountDownLatch ended) {
        try {
            requests.receive();
        } finally {
            ended.countDown();
        }
    }

    @Test
    void plainWorkThatIsLeftOverIsInterrupted() {
        CountDownLatch ended = new CountDownLatch(20);
        Simulation.explore(20, scope -> Dispatchers.io().execute(() -> serve(Channel.rendezvous(), ended)));
        assertThat(ended.getCount()).isZero();
    }

    @CoroutineTest
    @Suspends
    void aShutdownStillRunsWhatCameBeforeIt(Scope scope) {
        ExecutorService pool = Executors.newSingleThreadExecutor();
        Task<Integer> task = scope.async(pool, () -> 1);
        pool.shutdown();
        assertThat(task.await()).isEqualTo(1);
    }

    @Test
    void aForeignExecutorKeepsItsThreadsAndTheSeedItsSchedule() throws InterruptedException {
        ExecutorService loop = Executors.newSingleThreadExecutor(work -> new Thread(work, "L"));
        Executor wrapper = work -> Dispatchers.cpu().execute(() -> work.run());
        try {
            assertThat(outcomes(20, scope -> {
                        StringBuilder log = new StringBuilder();
                        Weft.scope(inner -> {
                            for (Executor executor : List.of(loop, wrapper, Runnable::run)) {
                                inner.launch(executor, () -> {
                                    Weft.sleep(ofDays(1));
                                    log.append(Thread.currentThread().getName().charAt(0));
                                });
                            }
                        });
                        return log.toString();
                    }))
                    .hasSizeGreaterThan(3)
                    .allMatch(log -> log.contains("L") && log.contains("w"));
        } finally {
            loop.shutdown();
        }
        assertThatThrownBy(() -> Simulation.run(1, scope -> scope.launch(loop, () -> {})))
                .isInstanceOf(RejectedExecutionException.class);
    }

    @CoroutineTest
    @Suspends
    void plainWorkOnWeftsDispatchersIsSimulatedToo() {
        try (var single = Dispatchers.single("unused")) {
            for (Executor each : List.of(Dispatchers.cpu(), Dispatchers.io(), single, Dispatchers.limited(single, 1))) {
                Channel<Duration> times = Channel.buffered(1);
                each.execute(() -> times.trySend(Simulation.elapsed()));
                assertThat(Weft.timeout(ofMillis(1), () -> times.receive())).isZero();
            }
        }
    }

    @CoroutineTest(seeds = 1)
    @Suspends
    void aSuspendedFiberDoesNotHoldTheClock() {
        try (Generator<Duration> times = Generator.stackful(out -> out.accept(Simulation.elapsed()))) {
            assertThat(times.next()).isZero();
            assertThat(Weft.timeoutOrNull(ofDays(1), () -> Channel.rendezvous().receive()))
                    .isNull();
        }
    }

    @Test
    void theRealTimeLimitEndsAWaitWithADump() {
        assertThatThrownBy(() -> Simulation.options()
                        .realTimeLimit(ofMillis(300))
                        .run(1, scope -> scope.launch("hopeful", () -> Weft.await(new CompletableFuture<>()))))
                .isInstanceOf(TimeLimitException.class)
                .hasMessageContainingAll("task \"hopeful\" waits for a future", "isolated");
    }

    @Test
    void itInterruptsATaskThatBlocksTheThread() {
        assertThatThrownBy(() -> Simulation.options()
                        .realTimeLimit(ofMillis(300))
                        .run(1, scope -> new CountDownLatch(1).await()))
                .isInstanceOf(TimeLimitException.class)
                .hasMessageContaining("CountDownLatch.await");
        assertThat(Thread.interrupted()).isFalse();
    }
}
