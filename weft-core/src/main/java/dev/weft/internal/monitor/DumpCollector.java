package dev.weft.internal.monitor;

import dev.weft.Dump.State;
import dev.weft.internal.env.Environment;
import dev.weft.internal.job.Job;
import dev.weft.internal.job.KeptThread;
import dev.weft.internal.job.Parking;
import dev.weft.internal.job.Region;
import dev.weft.internal.job.Wait;
import dev.weft.internal.monitor.TaskTree.ScopeNode;
import dev.weft.internal.monitor.TaskTree.TaskNode;
import dev.weft.internal.task.RootScopes;
import dev.weft.internal.task.ScopeState;
import dev.weft.internal.task.TaskJob;
import dev.weft.runtime.Code;
import dev.weft.runtime.Frame;
import dev.weft.runtime.Traces;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Takes a {@link TaskTree}, breadth first, so that a tree of any depth needs constant stack.
 *
 * <p>It reads fields that belong to a job's owner, with no lock. That is safe, because every value that it can see there
 * is a valid one, and every walk is bounded. It is also right for a task that stays parked on one wait meanwhile; any
 * other is reported as runnable.
 */
public final class DumpCollector {
    private record Site(Code code, int point) {}

    private final List<TaskJob<?>> jobs = new ArrayList<>();
    private final List<TaskNode> tasks = new ArrayList<>();

    // A million tasks have few different stacks and reasons.
    private final Map<List<Site>, List<StackTraceElement>> stacks = new HashMap<>();
    private final Map<List<StackTraceElement>, List<StackTraceElement>> keptStacks = new HashMap<>();
    private final Map<String, String> reasons = new HashMap<>();

    private final Environment only;

    private DumpCollector(Environment only) {
        this.only = only;
    }

    /** Describes the tasks of a simulation; or, for the real environment, those of the whole JVM. */
    public static TaskTree take(Environment environment) {
        return take(environment, RootScopes.list());
    }

    static TaskTree takeUnder(ScopeState root) {
        return take(Environment.REAL, List.of(root));
    }

    private static TaskTree take(Environment environment, List<ScopeState> scopes) {
        DumpCollector collector = new DumpCollector(environment);
        List<ScopeNode> roots = collector.describe(scopes);
        for (int i = 0; i < collector.jobs.size(); i++) {
            List<ScopeNode> opened = collector.describe(scopesOf(collector.jobs.get(i)));
            collector.tasks.set(i, collector.tasks.get(i).withScopes(opened));
        }
        return new TaskTree(roots, collector.tasks);
    }

    static List<ScopeState> scopesOf(Job job) {
        List<ScopeState> scopes = new ArrayList<>();
        for (Region region = job.region; region != null; region = region.outer) {
            if (region instanceof ScopeState scope) {
                scopes.add(scope);
            }
        }
        Collections.reverse(scopes);
        return scopes;
    }

    private List<ScopeNode> describe(List<ScopeState> scopes) {
        List<ScopeNode> described = new ArrayList<>();
        for (ScopeState scope : scopes) {
            List<TaskJob<?>> children = new ArrayList<>();
            scope.addChildrenTo(children);
            int first = tasks.size();
            for (TaskJob<?> child : children) {
                if (only == Environment.REAL || child.context.environment() == only) {
                    jobs.add(child);
                    tasks.add(describe(child));
                }
            }
            if (tasks.size() > first) {
                String owner = scope.owner == null ? null : scope.owner.toString();
                described.add(new ScopeNode(owner, first, tasks.size()));
            }
        }
        return List.copyOf(described);
    }

    private TaskNode describe(TaskJob<?> job) {
        Wait<?> wait = job.isParked() ? job.waiting : null;
        List<StackTraceElement> stack = stackOf(job);
        String reason = wait == null ? null : reasons.computeIfAbsent(reasonOf(wait), first -> first);
        boolean waiting = wait != null && job.isParked() && job.waiting == wait;
        State state = waiting ? State.WAITING : job.begun ? State.RUNNABLE : State.NEW;
        return new TaskNode(
                job.name, job.hashCode(), state, job.has(Parking.CANCELLED), waiting ? reason : null, stack, List.of());
    }

    private List<StackTraceElement> stackOf(Job job) {
        KeptThread kept = job.keptThread();
        if (kept != null) {
            return keptStacks.computeIfAbsent(kept.stack(), first -> first);
        }
        List<Site> sites = new ArrayList<>();
        for (Frame frame = job.top(); frame != null && sites.size() < Traces.MAX_DEPTH; frame = frame.caller()) {
            sites.add(new Site(frame.code(), frame.point));
        }
        return stacks.computeIfAbsent(
                sites,
                key -> key.stream()
                        .map(site -> site.code.element(site.point))
                        .filter(Traces::isShown)
                        .toList());
    }

    /** This may be a user's {@code toString}, and the wait may be ending under it. */
    private static String reasonOf(Wait<?> wait) {
        try {
            @Nullable String reason = wait.toString();
            return String.valueOf(reason);
        } catch (RuntimeException thrown) {
            return "something whose toString threw " + thrown;
        }
    }
}
