package dev.weft.internal.pool;

import dev.weft.internal.env.Environment;
import dev.weft.internal.env.WeftThread;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;

/** The dispatcher behind {@code Dispatchers.io()}: virtual threads where there are any, and otherwise a pool. */
final class IoPool implements Executor {
    private static final int USUAL_THREADS = 1024;
    private static final int MAX_THREADS = 10_000;

    private final Executor threads = Runtime.version().feature() >= 21
            ? virtualThreads()
            : new ElasticPool("weft-io", IoThread::new, USUAL_THREADS, MAX_THREADS, WeftThread.KEEP_ALIVE_NANOS);
    private final Executor lingering = new LingeringExecutor(threads);

    @Override
    public void execute(Runnable task) {
        if (!Environment.divert(this, task)) {
            lingering.execute(Objects.requireNonNull(task, "task"));
        }
    }

    /**
     * A thread is started by whichever task wakes another, so it must not inherit that one's thread-locals. The builder is
     * reached by reflection, because it is not in Java 17.
     */
    private static Executor virtualThreads() {
        try {
            Class<?> type = Class.forName("java.lang.Thread$Builder");
            Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
            type.getMethod("inheritInheritableThreadLocals", boolean.class).invoke(builder, false);
            ThreadFactory factory = (ThreadFactory) type.getMethod("factory").invoke(builder);
            return task -> factory.newThread(task).start();
        } catch (ReflectiveOperationException impossible) {
            throw new LinkageError("This JDK has no builder of virtual threads", impossible);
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
