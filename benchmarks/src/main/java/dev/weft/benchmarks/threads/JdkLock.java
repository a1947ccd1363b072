package dev.weft.benchmarks.threads;

import dev.weft.Weft;
import dev.weft.benchmarks.report.Goal;
import dev.weft.benchmarks.report.OnVirtualThreads;
import dev.weft.benchmarks.report.Row;
import dev.weft.benchmarks.tasks.VirtualThreads;
import java.util.concurrent.locks.ReentrantLock;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** One lock, increment and unlock of a {@code ReentrantLock} that nobody else wants. Weft has to keep a record of it. */
@OperationsPerInvocation(JdkLock.TIMES)
public class JdkLock extends Row {
    static final int TIMES = 500_000;

    private final ReentrantLock lock = new ReentrantLock();
    private long count;

    @Benchmark
    @Goal("A JDK lock in suspending code")
    public void weft() {
        Weft.run(scope -> {
            for (int n = 0; n < TIMES; n++) {
                lock.lock();
                try {
                    count++;
                } finally {
                    lock.unlock();
                }
            }
        });
    }

    @Benchmark
    @OnVirtualThreads
    public void virtualThreads() throws Exception {
        VirtualThreads.runAll(1, this::lockPlainly);
    }

    private void lockPlainly() {
        for (int n = 0; n < TIMES; n++) {
            lock.lock();
            try {
                count++;
            } finally {
                lock.unlock();
            }
        }
    }
}
