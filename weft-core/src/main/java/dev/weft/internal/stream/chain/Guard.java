package dev.weft.internal.stream.chain;

import dev.weft.Cancelled;
import dev.weft.Suspends;
import dev.weft.runtime.Direct;
import org.jspecify.annotations.Nullable;

/** Watches what a sink does, so that an operator can tell the consumer's failures from the source's. */
@Direct
public class Guard implements Rest {
    private @Nullable Throwable failure;
    private boolean stopped;
    private @Nullable Rest unfinished;

    /** Returns a sink that passes each element to {@code next}, under this guard. */
    public <T extends @Nullable Object> Sink<T> watch(Sink<T> next) {
        return next.site.stage(Template.GUARDED, this, next);
    }

    /** Whether this is the exception that the sink threw. */
    public boolean saw(Throwable thrown) {
        return thrown == failure;
    }

    /** Whether the sink has failed or stopped, and so must get no more elements. */
    public boolean isClosed() {
        return stopped || failure != null;
    }

    /** A cancellation closes nothing, since it may be only a timeout that a source's body put around its yield. */
    void failed(Throwable thrown) {
        if (!(thrown instanceof Cancelled)) {
            failure = thrown;
        }
    }

    /** Takes what a push returned, and keeps any work in it under this guard. */
    Rest follow(Rest rest) {
        if (rest instanceof Stop) {
            stopped = true;
            return rest;
        }
        unfinished = rest;
        return this;
    }

    @Override
    @Suspends
    public final @Nullable Stop run() throws Throwable {
        Rest rest = unfinished;
        unfinished = null;
        try {
            Stop stop = Rest.finish(rest);
            stopped = stop != null;
            return stop;
        } catch (Throwable thrown) {
            failed(thrown);
            throw thrown;
        }
    }
}
