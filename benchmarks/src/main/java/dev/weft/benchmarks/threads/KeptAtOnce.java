package dev.weft.benchmarks.threads;

import dev.weft.Dispatchers;
import dev.weft.Weft;
import dev.weft.benchmarks.report.Goal;
import dev.weft.benchmarks.report.OnVirtualThreads;
import dev.weft.benchmarks.report.Reference;
import dev.weft.benchmarks.report.Row;
import dev.weft.benchmarks.tasks.VirtualThreads;
import dev.weft.sync.Latch;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.TearDown;

/** Starts tasks that all wait at once under a plain frame, and then releases them. An operation is the whole batch. */
public class KeptAtOnce extends Row {
    @Param({"100", "2000"})
    public int size;

    private final ExecutorService threads = Executors.newCachedThreadPool();

    @TearDown
    public void shutDown() {
        threads.shutdown();
    }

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

    /** The least that such waits can cost on platform threads: each has one that already exists. */
    @Benchmark
    @Reference
    public void platformThreads() throws InterruptedException {
        CountDownLatch all = new CountDownLatch(size);
        threads.invokeAll(Collections.<Callable<Boolean>>nCopies(size, () -> {
            all.countDown();
            return all.await(1, TimeUnit.MINUTES);
        }));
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
