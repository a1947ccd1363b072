package dev.weft.internal.stream;

import dev.weft.Suspends;
import dev.weft.internal.channel.ChannelState;
import dev.weft.internal.job.Job;
import dev.weft.runtime.Strand;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Counts the credits of a producer: how many more elements it may make before the consumer takes one. Returned credits
 * travel through a channel, which the producer can wait on. The initial ones are only counted, since there may be very
 * many.
 */
final class Demand {
    private final AtomicInteger unused;
    private final ChannelState returned = ChannelState.unbounded();

    Demand(int initial) {
        unused = new AtomicInteger(initial);
    }

    /** Takes a credit. Cancellation ends the wait, and takes none. */
    @Suspends
    void take() {
        Job.checkpoint(Strand.current());
        if (returned.tryReceive() == null && unused.getAndUpdate(left -> Math.max(0, left - 1)) == 0) {
            returned.receive();
        }
    }

    /** Runs a producer, which pays a credit after each element. Cancellation unwinds it. */
    @Suspends
    <T extends @Nullable Object> void pace(Producer<T> producer, Consumer<T> action) throws Throwable {
        // A body may time its yield out, and then yield again or end. Neither must get it further ahead.
        boolean[] unpaid = {false};
        producer.run(element -> {
            if (unpaid[0]) {
                take();
            }
            action.accept(element);
            unpaid[0] = true;
            take();
            unpaid[0] = false;
        });
        if (unpaid[0]) {
            take();
        }
    }

    void give() {
        returned.trySend(this);
    }
}
