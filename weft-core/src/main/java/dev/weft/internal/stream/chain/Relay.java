package dev.weft.internal.stream.chain;

import org.jspecify.annotations.Nullable;

/** A sink that passes elements on to another, and whose class all pipelines share. */
public abstract class Relay<T extends @Nullable Object> extends Sink<T> {
    protected Sink<T> next;

    protected Relay(Sink<T> next) {
        super(next);
        this.next = next;
    }

    @Override
    public final boolean mayStop() {
        return next.mayStop();
    }

    @Override
    public final boolean maySuspend() {
        return next.maySuspend();
    }

    @Override
    public final Sink<T> specialised() {
        next = next.specialised();
        return this;
    }
}
