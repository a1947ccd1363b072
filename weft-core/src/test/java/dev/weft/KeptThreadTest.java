package dev.weft;

import static dev.weft.Manual.FOREVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.weft.sync.Latch;
import dev.weft.sync.Mutex;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Waits under plain frames, which keep their task's thread. */
@ExtendWith(NoLeaks.class)
class KeptThreadTest {
    private static final Duration MOMENT = Duration.ofMillis(1);

    private final List<String> log = new CopyOnWriteArrayList<>();

    interface Service {
        @Suspends
        int answer();
    }

    /** Its handler lets {@code InvocationTargetException} escape, as hand-written ones often do. */
    private static Service proxyOf(Service target) {
        return (Service) Proxy.newProxyInstance(
                Service.class.getClassLoader(),
                new Class<?>[] {Service.class},
                (self, method, arguments) -> method.invoke(target));
    }

    static Stream<Executor> keepers() {
        Executor cpu = Dispatchers.cpu();
        return Stream.of(
                cpu,
                Dispatchers.io(),
                Dispatchers.limited(cpu, 1),
                Dispatchers.limited(Dispatchers.limited(Dispatchers.io(), 1), 2));
    }

    @ParameterizedTest
    @MethodSource("keepers")
    void waitIsTheTasksAndEndsOnItsThread(Executor dispatcher) {
        CoroutineLocal<String> user = CoroutineLocal.create();
        Channel<Integer> channel = Channel.rendezvous();
        Weft.run(
                dispatcher,
                scope -> user.with("ada", () -> {
                    Object task = Weft.self();
                    Service proxy = proxyOf(() -> {
                        Thread thread = Thread.currentThread();
                        scope.launch(() -> channel.send(42));
                        int received = channel.receive();
                        Weft.sleep(MOMENT);
                        assertThat(Thread.currentThread()).isSameAs(thread);
                        assertThat(Weft.self()).isSameAs(task);
                        log.add(user.get());
                        return received;
                    });
                    log.add("" + proxy.answer());
                }));
        assertThat(log).containsExactly("ada", "42");
    }

    @ParameterizedTest
    @MethodSource("keepers")
    void timeoutsAndCancellationPassThroughReflection(Executor dispatcher) {
        Channel<Integer> silent = Channel.rendezvous();
        Service proxy = proxyOf(() -> silent.receive());
        assertThatThrownBy(() -> Weft.call(dispatcher, () -> Weft.timeout(MOMENT, () -> proxy.answer())))
                .isInstanceOf(TimedOutException.class);
        Weft.run(dispatcher, scope -> {
            scope.launch(() -> proxy.answer());
            scope.launch(() -> scope.cancel());
            proxy.answer();
        });
        assertThat(silent.trySend(1)).isEqualTo(SendResult.FULL);
    }

    @ParameterizedTest
    @MethodSource("keepers")
    void manyMoreWaitsThanWorkersOrPermits(Executor dispatcher) {
        holdAtOnce(dispatcher, 100);
    }

    @Test
    @Tag("stress")
    void tenThousandWaitsAtOnce() {
        holdAtOnce(Dispatchers.cpu(), 10_000);
    }

    private static void holdAtOnce(Executor dispatcher, int count) {
        Latch all = new Latch(count);
        Weft.run(dispatcher, scope -> {
            for (int i = 0; i < count; i++) {
                scope.launch(() -> Plain.run(() -> {
                    all.countDown();
                    all.await();
                }));
            }
        });
        assertThat(all.count()).isZero();
    }

    @Test
    void limitedHasItsPermitBackBeforeTheTaskGoesOn() {
        var running = new AtomicInteger();
        Weft.run(Dispatchers.limited(Dispatchers.cpu(), 1), scope -> {
            for (int i = 0; i < 8; i++) {
                scope.launch(() -> Plain.run(() -> {
                    for (int step = 0; step < 100; step++) {
                        running.incrementAndGet();
                        Thread.yield();
                        assertThat(running.getAndDecrement()).isOne();
                        Weft.sleep(Duration.ofNanos(step % 2));
                    }
                }));
            }
        });
    }

    @Test
    void dispatchersWithThreadsOfTheirOwnRefuseAndTheAdviceWorks() {
        Service proxy = proxyOf(() -> Weft.await(CompletableFuture.completedFuture(42)));
        ExecutorService pool = Executors.newFixedThreadPool(2);
        try (var single = Dispatchers.single("refusing")) {
            for (Executor dispatcher : List.of(single, pool, Dispatchers.limited(pool, 1))) {
                assertThatThrownBy(() -> Weft.call(dispatcher, () -> proxy.answer()))
                        .rootCause()
                        .isInstanceOf(IllegalStateException.class)
                        .hasMessageContainingAll(
                                "Method.invoke", "KeptThreadTest.lambda$", "Weft.on(Dispatchers.cpu()");
                assertThatThrownBy(() -> Weft.run(dispatcher, outer -> Weft.run(inner -> {})))
                        .hasMessageContaining("Weft.run would block");
                assertThatThrownBy(() -> Weft.run(dispatcher, scope -> Plain.run(() -> Weft.blocking(() -> {}))))
                        .hasMessageContaining("Plain.run(Plain.java:");
                int answer = Weft.call(dispatcher, () -> Weft.on(Dispatchers.cpu(), () -> proxy.answer()));
                assertThat(answer).isEqualTo(42);
            }
            assertThatThrownBy(CompletableFuture.runAsync(() -> Weft.call(() -> 1), single)::join)
                    .hasMessageContaining("Weft.call would block");
            assertThat(CompletableFuture.supplyAsync(() -> Weft.call(() -> 1), pool)
                            .join())
                    .isOne();
        } finally {
            pool.shutdown();
        }
    }

    @Test
    void runAndCallNestInATaskAndShareItsTimeout() {
        assertThat(Weft.<Integer, RuntimeException>call(() -> Weft.call(() -> 42)))
                .isEqualTo(42);
        assertThat(CompletableFuture.supplyAsync(() -> Weft.call(() -> 1), Dispatchers.cpu())
                        .join())
                .isOne();
        assertThatThrownBy(() -> Weft.run(outer -> Weft.timeout(MOMENT, () -> Weft.run(inner -> Weft.sleep(FOREVER)))))
                .isInstanceOf(TimedOutException.class);
    }

    @Test
    void interruptEndsTheWaitAndNotTheTask() {
        Weft.run(scope -> {
            try {
                Plain.run(() -> {
                    scope.launch(Thread.currentThread()::interrupt);
                    Weft.sleep(FOREVER);
                });
            } catch (CancellationException interrupted) {
                log.add("flag " + Thread.interrupted());
            }
            Weft.sleep(MOMENT);
            log.add("went on");
        });
        assertThat(log).containsExactly("flag true", "went on");
    }

    @Test
    @Blocking
    void blockingAndOnIoRunInPlace() {
        SuspendingRunnable<RuntimeException> check = () -> {
            Thread thread = Thread.currentThread();
            assertThat(Weft.<Thread, RuntimeException>blocking(Thread::currentThread))
                    .isSameAs(thread);
            assertThat(Weft.<Thread, RuntimeException>on(Dispatchers.io(), () -> {
                        Weft.sleep(MOMENT);
                        return Thread.currentThread();
                    }))
                    .isSameAs(thread);
        };
        check.run();
        Weft.run(scope -> Plain.run(check));
    }

    @ParameterizedTest
    @MethodSource("keepers")
    void cancellationInterruptsBlockingInPlaceAndLeavesNoFlag(Executor dispatcher) {
        Weft.run(
                dispatcher,
                scope -> Plain.run(() -> {
                    Weft.scope(inner -> {
                        inner.launch(() -> inner.cancel());
                        Weft.blocking(() -> {
                            while (!Thread.currentThread().isInterrupted()) {
                                LockSupport.park();
                            }
                        });
                    });
                    log.add("flag " + Thread.interrupted());
                    Weft.timeoutOrNull(MOMENT, () -> Weft.blocking(() -> Weft.sleep(FOREVER)));
                    log.add("flag " + Thread.interrupted());
                }));
        assertThat(log).containsExactly("flag false", "flag false");
    }

    @Test
    @Blocking
    void interruptOfAPlainThreadCancelsBlockingInPlace() {
        Throwable thrown = catchThrowable(() -> Weft.blocking(() -> {
            Thread.currentThread().interrupt();
            new CountDownLatch(1).await();
        }));
        assertThat(Thread.interrupted()).isTrue();
        assertThat(thrown).isInstanceOf(CancellationException.class);
    }

    @Test
    void sourceYieldsAndMutexUnlocksAcrossAPlainFrame() {
        Mutex mutex = new Mutex();
        Source<Integer> source = Source.of(out -> Plain.run(() -> out.yield(1)));
        Weft.run(scope -> source.forEach(element -> {
            Plain.run(() -> mutex.lock());
            log.add(mutex.toString().replace(Weft.self().toString(), "me"));
            mutex.unlock();
        }));
        assertThat(log).containsExactly("a mutex held by me");
    }
}
