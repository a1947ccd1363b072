package dev.weft.internal.task;

import org.jspecify.annotations.Nullable;

/** Where monitoring listens to tasks, so that tasks need not depend on it. */
public final class TaskHooks {
    /** Sees each turn and each end of a task. */
    public interface Recorder {
        /** Must call {@link TaskJob#takeTurn} once. */
        void takeTurn(TaskJob<?> task);

        void ended(TaskJob<?> task, @Nullable Throwable failure);
    }

    /** Null unless a recording is running, so that a turn otherwise costs one read. */
    public static volatile @Nullable Recorder recorder;

    /** Runs whenever a scope that no task owns is opened. */
    public static volatile @Nullable Runnable onRootScope;

    private TaskHooks() {}
}
