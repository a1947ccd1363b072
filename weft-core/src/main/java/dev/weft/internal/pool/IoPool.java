package dev.weft.internal.pool;

import dev.weft.internal.env.Environment;
import dev.weft.internal.env.WeftThread;
import java.util.concurrent.Executor;

/** The dispatcher behind {@code Dispatchers.io()}: virtual threads where there are any, and otherwise a pool. */
final class IoPool implements Executor {
    private static final int USUAL_THREADS = 1024;
    private static final int MAX_THREADS = 10_000;

    private final Executor threads = Runtime.version().feature() >= 21
            ? SharedPools.bind("java.lang.Thread", "startVirtualThread", Thread.class)
            : new ElasticPool("weft-io", IoThread::new, USUAL_THREADS, MAX_THREADS, WeftThread.KEEP_ALIVE_NANOS);

    @Override
    public void execute(Runnable task) {
        if (!Environment.divert(this, task)) {
            threads.execute(task);
        }
    }

    private final class IoThread extends WeftThread implements KeptThreads.Pooled {
        IoThread(String name, Runnable loop) {
            super(name, loop);
        }

        @Override
        public void givePlace() {
            ((ElasticPool) threads).givePlace();
        }

        @Override
        public void takePlace() {
            ((ElasticPool) threads).takePlace();
        }
    }
}
