package dev.weft.internal.task;

import java.util.function.Consumer;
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

    /** Is given each scope that no task owns, once that is in {@link RootScopes}. */
    public static volatile @Nullable Consumer<ScopeState> onRootScope;

    private TaskHooks() {}
}
