package dev.weft.internal.stream.chain;

import org.jspecify.annotations.Nullable;

/**
 * A sink that passes elements on to another, and whose class is a {@link Template}. All that changes during a run is in
 * its argument, so a stage and its {@link #specialised} form can be used side by side.
 */
abstract class Stage<A, T extends @Nullable Object, R extends @Nullable Object> extends Sink<T> {
    final A argument;
    final Sink<R> next;

    Stage(Site site, A argument, Sink<R> next) {
        super(site);
        this.argument = argument;
        this.next = next;
    }

    abstract Template template();

    /** Makes a stage of this one's class. In a copy of a template, {@code new} makes an instance of that copy. */
    abstract Sink<T> create(Site site, A argument, Sink<R> next);

    @Override
    public boolean mayStop() {
        return next.mayStop();
    }

    @Override
    public boolean maySuspend() {
        return next.maySuspend();
    }

    @Override
    public final Sink<T> specialised() {
        site.markHot();
        return site.stage(template(), argument, next.specialised());
    }
}
