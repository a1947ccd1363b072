package dev.weft;

import dev.weft.internal.Backstage;
import dev.weft.internal.Environment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Lets a simulation see into this package. Only {@link Backstage#open} loads it. */
final class Stagehand extends Backstage {
    static {
        install(new Stagehand());
    }

    private Stagehand() {}

    @Override
    public Environment environment() {
        return ThreadState.current().environment;
    }

    @Override
    public Environment enter(Environment environment) {
        ThreadState thread = ThreadState.current();
        Environment previous = thread.environment;
        thread.environment = environment;
        return previous;
    }

    @Override
    public void runNonBlocking(Runnable work) {
        ThreadState thread = ThreadState.current();
        boolean wasMarked = thread.marked;
        thread.marked = true;
        try {
            work.run();
        } finally {
            thread.marked = wasMarked;
        }
    }

    @Override
    public Reach reach(Object waitOrTask, Environment environment) {
        if (!(waitOrTask instanceof Job job)) {
            return reachOf((Wait<?>) waitOrTask, environment);
        }
        Wait<?> wait = job.waiting;
        // If it is neither queued nor parked, another thread is in the middle of waking it.
        return job.isParked() ? reachOf(wait, environment) : Reach.OUTSIDE;
    }

    private static Reach reachOf(@Nullable Wait<?> wait, Environment environment) {
        boolean inside;
        if (wait instanceof Sleep || wait instanceof BlockingWait) {
            inside = true;
        } else if (wait instanceof TaskWait<?> on) {
            inside = on.task.context.environment() == environment;
        } else if (wait instanceof ScopeWait on) {
            List<TaskJob<?>> children = new ArrayList<>();
            on.scope.addChildrenTo(children);
            inside = children.stream().allMatch(child -> child.context.environment() == environment);
        } else if (wait instanceof FutureWait<?> on) {
            inside = on.stage instanceof Inside future && future.belongsTo(environment);
        } else if (wait instanceof AwaitableWait<?> on && on.awaitable instanceof SourceSubscriber<?> subscriber) {
            inside = subscriber.isFedFrom(environment);
        } else if (wait instanceof AwaitableWait<?> on && Awaitables.isBuiltIn(on.awaitable)) {
            return Reach.SHARED;
        } else if (wait instanceof Selection on && on.awaitsTaskOutside(environment)) {
            inside = false;
        } else if (wait instanceof CallbackWait || wait instanceof AwaitableWait) {
            inside = false;
        } else {
            return Reach.SHARED;
        }
        return inside ? Reach.INSIDE : Reach.OUTSIDE;
    }

    @Override
    public boolean isRoot(Object task) {
        TaskJob<?> job = (TaskJob<?>) task;
        return !(job.parent.owner instanceof TaskJob<?> owner
                && owner.context.environment() == job.context.environment());
    }

    @Override
    public Throwable awaitedByThread(Throwable failure) {
        return Crossings.awaitedByThread(failure);
    }

    @Override
    public boolean isClosed(Executor dispatcher) {
        return dispatcher instanceof Dispatchers.SingleThread single
                && single.thread().isShutdown();
    }
}
