package dev.weft.internal.pool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Channel;
import dev.weft.NoLeaks;
import dev.weft.Task;
import dev.weft.Weft;
import dev.weft.sync.Mutex;
import dev.weft.sync.Semaphore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** With more workers than cores, the holder of a lock often loses its core, and the steps of a race drift far apart. */
@ExtendWith(NoLeaks.class)
class ManyWorkersTest {
    private static final WorkStealingPool POOL = new WorkStealingPool("weft-cpu-many", 64);

    private int guarded;

    @Test
    void scopeWaitsForChildrenThatManyTasksLaunch() {
        AtomicInteger ended = new AtomicInteger();
        Weft.run(POOL, scope -> {
            for (int launcher = 0; launcher < 64; launcher++) {
                scope.launch(() -> {
                    List<Task<Integer>> tasks = new ArrayList<>();
                    for (int i = 0; i < 1_000; i++) {
                        tasks.add(
                                i % 100 == 0
                                        ? scope.lazy(ended::incrementAndGet)
                                        : scope.async(ended::incrementAndGet));
                    }
                    for (int i = 0; i < tasks.size(); i += 10) {
                        tasks.get(i).await();
                    }
                });
            }
        });
        assertThat(ended).hasValue(64_000);
    }

    @Test
    void cancellationReachesEveryChildWhileOthersBeginAndEnd() {
        for (int round = 0; round < 20; round++) {
            AtomicInteger launched = new AtomicInteger();
            AtomicInteger unwound = new AtomicInteger();
            Weft.run(POOL, scope -> {
                for (int launcher = 0; launcher < 8; launcher++) {
                    scope.launch(() -> {
                        for (int i = 0; i < 200; i++) {
                            scope.launch(() -> {});
                            scope.launch(() -> {
                                try {
                                    Weft.scope(inner -> inner.launch(() -> Weft.sleep(Duration.ofDays(1))));
                                } finally {
                                    unwound.incrementAndGet();
                                }
                            });
                            if (launched.incrementAndGet() == 1_000) {
                                scope.cancel();
                            }
                        }
                    });
                }
            });
            assertThat(unwound).hasValue(1_600);
        }
    }

    @Test
    void channelsLocksAndTimersLoseNothing() {
        Channel<Integer> channel = Channel.buffered(8);
        Semaphore permits = new Semaphore(3);
        Mutex mutex = new Mutex();
        AtomicInteger inside = new AtomicInteger();
        AtomicLong sum = new AtomicLong();
        Weft.run(POOL, scope -> {
            for (int pair = 0; pair < 64; pair++) {
                scope.launch(() -> {
                    for (int i = 1; i <= 500; i++) {
                        channel.send(i);
                        Weft.sleep(Duration.ofNanos(i % 50 == 0 ? 1 : 0));
                    }
                });
                scope.launch(() -> {
                    for (int i = 0; i < 500; i++) {
                        sum.addAndGet(Weft.timeout(Duration.ofDays(1), () -> channel.receive()));
                        permits.withPermit(() -> {
                            assertThat(inside.incrementAndGet()).isLessThanOrEqualTo(3);
                            mutex.withLock(() -> guarded++);
                            inside.decrementAndGet();
                        });
                    }
                });
            }
        });
        assertThat(sum).hasValue(64L * 500 * 501 / 2);
        assertThat(guarded).isEqualTo(64 * 500);
        assertThat(permits.availablePermits()).isEqualTo(3);
    }
}
