package dev.weft.benchmarks.tasks;

import dev.weft.Weft;
import dev.weft.WorkerPool;
import dev.weft.benchmarks.KotlinEverydayTasks;
import dev.weft.benchmarks.report.Goal;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;

/** One small job, through a pool of four workers whose submitter waits for room. The size is the queue's bound. */
@OperationsPerInvocation(WorkerPoolJob.JOBS)
public class WorkerPoolJob extends EverydayRow {
    static final int JOBS = 50_000;

    private static final int WORKERS = 4;

    @Param({"16", "1024"})
    public int size;

    @Benchmark
    @Goal("A `WorkerPool` job")
    public long weft() {
        var done = new LongAdder();
        Weft.run(scope -> {
            WorkerPool pool =
                    WorkerPool.builder(WORKERS, WORKERS).queueBound(size).build(scope);
            for (int n = 0; n < JOBS; n++) {
                pool.submit(() -> done.increment());
            }
        });
        return expect(JOBS, done.sum());
    }

    @Benchmark
    public long kotlin() {
        return expect(JOBS, KotlinEverydayTasks.workers(WORKERS, size, JOBS));
    }

    @Benchmark
    @SuppressWarnings("FutureReturnValueIgnored")
    public long threadPoolExecutor() throws InterruptedException {
        var done = new LongAdder();
        var queue = new ArrayBlockingQueue<Runnable>(size);
        var pool = new ThreadPoolExecutor(WORKERS, WORKERS, 1, TimeUnit.MINUTES, queue, (job, full) -> {
            try {
                queue.put(job);
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        });
        for (int n = 0; n < JOBS; n++) {
            pool.submit(done::increment);
        }
        pool.shutdown();
        pool.awaitTermination(1, TimeUnit.MINUTES);
        return expect(JOBS, done.sum());
    }
}
