package dev.weft.internal.pool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Blocking;
import dev.weft.Cancelled;
import dev.weft.NoLeaks;
import dev.weft.Scope;
import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.sync.Semaphore;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Tasks that hold their threads must not hold up the others. A failure shows here as a test that never ends. */
@Blocking
@ExtendWith(NoLeaks.class)
class HandOffTest {
    private static final Duration PATIENCE = Duration.ofSeconds(20);
    private static final long KEEP_ALIVE_NANOS = 20_000_000;

    /** The ways to hold a thread, each with more tasks than the pool would give spare threads if it misjudged them. */
    enum Hold {
        SLEEP(100),
        MONITOR(100),
        LATCH(100),
        JOIN_OF_WEFTS_FUTURE(100),
        SOCKET_READ(16),
        SPIN(4),
        SWALLOWED_CANCELLATION(4);

        final int tasks;

        Hold(int tasks) {
            this.tasks = tasks;
        }
    }

    private final List<Thread> threads = new CopyOnWriteArrayList<>();
    private final CountDownLatch released = new CountDownLatch(1);
    private final Object monitor = new Object();

    private WorkStealingPool pool(int size, int maxDisplaced, Consumer<Thread> beforeStart) {
        return new WorkStealingPool("weft-cpu-test", size, KEEP_ALIVE_NANOS, maxDisplaced, thread -> {
            beforeStart.accept(thread);
            thread.start();
            threads.add(thread);
        });
    }

    private WorkStealingPool pool(int size) {
        return pool(size, StallMonitor.MAX_DISPLACED, thread -> {});
    }

    @AfterEach
    void everyThreadExpires() throws InterruptedException {
        released.countDown();
        for (Thread thread : threads) {
            thread.join();
        }
    }

    private static void until(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            Thread.sleep(1);
        }
    }

    private boolean isHeld() {
        return released.getCount() > 0;
    }

    @ParameterizedTest
    @EnumSource
    void tasksAndTimersGoOn(Hold hold) throws Exception {
        WorkStealingPool pool = pool(2);
        CountDownLatch begun = new CountDownLatch(hold.tasks);
        List<Throwable> failures = new CopyOnWriteArrayList<>();
        Scope scope = Scope.open(pool, failures::add);
        try (ServerSocket server = new ServerSocket(0, hold.tasks, InetAddress.getLoopbackAddress())) {
            synchronized (monitor) {
                // They come from a worker, so most are in that worker's own queue when its thread gets stuck.
                scope.launch(() -> {
                    for (int i = 0; i < hold.tasks; i++) {
                        scope.launch(() -> {
                            begun.countDown();
                            hold(hold, pool, server);
                        });
                    }
                });
                begun.await();
                scope.close();
                assertThat(Weft.future(pool, () -> Weft.sleep(Duration.ofMillis(1))))
                        .succeedsWithin(PATIENCE);
            }
            released.countDown();
            for (int i = 0; hold == Hold.SOCKET_READ && i < hold.tasks; i++) {
                server.accept().close();
            }
        }
        scope.join();
        assertThat(failures).isEmpty();
    }

    @Suspends
    private void hold(Hold hold, WorkStealingPool pool, ServerSocket server) throws InterruptedException, IOException {
        while (isHeld() || hold == Hold.SOCKET_READ) {
            switch (hold) {
                case SLEEP -> Thread.sleep(20);
                case MONITOR -> passMonitor();
                case LATCH -> released.await();
                case JOIN_OF_WEFTS_FUTURE ->
                    Weft.future(pool, () -> released.await()).join();
                case SOCKET_READ -> {
                    try (Socket socket = new Socket(server.getInetAddress(), server.getLocalPort())) {
                        assertThat(socket.getInputStream().read()).isEqualTo(-1);
                    }
                    return;
                }
                case SPIN -> Thread.onSpinWait();
                case SWALLOWED_CANCELLATION -> {
                    try {
                        Weft.sleep(Duration.ofDays(1));
                    } catch (Cancelled swallowed) {
                        // And so each sleep throws at once.
                    }
                }
            }
        }
    }

    private boolean passMonitor() {
        synchronized (monitor) {
            return isHeld();
        }
    }

    @Test
    void tasksThatComputeGetFewSpareThreads() {
        WorkStealingPool pool = pool(2);
        AtomicInteger running = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        Weft.run(pool, scope -> {
            for (int i = 0; i < 30; i++) {
                scope.launch(() -> {
                    most.accumulateAndGet(running.incrementAndGet(), Math::max);
                    long start = System.nanoTime();
                    while (System.nanoTime() - start < 100_000_000) {
                        Thread.onSpinWait();
                    }
                    running.decrementAndGet();
                });
            }
        });
        assertThat(most.get()).as("two workers and eight spares").isBetween(3, 10);
    }

    @Test
    void pastItsLimitThePoolWaitsForABlockedThread() throws Exception {
        WorkStealingPool pool = pool(1, 3, thread -> {});
        AtomicInteger begun = new AtomicInteger();
        CompletableFuture<?> all = Weft.future(
                pool,
                () -> Weft.scope(scope -> {
                    for (int i = 0; i < 10; i++) {
                        scope.launch(() -> {
                            begun.incrementAndGet();
                            released.await();
                        });
                    }
                }));
        until(() -> pool.monitor.isOutOfThreads() && begun.get() >= 4);
        assertThat(begun).hasValue(4);
        released.countDown();
        assertThat(all).succeedsWithin(PATIENCE);
    }

    @Test
    void threadThatFailedToStartIsTriedAgain() throws Exception {
        AtomicBoolean refusing = new AtomicBoolean(true);
        WorkStealingPool pool = pool(1, StallMonitor.MAX_DISPLACED, thread -> {
            if (thread instanceof WorkerThread && refusing.get()) {
                throw new OutOfMemoryError("unable to create native thread");
            }
        });
        CompletableFuture<String> result = Weft.future(pool, () -> "ran");
        until(pool.monitor::isOutOfThreads);
        refusing.set(false);
        assertThat(result).succeedsWithin(PATIENCE).isEqualTo("ran");
    }

    @Test
    void monitorStopsWhileEveryWorkerIsBlockedAndNothingWaits() throws Exception {
        WorkStealingPool pool = pool(1);
        CompletableFuture<?> blocked = Weft.future(pool, () -> released.await());
        Thread stallMonitor = threads.stream()
                .filter(thread -> !(thread instanceof WorkerThread))
                .findFirst()
                .orElseThrow();
        stallMonitor.join();
        assertThat(blocked).isNotDone();
        assertThat(Weft.call(pool, () -> "ran")).isEqualTo("ran");
        released.countDown();
    }

    @Test
    void workersThatRestedRunTasksAgain() {
        WorkStealingPool pool = pool(2);
        for (int round = 0; round < 3; round++) {
            long start = System.nanoTime();
            Weft.run(pool, scope -> {
                Semaphore permits = new Semaphore(4);
                for (int i = 0; i < 16; i++) {
                    scope.launch(() -> {
                        while (System.nanoTime() - start < 100_000_000) {
                            permits.withPermit(() -> Weft.yieldNow());
                        }
                    });
                }
            });
            assertThat(Weft.future(pool, () -> {
                        while (pool.throttle.limit() < 2 || pool.workers[1].resting) {
                            Weft.sleep(Duration.ofMillis(1));
                        }
                    }))
                    .succeedsWithin(PATIENCE);
        }
    }

    @Test
    void poolWhoseThreadsHaveExpiredStartsAgain() throws Exception {
        WorkStealingPool pool = pool(2);
        for (int round = 0; round < 3; round++) {
            assertThat(Weft.call(pool, () -> "ran")).isEqualTo("ran");
            until(() -> threads.stream().noneMatch(Thread::isAlive));
        }
    }
}
