package dev.weft.benchmarks.tasks;

import dev.weft.Weft;
import dev.weft.benchmarks.KotlinTasks;
import dev.weft.benchmarks.report.Goal;
import dev.weft.benchmarks.report.OnVirtualThreads;
import dev.weft.benchmarks.report.Row;
import dev.weft.sync.Mutex;
import java.util.concurrent.locks.ReentrantLock;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** One lock, increment and unlock, by eight tasks that do nothing else. */
@OperationsPerInvocation(ContendedMutex.TASKS * ContendedMutex.EACH)
public class ContendedMutex extends Row {
    static final int TASKS = 8;
    static final int EACH = 50_000;

    private long count;

    @Benchmark
    @Goal("A contended mutex")
    public long weft() {
        var mutex = new Mutex();
        count = 0;
        Weft.run(scope -> {
            for (int task = 0; task < TASKS; task++) {
                scope.launch(() -> {
                    for (int n = 0; n < EACH; n++) {
                        mutex.lock();
                        try {
                            count++;
                        } finally {
                            mutex.unlock();
                        }
                    }
                });
            }
        });
        return expect(TASKS * EACH, count);
    }

    @Benchmark
    public long kotlin() {
        return expect(TASKS * EACH, KotlinTasks.contend(TASKS, EACH));
    }

    @Benchmark
    @OnVirtualThreads
    public long reentrantLock() throws Exception {
        var lock = new ReentrantLock();
        count = 0;
        VirtualThreads.runAll(TASKS, () -> {
            for (int n = 0; n < EACH; n++) {
                lock.lock();
                try {
                    count++;
                } finally {
                    lock.unlock();
                }
            }
        });
        return expect(TASKS * EACH, count);
    }
}
