package dev.weft.internal.stream;

import dev.weft.Overflow;
import dev.weft.SuspendingFunction;
import dev.weft.internal.env.Reach;
import dev.weft.internal.job.Job;
import dev.weft.internal.stream.chain.Producer;
import dev.weft.internal.stream.queue.Mailbox;
import dev.weft.internal.stream.queue.Signal;
import dev.weft.runtime.Strand;
import org.jspecify.annotations.Nullable;

/** Makes a source from an API that calls a listener. */
public final class Callbacks {
    private Callbacks() {}

    /** For each run, {@code register} connects a new mailbox to the API, and returns what disconnects it. */
    public static <T extends @Nullable Object> Producer<T> producerOf(
            int capacity, Overflow overflow, SuspendingFunction<Mailbox<T>, AutoCloseable, ?> register) {
        return Producer.<T>suspending(sink -> {
            Job.checkpoint(Strand.current());
            Signal filled = new Signal("a callback", environment -> Reach.OUTSIDE);
            Mailbox<T> mailbox = new Mailbox<>(capacity, overflow, filled, null);
            try (AutoCloseable unusedRegistration = register.apply(mailbox)) {
                return mailbox.drainTo(sink);
            } finally {
                mailbox.end(null);
            }
        });
    }
}
