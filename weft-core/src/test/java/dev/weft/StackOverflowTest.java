package dev.weft;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.internal.task.TaskJob;
import dev.weft.sync.Condition;
import dev.weft.sync.Latch;
import dev.weft.sync.Mutex;
import dev.weft.sync.ReadWriteMutex;
import dev.weft.sync.Semaphore;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Tries each operation at the very end of the stack, and again one frame further up each time that it overflows. An
 * operation must either throw and have done nothing, or do everything; so in the end it has happened exactly once.
 */
@Blocking
@ExtendWith(NoLeaks.class)
class StackOverflowTest {
    private static final Duration PATIENCE = Duration.ofSeconds(20);
    private static final Executor SMALL_STACKS = task -> new Thread(null, task, "small stack", 200 << 10).start();

    /** An operation, and what must be true once it has succeeded. */
    record Trial(SuspendingRunnable<RuntimeException> operation, Runnable check) {}

    private static Named<Function<Scope, Trial>> trial(String name, Function<Scope, Trial> setUp) {
        return Named.of(name, setUp);
    }

    static Stream<Named<Function<Scope, Trial>>> trials() {
        return Stream.of(
                trial("send", scope -> {
                    Channel<String> channel = Channel.unbounded();
                    Task<?> receiver = waiting(scope, () -> channel.receive());
                    return new Trial(() -> channel.send("once"), () -> {
                        assertEnds(receiver);
                        assertThat(channel.tryReceive().hasElement()).isFalse();
                    });
                }),
                trial("trySend", scope -> {
                    Channel<String> channel = Channel.rendezvous();
                    Task<?> receiver = waiting(scope, () -> channel.receive());
                    return new Trial(() -> channel.trySend("once"), () -> assertEnds(receiver));
                }),
                trial("select", scope -> {
                    Channel<String> idle = Channel.rendezvous();
                    Channel<String> ready = Channel.rendezvous();
                    Task<?> sender = waiting(scope, () -> ready.send("once"));
                    return new Trial(() -> Select.of(idle.onReceive(s -> s), ready.onReceive(s -> s)), () -> {
                        assertEnds(sender);
                        assertThat(idle.trySend("unwanted")).isEqualTo(SendResult.FULL);
                    });
                }),
                trial("close", scope -> {
                    Channel<String> channel = Channel.rendezvous();
                    Task<?> first = waiting(scope, () -> channel.receiveOrNull());
                    Task<?> second = waiting(scope, () -> channel.receiveOrNull());
                    return new Trial(() -> channel.close(), () -> assertEnds(first, second));
                }),
                trial("release", scope -> {
                    Semaphore semaphore = new Semaphore(0);
                    Task<?> acquirer = waiting(scope, () -> semaphore.acquire());
                    return new Trial(() -> semaphore.release(), () -> {
                        assertEnds(acquirer);
                        assertThat(semaphore.availablePermits()).isZero();
                    });
                }),
                trial("countDown", scope -> {
                    Latch latch = new Latch(1);
                    Task<?> first = waiting(scope, () -> latch.await());
                    Task<?> second = waiting(scope, () -> latch.await());
                    return new Trial(() -> latch.countDown(), () -> assertEnds(first, second));
                }),
                trial("signal", scope -> {
                    Mutex mutex = new Mutex();
                    Condition condition = mutex.newCondition();
                    Task<?> sleeper = waiting(scope, () -> mutex.withLock(() -> condition.await()));
                    return new Trial(() -> mutex.withLock(() -> condition.signal()), () -> assertEnds(sleeper));
                }),
                trial("callback", scope -> {
                    var callback = new AtomicReference<Callback<String>>();
                    Task<?> caller = waiting(scope, () -> Weft.<String, RuntimeException>suspend(callback::set));
                    return new Trial(() -> callback.get().resume("once"), () -> assertEnds(caller));
                }),
                trial("cancel", scope -> {
                    Task<?> parent = waiting(
                            scope,
                            () -> Weft.scope(inner -> {
                                inner.launch(() -> Weft.sleep(Manual.FOREVER));
                                Weft.sleep(Manual.FOREVER);
                            }));
                    return new Trial(() -> parent.cancel(), () -> assertEnds(parent));
                }),
                trial("locks", scope -> {
                    Mutex mutex = new Mutex();
                    Semaphore semaphore = new Semaphore(1);
                    ReadWriteMutex readWrite = new ReadWriteMutex();
                    SuspendingRunnable<RuntimeException> takeAll = () -> mutex.withLock(
                            () -> semaphore.withPermit(() -> readWrite.withWriteLock(() -> Weft.yieldNow())));
                    return new Trial(takeAll, () -> {
                        assertEnds(scope.launch(takeAll));
                        assertThat(semaphore.availablePermits()).isEqualTo(1);
                    });
                }),
                trial("launch", scope -> {
                    AtomicInteger runs = new AtomicInteger();
                    return new Trial(() -> scope.launch(() -> runs.incrementAndGet()), () -> {
                        assertThat(Weft.future(() -> scope.join())).succeedsWithin(PATIENCE);
                        assertThat(runs).hasValue(1);
                    });
                }),
                trial("submit", scope -> {
                    AtomicInteger runs = new AtomicInteger();
                    WorkerPool pool = WorkerPool.builder(1, 1).build(scope);
                    return new Trial(() -> pool.submit(() -> runs.incrementAndGet()), () -> {
                        assertThat(Weft.future(() -> pool.drain())).succeedsWithin(PATIENCE);
                        assertThat(runs).hasValue(1);
                    });
                }),
                trial("future", scope -> {
                    AtomicInteger runs = new AtomicInteger();
                    CompletableFuture<?>[] future = {null};
                    return new Trial(() -> future[0] = Weft.future(() -> runs.incrementAndGet()), () -> {
                        assertThat(future[0]).succeedsWithin(PATIENCE);
                        assertThat(runs).hasValue(1);
                    });
                }),
                trial("scope and timeout", scope -> {
                    SuspendingRunnable<RuntimeException> nested = () -> Weft.scope(inner -> {
                        inner.launch(() -> Weft.sleep(Manual.FOREVER));
                        Weft.timeout(Manual.FOREVER, () -> inner.cancel());
                    });
                    return new Trial(nested, () -> assertEnds(scope.launch(() -> Weft.sleep(Duration.ofNanos(1)))));
                }));
    }

    /** Starts a task on {@code cpu()}, and returns once it waits. */
    private static Task<?> waiting(Scope scope, SuspendingRunnable<RuntimeException> body) {
        Task<?> task = scope.launch(body);
        while (!((TaskJob<?>) task).isParked()) {
            Thread.yield();
        }
        return task;
    }

    private static void assertEnds(Task<?>... tasks) {
        for (Task<?> task : tasks) {
            assertThat(Weft.future(() -> task.join())).succeedsWithin(PATIENCE);
        }
    }

    @ParameterizedTest
    @MethodSource("trials")
    void operationHappensWhollyOrNotAtAll(Function<Scope, Trial> setUp) {
        tryAtEveryDepth(setUp, 2);
    }

    /** The JIT compiles the operation meanwhile, which changes where its frames begin. */
    @Tag("stress")
    @ParameterizedTest
    @MethodSource("trials")
    void alsoOnceItIsCompiled(Function<Scope, Trial> setUp) {
        tryAtEveryDepth(setUp, 300);
    }

    private static void tryAtEveryDepth(Function<Scope, Trial> setUp, int rounds) {
        // The JVM cannot recover from an overflow in a class initialiser, so the first run has all the stack.
        run(setUp, operation -> Weft.future(operation));
        for (int round = 0; round < rounds; round++) {
            run(setUp, operation -> Weft.future(SMALL_STACKS, () -> descend(operation)));
            run(setUp, operation -> CompletableFuture.runAsync(() -> descend(operation), SMALL_STACKS));
        }
    }

    private static void run(
            Function<Scope, Trial> setUp, Function<SuspendingRunnable<RuntimeException>, CompletableFuture<?>> way) {
        List<Throwable> failures = new CopyOnWriteArrayList<>();
        try (Scope scope = Scope.open(Dispatchers.cpu(), failures::add)) {
            Trial trial = setUp.apply(scope);
            assertThat(way.apply(trial.operation)).succeedsWithin(PATIENCE);
            trial.check.run();
        }
        assertThat(failures).isEmpty();
    }

    @Suspends
    @SuppressWarnings("InfiniteRecursion")
    private static void descend(SuspendingRunnable<RuntimeException> operation) {
        try {
            descend(operation);
        } catch (StackOverflowError tooDeep) {
            operation.run();
        }
    }
}
