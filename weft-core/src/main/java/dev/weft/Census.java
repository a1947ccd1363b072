package dev.weft;

import dev.weft.Dump.ScopeInfo;
import dev.weft.Dump.State;
import dev.weft.Dump.TaskInfo;
import dev.weft.internal.Environment;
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
 * Takes a {@link Dump}, breadth first, so that a tree of any depth needs constant stack.
 *
 * <p>It reads fields that belong to a job's owner, with no lock. That is safe, because every value that it can see there
 * is a valid one, and every walk is bounded. It is also right for a task that stays parked on one wait meanwhile; any
 * other is reported as runnable.
 */
final class Census {
    private record Site(Code code, int point) {}

    private final List<TaskJob<?>> jobs = new ArrayList<>();
    private final List<TaskInfo> tasks = new ArrayList<>();

    // A million tasks have few different stacks and reasons.
    private final Map<List<Site>, List<StackTraceElement>> stacks = new HashMap<>();
    private final Map<String, String> reasons = new HashMap<>();

    private final Environment only;

    private Census(Environment only) {
        this.only = only;
    }

    /** Describes the tasks of a simulation; or, for the real environment, those of the whole JVM. */
    static Dump take(Environment environment) {
        Census census = new Census(environment);
        List<ScopeInfo> roots = census.describe(Roots.list());
        for (int i = 0; i < census.jobs.size(); i++) {
            census.tasks.get(i).scopes = census.describe(scopesOf(census.jobs.get(i)));
        }
        return new Dump(roots, census.tasks);
    }

    private static List<Family> scopesOf(Job job) {
        List<Family> scopes = new ArrayList<>();
        for (Region region = job.region; region != null; region = region.outer) {
            if (region instanceof Family scope) {
                scopes.add(scope);
            }
        }
        Collections.reverse(scopes);
        return scopes;
    }

    private List<ScopeInfo> describe(List<Family> scopes) {
        List<ScopeInfo> described = new ArrayList<>();
        for (Family scope : scopes) {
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
                described.add(new ScopeInfo(owner, List.copyOf(tasks.subList(first, tasks.size()))));
            }
        }
        return List.copyOf(described);
    }

    private TaskInfo describe(TaskJob<?> job) {
        Wait<?> wait = job.isParked() ? job.waiting : null;
        List<StackTraceElement> stack = stackOf(job);
        String reason = wait == null ? null : reasons.computeIfAbsent(reasonOf(wait), first -> first);
        boolean waiting = wait != null && job.isParked() && job.waiting == wait;
        State state = waiting ? State.WAITING : job.begun ? State.RUNNABLE : State.NEW;
        return new TaskInfo(
                job.name, job.hashCode(), state, job.has(Parking.CANCELLED), waiting ? reason : null, stack);
    }

    private List<StackTraceElement> stackOf(Job job) {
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
