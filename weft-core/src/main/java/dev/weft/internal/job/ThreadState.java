package dev.weft.internal.job;

import dev.weft.internal.env.DispatcherThread;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** What a thread knows of the jobs that it is running. There are several when an executor runs one inside another. */
public final class ThreadState {
    /** Jobs that an executor would nest deeper than this wait for the stack to unwind. */
    private static final int MAX_NESTING = 16;

    private static final ThreadLocal<ThreadState> CURRENT = ThreadLocal.withInitial(ThreadState::new);

    /**
     * Whether plain code may not block this thread although no task is running on it. It is set while a promise's
     * coroutine runs, and on a fiber's thread if the resumer may not block.
     */
    public boolean marked;

    /** The job of the innermost call from plain code that has one. */
    @Nullable
    ThreadJob plainJob;

    private int nesting;
    private @Nullable Queue<Job> deferred;
    private @Nullable Bindings bindings;

    /** What the mirrored thread-locals held before {@code bindings} were put in them. */
    private @Nullable Bindings displaced;

    private ThreadState() {}

    public static ThreadState current() {
        return CURRENT.get();
    }

    /** Whether plain code is forbidden to wait on this thread. */
    public boolean isNonBlocking() {
        return nesting > 0 || marked || Thread.currentThread() instanceof DispatcherThread;
    }

    public @Nullable Bindings bindings() {
        return bindings;
    }

    /** Makes these the thread's coroutine-locals, and returns those that were. */
    public @Nullable Bindings switchTo(@Nullable Bindings next) {
        Bindings previous = bindings;
        if (next != previous) {
            Bindings.mirror(displaced);
            bindings = next;
            displaced = Bindings.mirror(next);
        }
        return previous;
    }

    /** Sets a task aside, and returns true, if running it now would nest too many on this thread's stack. */
    public boolean deferIfTooDeep(Job task) {
        if (nesting < MAX_NESTING) {
            return false;
        }
        if (deferred == null) {
            deferred = new ArrayDeque<>();
        }
        deferred.add(task);
        return true;
    }

    /** The next task that was set aside, once no other is on this thread's stack; otherwise null. */
    public @Nullable Job takeDeferred() {
        return deferred == null || nesting > 0 ? null : deferred.poll();
    }

    /** Begins a task's turn, with its coroutine-locals. Returns those to give to {@link #leaveTask}. */
    public @Nullable Bindings enterTask(@Nullable Bindings locals) {
        nesting++;
        return switchTo(locals);
    }

    public void leaveTask(@Nullable Bindings outer) {
        switchTo(outer);
        nesting--;
    }
}
