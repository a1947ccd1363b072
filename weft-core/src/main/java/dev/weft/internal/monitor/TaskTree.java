package dev.weft.internal.monitor;

import dev.weft.Dump.State;
import dev.weft.internal.task.TaskJob;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a dump found. The tree is stored flat, so that nothing has to recurse over it.
 *
 * @param roots the scopes that no task owns
 * @param tasks breadth first, so that the tasks of one scope are next to each other
 */
public record TaskTree(List<ScopeNode> roots, List<TaskNode> tasks) {
    /** A scope whose tasks are those at the indexes from {@code first} up to, but not including, {@code end}. */
    public record ScopeNode(@Nullable String owner, int first, int end) {}

    /** One task. Its components are those of {@code Dump.TaskInfo}. */
    public record TaskNode(
            @Nullable String name,
            int id,
            State state,
            boolean isCancelled,
            @Nullable String waitsFor,
            List<StackTraceElement> stack,
            List<ScopeNode> scopes) {
        TaskNode withScopes(List<ScopeNode> opened) {
            return opened.isEmpty() ? this : new TaskNode(name, id, state, isCancelled, waitsFor, stack, opened);
        }

        @Override
        public String toString() {
            return TaskJob.describe(name, id);
        }
    }

    List<TaskNode> tasksOf(ScopeNode scope) {
        return tasks.subList(scope.first, scope.end);
    }
}
