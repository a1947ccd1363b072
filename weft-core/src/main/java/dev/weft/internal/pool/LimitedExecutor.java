package dev.weft.internal.pool;

import dev.weft.internal.env.Environment;
import dev.weft.internal.env.PlacedWork;
import dev.weft.internal.env.Uncaught;
import dev.weft.internal.util.SpinLock;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** A view of an executor that runs at most so many tasks at once, in the order given. */
public final class LimitedExecutor implements Executor {
    /** After this many tasks, a slot goes to the back of the underlying executor's queue. */
    private static final int BATCH = 16;

    private final SpinLock lock = new SpinLock();
    private final Queue<Runnable> waiting = new ArrayDeque<>();
    public final Executor underlying;
    public final int limit;

    /** Slots in use. Tasks wait only while all are. */
    private int active;

    public LimitedExecutor(Executor underlying, int limit) {
        this.underlying = underlying;
        this.limit = limit;
    }

    @Override
    public void execute(Runnable task) {
        Objects.requireNonNull(task, "task");
        if (Environment.divert(this, task)) {
            return;
        }
        lock.lock();
        try {
            if (active == limit) {
                waiting.add(task);
                return;
            }
            active++;
        } finally {
            lock.unlock();
        }
        try {
            underlying.execute((PlacedWork) () -> drain(task));
        } catch (RuntimeException | Error rejection) {
            // Tasks that came in the meantime were counting on this slot.
            for (Runnable stranded = nextOrRelease(); stranded != null; stranded = nextOrRelease()) {
                reject(stranded, rejection);
            }
            throw rejection;
        }
    }

    private static void reject(Runnable task, Throwable rejection) {
        if (task instanceof Rejectable rejectable) {
            rejectable.reject(rejection);
        } else {
            Uncaught.report(rejection);
        }
    }

    private void drain(Runnable first) {
        Runnable task = first;
        for (int ran = 1; task != null; ran++) {
            Uncaught.run(task);
            task = nextOrRelease();
            if (task != null && ran % BATCH == 0 && handOver(task)) {
                return;
            }
        }
    }

    /** Returns false if this thread has to go on, because the executor refused, or would only nest the call. */
    private boolean handOver(Runnable task) {
        HandOver next = new HandOver(task);
        try {
            underlying.execute(next);
            return !next.wasInline;
        } catch (RuntimeException | Error rejection) {
            return false;
        } finally {
            next.submitter = null;
        }
    }

    private final class HandOver implements Runnable {
        final Runnable task;

        /** Only the submitter can find itself here, and it sees its own writes. */
        @Nullable
        Thread submitter = Thread.currentThread();

        boolean wasInline;

        HandOver(Runnable task) {
            this.task = task;
        }

        @Override
        public void run() {
            if (submitter == Thread.currentThread()) {
                wasInline = true;
            } else {
                drain(task);
            }
        }
    }

    private @Nullable Runnable nextOrRelease() {
        lock.lock();
        Runnable task = waiting.poll();
        if (task == null) {
            active--;
        }
        lock.unlock();
        return task;
    }
}
