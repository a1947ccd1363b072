package dev.weft.internal.stream;

import dev.weft.SuspendingFunction;
import dev.weft.Suspends;
import dev.weft.internal.job.Failures;
import dev.weft.internal.stream.chain.Producer;
import dev.weft.internal.stream.chain.Stop;
import dev.weft.internal.stream.queue.Feed;
import dev.weft.internal.stream.queue.Inbox;
import dev.weft.internal.stream.queue.Lane;
import dev.weft.runtime.Direct;
import dev.weft.runtime.Strand;
import java.util.NoSuchElementException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** The inside of a {@code Source.Cursor}. The source runs in a task, from the first request on, and only on request. */
@Direct
public final class CursorState<T extends @Nullable Object> {
    private final Feed feed;
    private final Producer<T> producer;
    private final Lane<T> lane = new Lane<>(0);

    /** Held during each call, and for good once the body has returned. */
    private final AtomicBoolean busy = new AtomicBoolean();

    private boolean started;
    private @Nullable Throwable failure;

    private CursorState(Feed feed, Producer<T> producer) {
        this.feed = feed;
        this.producer = producer;
    }

    /** Runs a body with a cursor, and then cancels the source and waits for it. Cancellation unwinds both. */
    @Suspends
    @SuppressWarnings("NullAway")
    public static <T extends @Nullable Object, R extends @Nullable Object> R run(
            Producer<T> producer, SuspendingFunction<CursorState<T>, R, ?> body) {
        AtomicReference<R> result = new AtomicReference<>();
        try {
            Feed.run(feed -> {
                CursorState<T> cursor = new CursorState<>(feed, producer);
                try {
                    result.set(body.apply(cursor));
                } finally {
                    cursor.busy.set(true);
                }
                return new Stop();
            });
        } catch (Throwable thrown) {
            throw Strand.<RuntimeException>rethrow(thrown);
        }
        return result.get();
    }

    /** Waits for an element or the end. Cancellation ends the wait, and loses no element. */
    @Suspends
    public boolean hasNext() {
        enter();
        try {
            return await();
        } finally {
            busy.set(false);
        }
    }

    /** Waits for an element, and takes it. Cancellation ends the wait, and loses no element. */
    @Suspends
    public T next() {
        enter();
        try {
            if (!await()) {
                throw new NoSuchElementException("The source has ended");
            }
            return lane.next();
        } finally {
            busy.set(false);
        }
    }

    private void enter() {
        if (!busy.compareAndSet(false, true)) {
            throw new IllegalStateException("This cursor's body has returned, or another task is using the cursor");
        }
    }

    @Suspends
    private boolean await() {
        if (!started) {
            started = true;
            feed.launch(null, () -> Terminals.run(producer, lane), lane::close);
        }
        if (Inbox.await(lane)) {
            return true;
        }
        if (failure == null) {
            failure = feed.takeFailure();
        }
        if (failure != null) {
            throw Failures.propagate(failure);
        }
        return false;
    }
}
