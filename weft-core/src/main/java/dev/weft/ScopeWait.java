package dev.weft;

import org.jspecify.annotations.Nullable;

/** A job's wait for a scope to have no children. Its owner cannot give up that wait; anyone else can. */
final class ScopeWait extends Joiner<@Nullable Void> {
    private final Job job;
    final Scope scope;
    private final boolean cancellable;

    ScopeWait(Job job, Scope scope, boolean cancellable) {
        this.job = job;
        this.scope = scope;
        this.cancellable = cancellable;
    }

    @Override
    void register(Job waiter) {
        if (!scope.addJoiner(null, this)) {
            fire();
        }
    }

    @Override
    void fire() {
        job.resume();
    }

    @Override
    boolean withdraw() {
        return cancellable && scope.removeJoiner(null, this);
    }

    /** The owner has yet to collect the scope's failures. */
    @Override
    boolean commits() {
        return !cancellable;
    }

    @Override
    @Nullable
    Void result() {
        return null;
    }

    @Override
    public String toString() {
        return "the tasks of a scope";
    }
}
