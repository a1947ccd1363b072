package dev.weft.internal.stream.queue;

import dev.weft.internal.job.Job;
import dev.weft.internal.stream.chain.Intermittent;
import dev.weft.internal.stream.chain.Producer;
import dev.weft.internal.stream.chain.Rest;
import dev.weft.internal.stream.chain.Sink;
import dev.weft.runtime.Root;
import dev.weft.runtime.Strand;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Stands for a task and its lane, where the producer is quick. The consumer runs this job on its own thread whenever
 * it has taken all the elements, until there is a burst of new ones. Such a producer waits for nothing else, and has
 * nothing to clean up, so a puller that is no longer wanted is simply dropped.
 */
public final class Puller<T extends @Nullable Object> extends Job implements Intermittent<T> {
    private static final int FIRST_LENGTH = 8;

    private final InlineFeed feed;
    private final Producer<T> producer;
    private @Nullable Object[] burst = new Object[FIRST_LENGTH];
    private int count;
    private int taken;
    private boolean begun;
    private boolean ended;

    Puller(InlineFeed feed, Producer<T> producer) {
        super(feed.consumer.context, STARTED);
        this.feed = feed;
        this.producer = producer;
    }

    private final class Filler extends Sink<T> {
        Filler() {
            super(feed.downstream);
        }

        Puller<T> owner() {
            return Puller.this;
        }

        @Override
        public @Nullable Rest push(T element, Strand strand) {
            add(element);
            return Rest.after(null, strand);
        }

        @Override
        public boolean maySuspend() {
            return true;
        }
    }

    /** The puller that a sink belongs to, if it is the end of such a chain. */
    public static <T extends @Nullable Object> @Nullable Puller<T> behind(Sink<T> sink) {
        return sink instanceof Puller<T>.Filler filler ? filler.owner() : null;
    }

    /** Takes an element from the producer, and suspends it if that completes a burst. */
    public void add(T element) {
        if (count == burst.length) {
            burst = Arrays.copyOf(burst, Lane.READ_AHEAD);
        }
        burst[count++] = element;
        unwinding = count == Lane.READ_AHEAD;
    }

    @Root
    @Override
    protected @Nullable Object start() throws Throwable {
        return Producer.run(producer, new Filler());
    }

    @Override
    protected void continueSuspended() {
        throw new AssertionError("A quick producer never waits");
    }

    /**
     * Throws the producer's failure once the elements before it have been taken. A producer that filters out all that it
     * reads comes back when its turn is over.
     */
    @Override
    public void pull() {
        if (!hasNext() && !ended) {
            taken = count = 0;
            refill();
            collect();
            ended = begun ? proceed() : begin();
            begun = true;
            if (failure != null) {
                feed.hold(failure);
            }
        }
        if (!hasNext() && failure != null) {
            feed.throwFailure();
        }
    }

    @Override
    public boolean hasNext() {
        return taken < count;
    }

    @Override
    @SuppressWarnings({"unchecked", "NullAway"})
    public T next() {
        T element = (T) burst[taken];
        burst[taken++] = null;
        return element;
    }

    @Override
    public boolean isOver() {
        return ended && !hasNext() && failure == null;
    }
}
