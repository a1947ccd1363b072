package dev.weft.internal;

import java.util.Objects;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** What a simulation needs from the package-private side of {@code dev.weft}, where the one subclass lives. */
public abstract class Backstage {
    /** Who could end a wait. */
    public enum Reach {
        /** Only a timer, or work of the same environment. */
        INSIDE,
        /** Whoever has the channel or lock: most likely another task, but possibly a plain thread. */
        SHARED,
        /** Anyone: Weft cannot see what is behind a future, a callback or an awaitable. */
        OUTSIDE
    }

    /** A future that only a task of one environment completes. */
    public interface Inside {
        boolean belongsTo(Environment environment);
    }

    private static volatile @Nullable Backstage instance;

    protected Backstage() {}

    protected static void install(Backstage backstage) {
        instance = backstage;
    }

    public static Backstage open() {
        try {
            Class.forName("dev.weft.Stagehand");
        } catch (ClassNotFoundException stripped) {
            throw new IllegalStateException("This copy of weft-core is incomplete", stripped);
        }
        return Objects.requireNonNull(instance);
    }

    static @Nullable Backstage ifOpen() {
        return instance;
    }

    /** The environment of this thread. */
    public abstract Environment environment();

    /** Puts this thread in an environment, and returns the one that it was in. */
    public abstract Environment enter(Environment environment);

    /** Runs plain work as a dispatcher's thread would: it may not wait. */
    public abstract void runNonBlocking(Runnable work);

    /** Classifies a wait that was given to {@link Environment#park}, or that of a task which is between turns. */
    public abstract Reach reach(Object waitOrTask, Environment environment);

    /** Whether no other task of its environment owns this task's scope. */
    public abstract boolean isRoot(Object task);

    /** Adds this thread's stack to a task's failure, and returns the failure. */
    public abstract Throwable awaitedByThread(Throwable failure);

    /** Whether this is a dispatcher from {@code Dispatchers.single} that has been closed. */
    public abstract boolean isClosed(Executor dispatcher);
}
