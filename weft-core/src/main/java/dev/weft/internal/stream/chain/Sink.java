package dev.weft.internal.stream.chain;

import dev.weft.runtime.Strand;
import org.jspecify.annotations.Nullable;

/** Takes the elements of one run, one at a time and in one job. Once it has failed or stopped, it gets no more. */
public abstract class Sink<T extends @Nullable Object> {
    /** Where the stages in front of this sink find their classes, if they have no function of their own. */
    final Site site;

    protected Sink() {
        site = Site.of(getClass());
    }

    /** Makes a sink for the same pipeline as another, which saves looking for a site. */
    protected Sink(Sink<?> downstream) {
        site = downstream.site;
    }

    Sink(Site site) {
        this.site = site;
    }

    /**
     * Takes an element without waiting. Returns null if the next is wanted, a {@link Stop} if none is, and otherwise
     * the work that must be done before that is known. The strand is that of the suspending method which will do that
     * work.
     */
    public abstract @Nullable Rest push(T element, Strand strand) throws Throwable;

    /** Whether a push can ever lead to a {@link Stop}. */
    public boolean mayStop() {
        return false;
    }

    /** Whether a push can ever leave the strand unwinding. */
    public boolean maySuspend() {
        return false;
    }

    /** A sink that can take this one's place in the middle of a run, and that is faster over a long one. */
    public Sink<T> specialised() {
        return this;
    }
}
