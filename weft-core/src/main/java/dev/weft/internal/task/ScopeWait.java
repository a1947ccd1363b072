package dev.weft.internal.task;

import dev.weft.internal.env.Environment;
import dev.weft.internal.env.Reach;
import dev.weft.internal.job.Cancellation;
import dev.weft.internal.job.Job;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A job's wait for a scope to have no children. Its owner cannot give up that wait; anyone else can. */
final class ScopeWait extends Joiner<@Nullable Void> {
    private final Job job;
    private final ScopeState scope;
    private final boolean cancellable;

    ScopeWait(Job job, ScopeState scope, boolean cancellable) {
        this.job = job;
        this.scope = scope;
        this.cancellable = cancellable;
    }

    @Override
    public void register(Job waiter) {
        if (!scope.children.addJoiner(this)) {
            fire();
        }
    }

    @Override
    protected void fire() {
        job.resume();
    }

    @Override
    public boolean withdraw() {
        return cancellable && scope.children.removeJoiner(this);
    }

    @Override
    protected void cutShort(RuntimeException reason) {
        if (!cancellable) {
            scope.record(reason);
            Cancellation.cancel(scope);
        }
    }

    /** The owner's wait must return normally, because the owner has yet to collect the scope's failures. */
    @Override
    public boolean commits() {
        return !cancellable;
    }

    @Override
    protected @Nullable Void result() {
        return null;
    }

    @Override
    public boolean isPassive() {
        return true;
    }

    @Override
    public Reach reach(Environment environment) {
        List<TaskJob<?>> children = new ArrayList<>();
        scope.addChildrenTo(children);
        return Reach.insideIf(children.stream().allMatch(child -> child.context.environment() == environment));
    }

    @Override
    public String toString() {
        return "the tasks of a scope";
    }
}
