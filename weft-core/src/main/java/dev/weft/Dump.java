package dev.weft;

import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The scopes and tasks that {@link Weft#dump} found. It is immutable, and keeps no task alive. Tasks go on running while
 * it is taken, so each is described as it was when the dump reached it.
 */
public final class Dump {
    /** Where a task is in its life. */
    public enum State {
        /** It has yet to have its first turn. */
        NEW,
        /** It is on a thread, or queued for one. Its stack is where it last suspended. */
        RUNNABLE,
        /** It is suspended until something happens. */
        WAITING
    }

    /**
     * One scope.
     *
     * @param owner such as {@code thread "main"} or {@code task "reader"}; null for one from {@link Scope#open} or {@link
     *     Weft#future}
     * @param tasks oldest first
     */
    public record ScopeInfo(@Nullable String owner, List<TaskInfo> tasks) {}

    /** One task. */
    public static final class TaskInfo {
        private final @Nullable String name;
        private final int id;
        private final State state;
        private final boolean cancelled;
        private final @Nullable String waitsFor;
        private final List<StackTraceElement> stack;
        List<ScopeInfo> scopes = List.of();

        TaskInfo(
                @Nullable String name,
                int id,
                State state,
                boolean cancelled,
                @Nullable String waitsFor,
                List<StackTraceElement> stack) {
            this.name = name;
            this.id = id;
            this.state = state;
            this.cancelled = cancelled;
            this.waitsFor = waitsFor;
            this.stack = stack;
        }

        /** The name that it was started with, if any. */
        public @Nullable String name() {
            return name;
        }

        public State state() {
            return state;
        }

        /** Whether it has been cancelled, and has yet to end. */
        public boolean isCancelled() {
            return cancelled;
        }

        /** What a {@link State#WAITING} task waits for and, if that is a lock, who holds it; otherwise null. */
        public @Nullable String waitsFor() {
            return waitsFor;
        }

        /** The suspended calls, innermost first, up to 1,024 of them. Tasks with equal stacks share one list. */
        public List<StackTraceElement> stack() {
            return stack;
        }

        /** The scopes that it has opened and that have tasks, outermost first. */
        public List<ScopeInfo> scopes() {
            return scopes;
        }

        /** What the task's own {@code toString} gives, which is also how other tasks' waits refer to it. */
        @Override
        public String toString() {
            return name != null ? "task \"" + name + "\"" : "task@" + Integer.toHexString(id);
        }
    }

    private final List<ScopeInfo> scopes;
    private final List<TaskInfo> tasks;

    Dump(List<ScopeInfo> scopes, List<TaskInfo> tasks) {
        this.scopes = Collections.unmodifiableList(scopes);
        this.tasks = Collections.unmodifiableList(tasks);
    }

    /** The roots of the tree: the scopes that have tasks, and that no task owns. */
    public List<ScopeInfo> scopes() {
        return scopes;
    }

    /** Every task, each after the one that owns its scope. */
    public List<TaskInfo> tasks() {
        return tasks;
    }

    /** The tree as text, in which tasks of one level that have the same stack are one group. */
    @Override
    public String toString() {
        return DumpText.of(this);
    }
}
