package dev.weft.internal.pool;

import dev.weft.internal.env.DispatcherThread;
import dev.weft.internal.env.Environment;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** An executor with one thread of its own, which runs tasks in the order given. */
public class SingleThreadExecutor implements Executor {
    private final ExecutorService thread;

    protected SingleThreadExecutor(String name) {
        thread = Executors.newSingleThreadExecutor(loop -> new DispatcherThread(name, loop));
    }

    @Override
    public final void execute(Runnable task) {
        if (!Environment.divert(this, task)) {
            thread.execute(task);
        }
    }

    /** Lets the thread end once it has run what is queued, and rejects anything new. */
    public final void close() {
        thread.shutdown();
    }

    public final boolean isClosed() {
        return thread.isShutdown();
    }
}
