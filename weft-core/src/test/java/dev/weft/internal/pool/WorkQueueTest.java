package dev.weft.internal.pool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.NoLeaks;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(NoLeaks.class)
class WorkQueueTest {
    @Test
    void everyTaskIsTakenExactlyOnce() throws Exception {
        var queue = new WorkQueue();
        var runs = new AtomicIntegerArray(2_000_000);
        var done = new AtomicBoolean();
        var thief = new Thread(() -> {
            while (!done.get() || !queue.isEmpty()) {
                runIfAny(queue.poll());
            }
        });
        thief.start();
        var random = new Random(1);
        for (int next = 0; next < runs.length(); ) {
            int burst = random.nextInt(1000) == 0 ? 2000 : random.nextInt(3);
            for (int i = 0; i < burst && next < runs.length(); i++) {
                int id = next++;
                queue.push(() -> runs.incrementAndGet(id));
            }
            runIfAny(random.nextBoolean() ? queue.pop() : queue.poll());
            runIfAny(queue.pop());
            queue.trim();
        }
        done.set(true);
        thief.join();
        assertThat(IntStream.range(0, runs.length()).filter(id -> runs.get(id) != 1))
                .isEmpty();
    }

    private static void runIfAny(Runnable task) {
        if (task != null) {
            task.run();
        }
    }
}
