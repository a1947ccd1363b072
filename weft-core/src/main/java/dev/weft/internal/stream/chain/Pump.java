package dev.weft.internal.stream.chain;

import dev.weft.internal.job.Job;
import dev.weft.runtime.Strand;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** The plain loop that pushes an iterator's elements into a sink. Its one subclass is a {@link Template}. */
abstract class Pump {
    /** How many elements go by before the job sees whether others should have a turn. */
    static final int BURST = 64;

    /** Says that elements may be left, though the sink has nothing more to do. */
    static final Rest BREAK = () -> null;

    /** Begins a run over the elements, as {@link Producer#start} does. */
    abstract <T extends @Nullable Object> @Nullable Rest start(
            Iterable<? extends T> elements, Sink<T> sink, Strand strand) throws Throwable;

    /** Pushes a burst. Returns null if the elements ran out, and otherwise what the sink returned or {@link #BREAK}. */
    abstract <T extends @Nullable Object> @Nullable Rest push(
            Iterator<? extends T> elements, Sink<T> sink, Job job, Strand strand) throws Throwable;

    static final class Loop extends Pump {
        @Override
        <T extends @Nullable Object> @Nullable Rest start(Iterable<? extends T> elements, Sink<T> sink, Strand strand)
                throws Throwable {
            Iterator<? extends T> iterator = elements.iterator();
            Job job = Job.of(strand);
            Rest rest = push(iterator, sink, job, strand);
            return rest == null || rest instanceof Stop ? rest : new Driver<>(sink, job).remainder(rest, iterator);
        }

        @Override
        <T extends @Nullable Object> @Nullable Rest push(
                Iterator<? extends T> elements, Sink<T> sink, Job job, Strand strand) throws Throwable {
            for (int i = 0; i < BURST; i++) {
                if (!elements.hasNext()) {
                    return null;
                }
                Rest rest = sink.push(elements.next(), strand);
                if (rest != null) {
                    return rest;
                }
                if (Driver.mustUnwind(job)) {
                    break;
                }
            }
            return BREAK;
        }
    }
}
