package dev.weft;

import static dev.weft.Manual.FOREVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.sync.Latch;
import dev.weft.sync.Mutex;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The JDK's locks in suspending code. A wait on {@code single} shows whether Weft takes a task to be holding one. */
@ExtendWith(NoLeaks.class)
@SuppressWarnings("LockNotBeforeTry")
class JdkLockTest {
    private static final Duration MOMENT = Duration.ofNanos(50_000);
    private static final String KEEPERS = "dev.weft.KeptThreadTest#keepers";

    private final Dispatchers.Single single = Dispatchers.single("locks");
    private final ReentrantLock lock = new ReentrantLock();
    private final ReentrantReadWriteLock readWrite = new ReentrantReadWriteLock();
    private int count;

    @AfterEach
    void close() {
        single.close();
    }

    @Suspends
    private void take(Lock any, int way) throws InterruptedException {
        switch (way % 4) {
            case 0 -> any.lock();
            case 1 -> any.lockInterruptibly();
            case 2 -> assertThat(any.tryLock(1, TimeUnit.MINUTES)).isTrue();
            default -> {
                while (!any.tryLock()) {
                    Weft.sleep(MOMENT);
                }
            }
        }
    }

    @Suspends
    private void incrementAndUnlock(Lock held) {
        try {
            int seen = count;
            Weft.sleep(MOMENT);
            count = seen + 1;
        } finally {
            held.unlock();
        }
    }

    @ParameterizedTest
    @MethodSource(KEEPERS)
    void excludesAcrossWaitsAndMethods(Executor dispatcher) {
        for (Lock each : List.of(lock, new ReentrantLock(true), readWrite.writeLock(), viewOf(lock))) {
            count = 0;
            Weft.run(dispatcher, scope -> {
                for (int i = 0; i < 12; i++) {
                    int way = i;
                    scope.launch(() -> {
                        take(each, way);
                        incrementAndUnlock(each);
                    });
                }
            });
            assertThat(count).isEqualTo(12);
        }
    }

    private static Lock viewOf(Lock real) {
        return (Lock) Proxy.newProxyInstance(
                JdkLockTest.class.getClassLoader(),
                new Class<?>[] {Lock.class},
                (self, method, arguments) -> method.invoke(real, arguments));
    }

    @ParameterizedTest
    @MethodSource(KEEPERS)
    void readersWaitTogether(Executor dispatcher) {
        Latch all = new Latch(8);
        Weft.run(dispatcher, scope -> {
            for (int i = 0; i < 8; i++) {
                scope.launch(() -> {
                    readWrite.readLock().lock();
                    all.countDown();
                    all.await();
                    readWrite.readLock().unlock();
                });
            }
        });
        assertThat(readWrite.getReadLockCount()).isZero();
    }

    @ParameterizedTest
    @MethodSource(KEEPERS)
    void awaitingAConditionLetsTheSignallerRun(Executor dispatcher) throws InterruptedException {
        Condition changed = lock.newCondition();
        Weft.run(dispatcher, scope -> {
            lock.lock();
            scope.launch(() -> {
                lock.lock();
                changed.signal();
                incrementAndUnlock(lock);
            });
            while (count == 0) {
                changed.await();
            }
            incrementAndUnlock(lock);
        });
        assertThat(count).isEqualTo(2);
    }

    @Test
    void timeoutAndBlockingLeaveItWithItsThread() {
        Weft.run(scope -> {
            lock.lock();
            Weft.timeoutOrNull(MOMENT, () -> Weft.sleep(FOREVER));
            assertThat(Weft.<Boolean, RuntimeException>blocking(lock::isHeldByCurrentThread))
                    .isTrue();
            assertThat(Weft.<Boolean, RuntimeException>on(single, lock::isHeldByCurrentThread))
                    .isFalse();
            Channel<Integer> roomy = Channel.unbounded();
            for (int i = 0; i < 1000; i++) {
                roomy.send(i);
            }
            lock.unlock();
        });
    }

    @Suspends
    private void assertWaitIsRefused() {
        String message = "it waited";
        try {
            Weft.sleep(MOMENT);
        } catch (IllegalStateException refusal) {
            message = refusal.getMessage();
        }
        assertThat(message).containsPattern("taken at dev.weft.JdkLockTest.*JdkLockTest.java:\\d+.*Mutex");
    }

    @Test
    void threadThatMustNotBlockRefusesUntilTheLastUnlockAndTheAdviceWorks() {
        Weft.run(single, scope -> {
            lock.lock();
            lock.lock();
            readWrite.readLock().lock();
            lock.unlock();
            readWrite.readLock().unlock();
            assertWaitIsRefused();
            lock.unlock();
            new Mutex().withLock(() -> Weft.sleep(MOMENT));
        });
    }

    @Test
    void lambdasReferencesGeneratorsAndPlainFramesLockForTheTask() {
        List<Lock> both = List.of(lock, readWrite.readLock());
        Weft.run(single, scope -> {
            both.forEach(Lock::lock);
            assertWaitIsRefused();
            both.forEach(each -> each.unlock());
            Weft.sleep(MOMENT);

            Plain.run(() -> readWrite.readLock().lock());
            Runnable unlock = readWrite.readLock()::unlock;
            assertWaitIsRefused();
            unlock.run();

            try (Generator<Integer> guarded = Generator.of(out -> {
                lock.lock();
                try {
                    out.yield(1);
                } finally {
                    lock.unlock();
                }
            })) {
                guarded.next();
                assertWaitIsRefused();
            }
            Weft.sleep(MOMENT);
        });
    }

    private void unlockPlainly() {
        lock.unlock();
    }

    @Test
    void unlockByPlainCodeOrThroughAnotherViewCounts() {
        Weft.run(single, scope -> {
            lock.lock();
            unlockPlainly();
            Weft.sleep(MOMENT);
            viewOf(lock).lock();
            assertWaitIsRefused();
            viewOf(lock).unlock();
            Weft.sleep(MOMENT);
        });
    }

    @Test
    void scopeIsRefusedOrFailsAndNeverHangs() {
        assertThatThrownBy(() -> Weft.run(single, outer -> {
                    lock.lock();
                    try {
                        Weft.scope(scope -> count++);
                    } finally {
                        lock.unlock();
                    }
                }))
                .hasMessageContaining("Mutex");
        assertThat(count).isZero();
        assertThatThrownBy(() -> Weft.run(single, scope -> {
                    scope.launch(() -> Weft.sleep(FOREVER));
                    lock.lock();
                }))
                .hasMessageContaining("Mutex");
    }

    @Test
    void keptThreadNeverPassesForAConfinedDispatcher() {
        assertThatThrownBy(() -> Weft.run(single, scope -> Weft.on(Dispatchers.cpu(), () -> lock.lock())))
                .hasMessageContaining("Cannot go back to another dispatcher while holding the lock");
        Source<Integer> rows = Source.of(out -> Weft.on(Dispatchers.io(), () -> Plain.run(() -> out.yield(1))));
        List<Integer> seen = new ArrayList<>();
        assertThatThrownBy(() -> Weft.run(single, scope -> rows.forEach(seen::add)))
                .hasMessageContaining("Cannot go back to another dispatcher under dev.weft.Plain.run");
        Weft.run(scope -> rows.forEach(seen::add));
        assertThat(seen).containsExactly(1);
    }
}
