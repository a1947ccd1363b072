package dev.weft.benchmarks.threads;

import dev.weft.Dispatchers;
import dev.weft.Weft;
import dev.weft.benchmarks.report.Goal;
import dev.weft.benchmarks.report.OnVirtualThreads;
import dev.weft.benchmarks.report.Row;
import dev.weft.benchmarks.tasks.VirtualThreads;
import dev.weft.sync.Latch;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/** Starts tasks that all wait at once under a plain frame, and then releases them. An operation is the whole batch. */
public class KeptAtOnce extends Row {
    @Param({"100", "2000"})
    public int size;

    @Benchmark
    @Goal("Waits that keep a thread of cpu(), all at once")
    public void weft() {
        hold(Dispatchers.cpu());
    }

    @Benchmark
    @Goal("Waits that keep a thread of io(), all at once")
    public void weftOnIo() {
        hold(Dispatchers.io());
    }

    private void hold(Executor dispatcher) {
        Latch all = new Latch(size);
        Weft.run(dispatcher, scope -> {
            for (int i = 0; i < size; i++) {
                scope.launch(() -> Plain.run(() -> {
                    all.countDown();
                    all.await();
                }));
            }
        });
    }

    @Benchmark
    @OnVirtualThreads
    public void virtualThreads() throws Exception {
        CountDownLatch all = new CountDownLatch(size);
        VirtualThreads.runAll(size, () -> {
            all.countDown();
            all.await();
        });
    }
}
