package dev.weft.internal.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.NoLeaks;
import dev.weft.internal.env.WeftThread;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** {@link NoLeaks} checks that these pools' threads expire. */
@ExtendWith(NoLeaks.class)
class ElasticPoolTest {
    private static final Duration PATIENCE = Duration.ofSeconds(20);
    private static final long KEEP_ALIVE_NANOS = 20_000_000;

    @Test
    void growsWhenItsThreadsWaitForAQueuedTask() {
        ElasticPool pool = new ElasticPool("elastic", WeftThread::new, 2, 10, KEEP_ALIVE_NANOS);
        Phaser meeting = new Phaser(4);
        var tasks = new CompletableFuture<?>[4];
        for (int i = 0; i < tasks.length; i++) {
            tasks[i] = CompletableFuture.runAsync(meeting::arriveAndAwaitAdvance, pool);
        }
        assertThat(CompletableFuture.allOf(tasks)).succeedsWithin(PATIENCE);
    }

    @Test
    void neverRunsMoreThanItsMaximum() {
        ElasticPool pool = new ElasticPool("elastic", WeftThread::new, 3, 3, KEEP_ALIVE_NANOS);
        AtomicInteger running = new AtomicInteger();
        Runnable task = () -> {
            assertThat(running.incrementAndGet()).isLessThanOrEqualTo(3);
            Thread.yield();
            running.decrementAndGet();
        };
        var tasks = new CompletableFuture<?>[200];
        for (int i = 0; i < tasks.length; i++) {
            tasks[i] = CompletableFuture.runAsync(task, pool);
        }
        assertThat(CompletableFuture.allOf(tasks)).succeedsWithin(PATIENCE);
    }

    @Test
    void taskIsNotQueuedIfNoThreadCanStart() {
        AtomicBoolean refusing = new AtomicBoolean(true);
        AtomicInteger runs = new AtomicInteger();
        ElasticPool pool = new ElasticPool(
                "elastic",
                (name, loop) -> {
                    if (refusing.getAndSet(false)) {
                        throw new OutOfMemoryError("unable to create native thread");
                    }
                    return new WeftThread(name, loop);
                },
                1,
                1,
                KEEP_ALIVE_NANOS);
        assertThatThrownBy(() -> pool.execute(runs::incrementAndGet)).isInstanceOf(OutOfMemoryError.class);
        assertThat(CompletableFuture.supplyAsync(runs::get, pool))
                .succeedsWithin(PATIENCE)
                .isEqualTo(0);
    }
}
