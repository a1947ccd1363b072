package dev.weft;

import dev.weft.internal.DispatcherThread;
import dev.weft.internal.Environment;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** What a thread knows of the jobs that it is running. There are several when an executor runs one inside another. */
final class ThreadState {
    /** Jobs that an executor would nest deeper than this wait for the stack to unwind. */
    private static final int MAX_NESTING = 16;

    private static final ThreadLocal<ThreadState> CURRENT = ThreadLocal.withInitial(ThreadState::new);

    /** The environment of work that plain code starts on this thread. */
    Environment environment = Environment.REAL;

    /** Forbids waiting for a reason other than a task: a promise's coroutine is running, or a fiber's resumer may not. */
    boolean marked;

    /** The job of the innermost call from plain code that has one. */
    @Nullable
    ThreadJob plainJob;

    private int nesting;
    private @Nullable Queue<TaskJob<?>> deferred;
    private @Nullable Bindings bindings;

    /** What the mirrored thread-locals held before {@code bindings} were put in them. */
    private @Nullable Bindings displaced;

    private ThreadState() {}

    static ThreadState current() {
        return CURRENT.get();
    }

    /** Whether plain code is forbidden to wait on this thread. */
    boolean isNonBlocking() {
        return nesting > 0 || marked || Thread.currentThread() instanceof DispatcherThread;
    }

    @Nullable
    Bindings bindings() {
        return bindings;
    }

    /** Makes these the thread's coroutine-locals, and returns those that were. */
    @Nullable
    Bindings switchTo(@Nullable Bindings next) {
        Bindings previous = bindings;
        if (next != previous) {
            Bindings.mirror(displaced);
            bindings = next;
            displaced = Bindings.mirror(next);
        }
        return previous;
    }

    void run(TaskJob<?> job) {
        if (nesting == MAX_NESTING) {
            if (deferred == null) {
                deferred = new ArrayDeque<>();
            }
            deferred.add(job);
            return;
        }
        TaskJob<?> next = job;
        while (next != null) {
            takeTurn(next);
            next = deferred == null || nesting > 0 ? null : deferred.poll();
        }
    }

    private void takeTurn(TaskJob<?> job) {
        nesting++;
        Bindings outer = switchTo(job.context.bindings());
        try {
            if (Monitoring.recording) {
                Flight.takeTurn(job);
            } else {
                job.takeTurn();
            }
        } finally {
            switchTo(outer);
            nesting--;
        }
    }
}
