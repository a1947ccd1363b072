package dev.weft;

import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;

/** A dispatcher that runs tasks only when the test says so, in the order that they became ready. */
final class Manual implements Executor {
    static final Duration FOREVER = Duration.ofSeconds(Long.MAX_VALUE);

    private final Queue<Runnable> ready = new ConcurrentLinkedQueue<>();
    volatile boolean rejecting;

    @Override
    public void execute(Runnable task) {
        if (rejecting) {
            throw new RejectedExecutionException("shut down");
        }
        ready.add(task);
    }

    /** Runs until every task waits. */
    void drain() {
        for (Runnable task = ready.poll(); task != null; task = ready.poll()) {
            task.run();
        }
    }

    /** Runs a scope on one thread, so that the order of its tasks is fixed. */
    static <E extends Throwable> void inOrder(SuspendingConsumer<Scope, E> body) throws E {
        try (var single = Dispatchers.single("in-order")) {
            Weft.run(single, body);
        }
    }
}
