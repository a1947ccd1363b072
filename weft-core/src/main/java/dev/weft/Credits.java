package dev.weft;

import dev.weft.runtime.Strand;
import java.util.concurrent.atomic.AtomicInteger;

/** Counts how much further a producer may go. The first credits are a number, since there may be very many. */
final class Credits {
    private final AtomicInteger unused;
    private final Channel<Credits> returned = Channel.unbounded();

    Credits(int initial) {
        unused = new AtomicInteger(initial);
    }

    /** Takes a credit. Cancellation ends the wait, and takes none. */
    @Suspends
    void take() {
        Job.checkpoint(Strand.current());
        if (!returned.tryReceive().hasElement() && unused.getAndUpdate(left -> Math.max(0, left - 1)) == 0) {
            returned.receive();
        }
    }

    void give() {
        returned.trySend(this);
    }
}
