package dev.weft;

import dev.weft.internal.monitor.DumpText;
import dev.weft.internal.monitor.TaskTree;
import dev.weft.internal.monitor.TaskTree.ScopeNode;
import dev.weft.internal.monitor.TaskTree.TaskNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The scopes and tasks that {@link Weft#dump} found. It is immutable, and keeps no task alive. Tasks go on running
 * while it is taken, so each is described as it was when the dump reached it.
 *
 * <pre>{@code
 * for (Dump.TaskInfo task : Weft.dump().tasks()) {
 *     System.out.println(task + " waits for " + task.waitsFor());
 * }
 * }</pre>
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
        private final TaskNode task;
        private List<ScopeInfo> scopes = List.of();

        private TaskInfo(TaskNode task) {
            this.task = task;
        }

        /** The name that it was started with, if any. */
        public @Nullable String name() {
            return task.name();
        }

        public State state() {
            return task.state();
        }

        /** Whether it has been cancelled, and has yet to end. */
        public boolean isCancelled() {
            return task.isCancelled();
        }

        /** What a {@link State#WAITING} task waits for and, if that is a lock, who holds it; otherwise null. */
        public @Nullable String waitsFor() {
            return task.waitsFor();
        }

        /** The suspended calls, innermost first, up to 1,024 of them. Tasks with equal stacks share one list. */
        public List<StackTraceElement> stack() {
            return task.stack();
        }

        /** The scopes that it has opened and that have tasks, outermost first. */
        public List<ScopeInfo> scopes() {
            return scopes;
        }

        /** What the task's own {@code toString} gives, which is also how other tasks' waits refer to it. */
        @Override
        public String toString() {
            return task.toString();
        }
    }

    private final TaskTree tree;
    private final List<ScopeInfo> scopes;
    private final List<TaskInfo> tasks;

    Dump(TaskTree tree) {
        this.tree = tree;
        this.tasks = tree.tasks().stream().map(TaskInfo::new).toList();
        this.scopes = describe(tree.roots());
        for (TaskInfo info : tasks) {
            info.scopes = describe(info.task.scopes());
        }
    }

    private List<ScopeInfo> describe(List<ScopeNode> nodes) {
        return nodes.isEmpty()
                ? List.of()
                : nodes.stream()
                        .map(node -> new ScopeInfo(node.owner(), tasks.subList(node.first(), node.end())))
                        .toList();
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
        return DumpText.of(tree);
    }
}
