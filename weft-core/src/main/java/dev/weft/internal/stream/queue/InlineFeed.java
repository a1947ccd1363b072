package dev.weft.internal.stream.queue;

import dev.weft.Suspends;
import dev.weft.internal.job.Failures;
import dev.weft.internal.job.Job;
import dev.weft.internal.stream.chain.Driver;
import dev.weft.internal.stream.chain.Intermittent;
import dev.weft.internal.stream.chain.Producer;
import dev.weft.internal.stream.chain.Rest;
import dev.weft.internal.stream.chain.Sink;
import dev.weft.internal.stream.chain.Stop;
import dev.weft.runtime.Direct;
import dev.weft.runtime.Strand;
import java.util.Iterator;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Takes the place of a {@link Feed} where every producer is quick, and has the same rules for their failures. It starts
 * no task: the producers run on the consumer's thread, a burst at a time.
 */
@Direct
public final class InlineFeed {
    final Job consumer;

    /** The sink that the operator was given. */
    final Sink<?> downstream;

    private @Nullable Throwable failure;

    public InlineFeed(Job consumer, Sink<?> downstream) {
        this.downstream = downstream;
        this.consumer = consumer;
    }

    /** The elements of one run of a quick producer. The run begins when the first is asked for. */
    public <T extends @Nullable Object> Intermittent<T> open(Producer<T> producer) {
        return new Puller<>(this, producer);
    }

    /** Pushes a burst from each iterator in turn, until none has more or the sink stops. Cancellation ends that. */
    @Suspends
    public <T extends @Nullable Object> @Nullable Stop drainInTurns(Queue<Iterator<? extends T>> turns, Sink<T> sink)
            throws Throwable {
        Driver<T> driver = new Driver<>(sink, consumer);
        Stop stop = null;
        try {
            while (stop == null && !turns.isEmpty()) {
                Iterator<? extends T> elements = turns.remove();
                Rest rest = elements instanceof Intermittent<? extends T> pulled
                        ? driver.pullBurst(pulled, Strand.current())
                        : driver.pushBurst(elements, Strand.current());
                if (rest != null) {
                    stop = driver.settle(rest);
                    turns.add(elements);
                }
            }
        } catch (Throwable thrown) {
            throw failure == null || failure == thrown ? thrown : Failures.merge(thrown, failure);
        }
        throwFailure();
        return stop;
    }

    void hold(Throwable thrown) {
        failure = Failures.merge(failure, thrown);
    }

    /** Throws the producers' failure, if there is one. */
    void throwFailure() {
        if (failure != null) {
            throw Strand.<RuntimeException>rethrow(failure);
        }
    }
}
