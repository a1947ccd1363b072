package dev.weft.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Dispatchers;
import dev.weft.Suspends;
import dev.weft.Weft;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.junit.jupiter.api.Test;

/** The JDK's locks and conditions, in a simulation. */
@SuppressWarnings({"LockNotBeforeTry", "WaitNotInLoop"})
class JdkLockSimulationTest {
    private static final Duration HOUR = Duration.ofHours(1);

    @Suspends
    private static void holdForAnHour(Lock lock, Runnable meanwhile) {
        lock.lock();
        try {
            meanwhile.run();
            Weft.sleep(HOUR);
        } finally {
            lock.unlock();
        }
    }

    private static String orderOfEntry(long seed, Executor dispatcher) {
        StringBuilder order = new StringBuilder();
        Lock lock = new ReentrantLock();
        Simulation.run(seed, root -> {
            Weft.scope(scope -> List.of("a", "b", "c")
                    .forEach(name -> scope.launch(dispatcher, () -> holdForAnHour(lock, () -> order.append(name)))));
            assertThat(Simulation.elapsed()).hasHours(3);
        });
        return order.toString();
    }

    @Test
    void theSeedDecidesWhoGetsTheLock() {
        Set<String> seen = new HashSet<>();
        for (long seed = 1; seed <= 20; seed++) {
            String order = orderOfEntry(seed, Dispatchers.cpu());
            assertThat(orderOfEntry(seed, Dispatchers.cpu())).isEqualTo(order);
            assertThat(orderOfEntry(seed, Dispatchers.limited(Dispatchers.cpu(), 1)))
                    .hasSize(3);
            seen.add(order);
        }
        assertThat(seen).hasSizeGreaterThan(3);
    }

    @Test
    void readersShareAndAWriterDoesNot() {
        Simulation.explore(20, root -> {
            var lock = new ReentrantReadWriteLock();
            Weft.scope(scope -> List.of(lock.readLock(), lock.writeLock(), lock.readLock())
                    .forEach(view -> scope.launch(() -> holdForAnHour(view, () -> {}))));
            assertThat(Simulation.elapsed()).hasHours(2);
        });
    }

    @Test
    void timeLimitsAreVirtual() throws InterruptedException {
        Simulation.explore(10, scope -> {
            Lock lock = new ReentrantLock();
            scope.launch(() -> holdForAnHour(lock, () -> {}));
            Weft.sleep(Duration.ofMinutes(1));
            assertThat(lock.tryLock(9, TimeUnit.MINUTES)).isFalse();
            assertThat(Simulation.elapsed()).hasMinutes(10);
            assertThat(lock.tryLock(1, TimeUnit.DAYS)).isTrue();
            assertThat(lock.newCondition().await(1, TimeUnit.HOURS)).isFalse();
            assertThat(Simulation.elapsed()).hasHours(2);
            lock.unlock();
        });
    }

    @Test
    void conditionsTakeTurns() {
        Simulation.explore(20, root -> {
            Lock lock = new ReentrantLock();
            Condition changed = lock.newCondition();
            StringBuilder turns = new StringBuilder();
            Weft.scope(scope -> List.of(0, 1)
                    .forEach(player -> scope.launch(() -> {
                        lock.lock();
                        for (int i = 0; i < 3; i++) {
                            while (turns.length() % 2 != player) {
                                changed.await();
                            }
                            Weft.sleep(HOUR);
                            turns.append(player);
                            changed.signal();
                        }
                        lock.unlock();
                    })));
            assertThat(turns).hasToString("010101");
        });
    }

    @Test
    void locksTakenInOppositeOrdersAreADeadlock() {
        List<Lock> locks = List.of(new ReentrantLock(), new ReentrantLock());
        assertThatThrownBy(() -> Simulation.options()
                        .isolated()
                        .run(
                                1,
                                scope -> List.of(0, 1)
                                        .forEach(first -> scope.launch(() -> {
                                            locks.get(first).lock();
                                            Weft.sleep(HOUR);
                                            locks.get(1 - first).lock();
                                        }))))
                .isInstanceOf(DeadlockException.class)
                .hasMessageContaining("waits for a ReentrantLock");
    }
}
