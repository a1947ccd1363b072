package dev.weft.internal.stream.queue;

import dev.weft.Suspends;
import dev.weft.internal.job.Job;
import dev.weft.internal.stream.chain.Driver;
import dev.weft.internal.stream.chain.Sink;
import dev.weft.internal.stream.chain.Stop;
import dev.weft.runtime.Strand;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** The consumer's end of a queue. As an iterator it gives the elements that are there now, and may have more later. */
public interface Inbox<T extends @Nullable Object> extends Iterator<T> {
    /** Whether no more elements will be added. */
    boolean isClosed();

    /** Raised after an element is added, and after the close. */
    Signal filled();

    /** Waits for an element. Returns false if there will be no more. Cancellation ends the wait, and loses none. */
    @Suspends
    static boolean await(Inbox<?> inbox) {
        while (true) {
            // Read first, since an element may be added just before the close.
            boolean closed = inbox.isClosed();
            // A producer that is cancelled closes its queue, which must not look like the end of the elements.
            Job.checkpoint(Strand.current());
            if (inbox.hasNext()) {
                return true;
            }
            if (closed) {
                return false;
            }
            inbox.filled().await();
        }
    }

    /** Pushes each element as it comes, until the last or until the sink stops. Cancellation ends that. */
    @Suspends
    static <T extends @Nullable Object> @Nullable Stop drain(Inbox<T> inbox, Sink<T> sink) throws Throwable {
        Driver<T> driver = new Driver<>(sink, Job.of(Strand.current()));
        Stop stop = null;
        while (stop == null && await(inbox)) {
            stop = driver.drain(inbox);
        }
        return stop;
    }
}
