package dev.weft.internal.pool;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Every worker here has the test's own thread, which is runnable. Time is only a number. */
class RunnableSparesTest {
    private final WorkStealingPool pool = new WorkStealingPool("spares", 1);
    private final RunnableSpares spares = new RunnableSpares(2);
    private final List<Worker> admitted = new ArrayList<>();
    private long now;

    private boolean admitAfter(long millis) {
        Worker worker = new Worker(pool, 0);
        worker.thread = (WorkerThread) Thread.currentThread();
        worker.retired = true;
        now += MILLISECONDS.toNanos(millis);
        return spares.admit(worker, MILLISECONDS.toNanos(millis), now) && admitted.add(worker);
    }

    private int admitAllAfter(long millis) {
        int before = admitted.size();
        while (admitAfter(millis)) {
            assertThat(admitted).hasSizeLessThan(1_000);
        }
        return admitted.size() - before;
    }

    @Test
    void endlessTurnsAlwaysGetAnotherThreadButLongOnesDoNot() throws Exception {
        CompletableFuture.runAsync(
                        () -> {
                            assertThat(admitAllAfter(10)).isEqualTo(8);
                            assertThat(admitAllAfter(1_000)).isEqualTo(64);
                            assertThat(admitAllAfter(2_000)).isEqualTo(1);
                            assertThat(admitAllAfter(100_000)).isEqualTo(98);

                            admitted.get(0).retired = false;
                            assertThat(admitAfter(100_000)).isFalse();
                            assertThat(admitAfter(100_000)).isTrue();
                        },
                        pool)
                .get();
    }
}
