package dev.weft.internal.stream.chain;

import dev.weft.Suspends;
import dev.weft.internal.job.Job;
import dev.weft.runtime.Frameless;
import dev.weft.runtime.Root;
import dev.weft.runtime.Strand;
import org.jspecify.annotations.Nullable;

/** The inside of a {@code Source}. Failures pass through it unwrapped, in both directions. */
public interface Producer<T extends @Nullable Object> {
    /** A producer that does all of its work in suspending code. */
    interface Body<T extends @Nullable Object> {
        /** Makes a run. Returns the sink's {@link Stop}, or null if the elements ran out. */
        @Suspends
        @Nullable
        Stop run(Sink<T> sink) throws Throwable;
    }

    /**
     * Begins a run on the caller's strand, and pushes as much as it can without waiting. Returns null
     * if the elements ran out, the sink's {@link Stop} if it gave one, and otherwise the rest of the run.
     */
    @Nullable
    Rest start(Sink<T> sink, Strand strand) throws Throwable;

    static <T extends @Nullable Object> Producer<T> suspending(Body<T> body) {
        return (sink, strand) -> Rest.after(begin(body, sink, strand), strand);
    }

    @Root
    private static <T extends @Nullable Object> @Nullable Stop begin(Body<T> body, Sink<T> sink, Strand unusedStrand)
            throws Throwable {
        return body.run(sink);
    }

    /** Makes a whole run. Returns the sink's {@link Stop}, or null if the elements ran out. Cancellation unwinds it. */
    @Suspends
    @Frameless
    static <T extends @Nullable Object> @Nullable Stop run(Producer<T> producer, Sink<T> sink) throws Throwable {
        Job.checkpoint(Strand.current());
        return Rest.finish(producer.start(sink, Strand.current()));
    }

    /** A producer only gives elements, so it can stand for one of any wider type. */
    @SuppressWarnings("unchecked")
    static <T extends @Nullable Object> Producer<T> widen(Producer<? extends T> producer) {
        return (Producer<T>) producer;
    }
}
