package dev.weft.benchmarks.tasks;

import java.util.ArrayList;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** Runs bodies on virtual threads, so that JMH's own platform thread takes no part in the work. */
public final class VirtualThreads {
    public interface Body {
        void run() throws Exception;
    }

    private VirtualThreads() {}

    static <T> Future<T> fork(Callable<T> body) {
        var task = new FutureTask<>(body);
        Thread.startVirtualThread(task);
        return task;
    }

    /** Runs that many copies of each body at once, and waits for all. */
    public static void runAll(int copies, Body... bodies) throws InterruptedException, ExecutionException {
        var tasks = new ArrayList<Future<?>>();
        for (int copy = 0; copy < copies; copy++) {
            for (Body body : bodies) {
                tasks.add(fork(() -> {
                    body.run();
                    return body;
                }));
            }
        }
        for (Future<?> task : tasks) {
            task.get();
        }
    }
}
