package dev.weft.internal.pool;

import dev.weft.internal.env.Uncaught;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A pool that starts a thread only when none is idle, queues once it has its maximum, and lets idle threads end. The
 * JDK's pool cannot do the first two together.
 */
public final class ElasticPool implements Executor {
    private final Lock lock = new ReentrantLock();
    private final Condition queued = lock.newCondition();
    private final Queue<Runnable> queue = new ArrayDeque<>();
    private final ThreadFactory factory;
    private final int maxThreads;
    private final Duration keepAlive;
    private int threads;
    private int idle;

    public ElasticPool(ThreadFactory factory, int maxThreads, Duration keepAlive) {
        this.factory = factory;
        this.maxThreads = maxThreads;
        this.keepAlive = keepAlive;
    }

    @Override
    public void execute(Runnable task) {
        Objects.requireNonNull(task, "task");
        lock.lock();
        try {
            if (queue.size() >= idle && threads < maxThreads) {
                factory.newThread(this::work).start();
                threads++;
                idle++;
            }
            queue.add(task);
            queued.signal();
        } finally {
            lock.unlock();
        }
    }

    private void work() {
        boolean first = true;
        while (runOne(first)) {
            first = false;
        }
    }

    private boolean runOne(boolean countedIdle) {
        Runnable task = take(countedIdle);
        if (task != null) {
            Uncaught.run(task);
            Thread.interrupted();
        }
        return task != null;
    }

    private @Nullable Runnable take(boolean countedIdle) {
        lock.lock();
        try {
            idle += countedIdle ? 0 : 1;
            for (long nanos = keepAlive.toNanos(); queue.isEmpty() && nanos > 0; ) {
                try {
                    nanos = queued.awaitNanos(nanos);
                } catch (InterruptedException meantForAnEarlierTask) {
                    // Keep waiting.
                }
            }
            idle--;
            threads -= queue.isEmpty() ? 1 : 0;
            return queue.poll();
        } finally {
            lock.unlock();
        }
    }
}
