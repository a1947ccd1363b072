package dev.weft.internal.local;

import dev.weft.ThreadContext;
import dev.weft.internal.env.Uncaught;
import org.jspecify.annotations.Nullable;

/**
 * One job's value of some per-thread state. While the job runs, the value is in the thread, where any code may change it;
 * between turns it is here.
 *
 * <p>It is moved between coroutines, where an exception has nowhere to go and must not stop the scheduler.
 */
final class Mirror<T> {
    private final ThreadContext<T> state;
    private @Nullable T value;

    /** Not null while the value is in a thread. */
    private @Nullable Runnable restorer;

    Mirror(ThreadContext<T> state, @Nullable T value) {
        this.state = state;
        this.value = value;
    }

    void install() {
        try {
            restorer = state.install(value);
        } catch (Throwable failure) {
            Uncaught.report(failure);
        }
    }

    void withdraw() {
        if (restorer != null) {
            try {
                value = state.withdraw();
            } catch (Throwable failure) {
                Uncaught.report(failure);
            }
            abandon();
        }
    }

    /** Gives the thread its own value back, without reading the job's. */
    void abandon() {
        Runnable undo = restorer;
        if (undo != null) {
            restorer = null;
            Uncaught.run(undo);
        }
    }

    /** The job is ending. Returns what is to fail it, if anything is. */
    @Nullable
    Throwable finish(boolean abruptly) {
        try {
            if (restorer != null) {
                state.finish(abruptly);
            }
            return null;
        } catch (Throwable failure) {
            return failure;
        }
    }

    /** The value that the current thread has. */
    @Nullable
    T capture() {
        try {
            return state.capture();
        } catch (Throwable failure) {
            Uncaught.report(failure);
            return value;
        }
    }

    /** A mirror for another job. It takes the current thread's value, or else the one from when this was last withdrawn. */
    Mirror<T> copy(boolean fromThread) {
        return new Mirror<>(state, fromThread ? capture() : value);
    }
}
