package dev.weft.internal.monitor;

import dev.weft.Dump.State;
import dev.weft.internal.monitor.TaskTree.ScopeNode;
import dev.weft.internal.monitor.TaskTree.TaskNode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Writes a {@link TaskTree}. Siblings with the same stack are one group, and the children of a whole group count as siblings,
 * so the length follows the variety of the tree and not its size.
 */
public final class DumpText {
    /** How many different tasks of a group are listed. */
    private static final int MAX_LINES = 32;

    /** Deeper levels are numbered, where more indentation would make the text grow with the square of the depth. */
    private static final int MAX_INDENT = 16;

    private record Group(int depth, List<TaskNode> tasks) {}

    private final StringBuilder text = new StringBuilder();
    private final Deque<Group> pending = new ArrayDeque<>();

    private final TaskTree tree;

    private DumpText(TaskTree tree) {
        this.tree = tree;
    }

    public static String of(TaskTree dump) {
        DumpText writer = new DumpText(dump);
        int count = dump.tasks().size();
        writer.line(0, count + (count == 1 ? " task" : " tasks"));
        Map<String, List<TaskNode>> byOwner = new LinkedHashMap<>();
        for (ScopeNode scope : dump.roots()) {
            String heading = scope.owner() == null ? "Open scopes and futures" : "Scopes of " + scope.owner();
            byOwner.computeIfAbsent(heading, key -> new ArrayList<>()).addAll(dump.tasksOf(scope));
        }
        byOwner.forEach((heading, tasks) -> {
            writer.line(0, heading + ":");
            writer.push(1, tasks);
            while (!writer.pending.isEmpty()) {
                writer.write(writer.pending.pop());
            }
        });
        return writer.text.toString();
    }

    private void push(int depth, List<TaskNode> siblings) {
        Map<List<StackTraceElement>, List<TaskNode>> byStack = new LinkedHashMap<>();
        for (TaskNode task : siblings) {
            byStack.computeIfAbsent(task.stack(), key -> new ArrayList<>()).add(task);
        }
        List<List<TaskNode>> groups = new ArrayList<>(byStack.values());
        for (int i = groups.size() - 1; i >= 0; i--) {
            pending.push(new Group(depth, groups.get(i)));
        }
    }

    private void write(Group group) {
        writeTasks(group);
        for (StackTraceElement element : group.tasks.get(0).stack()) {
            line(group.depth, "    at " + element);
        }
        List<TaskNode> children = new ArrayList<>();
        for (TaskNode task : group.tasks) {
            task.scopes().forEach(scope -> children.addAll(tree.tasksOf(scope)));
        }
        push(group.depth + 1, children);
    }

    /** In a small group every task has a line, so that another task's wait can be traced to it. */
    private void writeTasks(Group group) {
        if (group.tasks.size() <= MAX_LINES) {
            group.tasks.forEach(task -> line(group.depth, task + " " + condition(task)));
            return;
        }
        Map<String, Integer> counts = new LinkedHashMap<>();
        int others = 0;
        for (TaskNode task : group.tasks) {
            String description = (task.name() == null ? "task" : task.toString()) + " " + condition(task);
            if (counts.size() < MAX_LINES || counts.containsKey(description)) {
                counts.merge(description, 1, Integer::sum);
            } else {
                others++;
            }
        }
        counts.forEach((description, count) -> line(group.depth, (count == 1 ? "" : count + " x ") + description));
        if (others > 0) {
            line(group.depth, "and " + others + " more");
        }
    }

    private static String condition(TaskNode task) {
        String state = task.state() == State.WAITING
                ? "waits for " + task.waitsFor()
                : task.state() == State.NEW ? "is new" : "is runnable";
        return task.isCancelled() ? "(cancelled) " + state : state;
    }

    private void line(int depth, String content) {
        text.append("  ".repeat(Math.min(depth, MAX_INDENT)));
        if (depth > MAX_INDENT) {
            text.append('[').append(depth).append("] ");
        }
        text.append(content).append('\n');
    }
}
