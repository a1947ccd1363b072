package dev.weft.internal.pool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.NoLeaks;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A lost wake-up or a starved task shows here as a test that never ends. */
@ExtendWith(NoLeaks.class)
class WorkStealingPoolTest {
    private static final Duration PATIENCE = Duration.ofSeconds(20);
    private static final WorkStealingPool ONE = new WorkStealingPool("weft-cpu-one", 1);
    private static final WorkStealingPool THREE = new WorkStealingPool("weft-cpu-three", 3);

    enum Way {
        EXECUTE,
        SPAWN,
        WAKE,
        REQUEUE;

        void submit(WorkStealingPool pool, Runnable task) {
            switch (this) {
                case EXECUTE -> pool.execute(task);
                case SPAWN -> pool.spawn(task);
                case WAKE -> pool.wake(task);
                case REQUEUE -> pool.requeue(task);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"EXECUTE", "SPAWN", "WAKE"})
    void taskIsStolenFromAWorkerThatStaysBusy(Way way) {
        for (int round = 0; round < 500; round++) {
            var moved = new CompletableFuture<Boolean>();
            THREE.execute(() -> {
                var thief = new CompletableFuture<Thread>();
                way.submit(THREE, () -> thief.complete(Thread.currentThread()));
                moved.complete(thief.join() != Thread.currentThread());
            });
            assertThat(moved.join()).isTrue();
        }
    }

    @ParameterizedTest
    @EnumSource
    void taskThatKeepsComingBackStarvesNobody(Way hogging) {
        for (Way way : Way.values()) {
            var stop = new AtomicBoolean();
            var fromInside = new CompletableFuture<Void>();
            ONE.execute(() -> {
                way.submit(ONE, () -> fromInside.complete(null));
                hog(hogging, stop);
            });
            try {
                assertThat(fromInside)
                        .as("a task that the worker queued itself")
                        .succeedsWithin(PATIENCE);
                CompletableFuture<Void> fromOutside = CompletableFuture.runAsync(() -> {}, ONE);
                assertThat(fromOutside).as("a task from another thread").succeedsWithin(PATIENCE);
            } finally {
                stop.set(true);
            }
        }
    }

    private static void hog(Way way, AtomicBoolean stop) {
        if (!stop.get()) {
            way.submit(ONE, () -> hog(way, stop));
        }
    }
}
