package dev.weft;

import dev.weft.runtime.Direct;
import dev.weft.runtime.Frameless;
import dev.weft.runtime.Strand;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A queue between coroutines, threads, or both. Each element goes to one receiver, in the order sent, and those who wait
 * are served in the order that they came. Elements are never null.
 *
 * <p>An operation either takes effect and returns, or has none and throws. So cancellation neither loses an element nor
 * sends one by halves.
 *
 * @param <T> the type of its elements
 */
@Direct
@SuppressWarnings("unchecked")
public final class Channel<T> extends ChannelState {
    private Channel(int capacity, boolean conflates) {
        super(capacity, conflates);
    }

    /** A channel with no buffer: a sender waits for a receiver. */
    public static <T> Channel<T> rendezvous() {
        return new Channel<>(0, false);
    }

    /** A channel whose senders wait once it holds this many elements. Zero is {@link #rendezvous}. */
    public static <T> Channel<T> buffered(int capacity) {
        if (capacity < 0) {
            throw new IllegalArgumentException("capacity must not be negative: " + capacity);
        }
        return new Channel<>(capacity, false);
    }

    /** A channel whose senders never wait. */
    public static <T> Channel<T> unbounded() {
        return new Channel<>(UNBOUNDED, false);
    }

    /** A channel that holds only the latest element: a send never waits, and replaces one that nobody has received. */
    public static <T> Channel<T> conflated() {
        return new Channel<>(1, true);
    }

    /**
     * Waits until a receiver or the buffer takes the element. Cancellation ends the wait, with the element unsent.
     *
     * @throws ChannelClosedException if the channel is closed first
     */
    @Suspends
    @Frameless
    public void send(T element) {
        Objects.requireNonNull(element, "element");
        Job job = Job.checkpoint(Strand.current());
        Object outcome = sendOrEnqueue(job, element);
        if (outcome instanceof ChannelWait waiter) {
            job.park(waiter);
            return;
        }
        Closed.orThrow(outcome);
        job.<@Nullable Void>ready(null);
    }

    /**
     * Waits for an element. Cancellation ends the wait, with nothing received.
     *
     * @throws ChannelClosedException if the channel is closed and empty
     */
    @Suspends
    @Frameless
    @SuppressWarnings("NullAway")
    public T receive() {
        Job job = Job.checkpoint(Strand.current());
        Object outcome = receiveOrEnqueue(job, false);
        if (outcome instanceof ChannelWait waiter) {
            return (T) job.park(waiter);
        }
        return (T) job.ready(Closed.orThrow(outcome));
    }

    /**
     * Like {@link #receive}, but returns null if the channel is closed and empty.
     *
     * @throws ChannelClosedException in place of null, if it was closed with a cause
     */
    @Suspends
    @Frameless
    public @Nullable T receiveOrNull() {
        Job job = Job.checkpoint(Strand.current());
        Object outcome = receiveOrEnqueue(job, true);
        if (outcome instanceof ChannelWait waiter) {
            return (T) job.park(waiter);
        }
        return (T) job.<@Nullable Object>ready(Closed.orNull(outcome));
    }

    private Object sendOrEnqueue(Job job, Object element) {
        lock();
        try {
            Object outcome = put(element);
            return outcome != null ? outcome : enqueue(new ChannelWait.Send(job, this, element));
        } finally {
            unlockAndResume();
        }
    }

    private Object receiveOrEnqueue(Job job, boolean orNull) {
        lock();
        try {
            Object outcome = take();
            return outcome != null
                    ? outcome
                    : enqueue(orNull ? new ChannelWait.ReceiveOrNull(job, this) : new ChannelWait.Receive(job, this));
        } finally {
            unlockAndResume();
        }
    }

    /**
     * Receives elements and gives each to the action, until the channel is closed and empty. Cancellation, or a failure
     * of the action, ends that and leaves the channel open with the rest.
     *
     * @throws ChannelClosedException after the last element, if the channel was closed with a cause
     */
    @Suspends
    public <E extends Throwable> void forEach(SuspendingConsumer<? super T, E> action) throws E {
        Bodies.requireWoven(Objects.requireNonNull(action, "action"));
        for (T element = receiveOrNull(); element != null; element = receiveOrNull()) {
            action.accept(element);
        }
    }

    /** Sends the element if that takes no waiting. Any code may call it. */
    public SendResult trySend(T element) {
        Object outcome = attempt(Objects.requireNonNull(element, "element"));
        return outcome == null ? SendResult.FULL : outcome instanceof Closed ? SendResult.CLOSED : SendResult.SENT;
    }

    /** Receives an element if that takes no waiting. Any code may call it. */
    public ReceiveResult<T> tryReceive() {
        return new ReceiveResult<>(attempt(null));
    }

    /**
     * Ends sending. Buffered elements can still be received. Senders that are waiting throw {@link
     * ChannelClosedException}, with their elements unsent.
     *
     * @return false if the channel was closed already, in which case nothing changes
     */
    public boolean close() {
        return shut(new Closed(null));
    }

    /** Like {@link #close()}, but as a failure: every {@link ChannelClosedException} that follows has this cause. */
    public boolean close(Throwable cause) {
        return shut(new Closed(Objects.requireNonNull(cause, "cause")));
    }

    /** Whether the channel is closed. It may still hold elements. */
    public boolean isClosed() {
        return isShut();
    }

    /** A clause for {@link Select} that acts as {@link #receive}, and gives the element to the handler. */
    public <R extends @Nullable Object, E extends Throwable> Clause<R, E> onReceive(
            SuspendingFunction<? super T, ? extends R, E> handler) {
        return new Clause.Transfer<>(this, null, false, Clause.Shape.FUNCTION, handler);
    }

    /** Like {@link #onReceive}, with no result. */
    public <E extends Throwable> Clause<@Nullable Void, E> onReceiveDo(SuspendingConsumer<? super T, E> handler) {
        return new Clause.Transfer<>(this, null, false, Clause.Shape.CONSUMER, handler);
    }

    /** A clause for {@link Select} that acts as {@link #receiveOrNull}, and gives the result to the handler. */
    public <R extends @Nullable Object, E extends Throwable> Clause<R, E> onReceiveOrNull(
            SuspendingFunction<? super @Nullable T, ? extends R, E> handler) {
        return new Clause.Transfer<>(this, null, true, Clause.Shape.FUNCTION, handler);
    }

    /** Like {@link #onReceiveOrNull}, with no result. */
    public <E extends Throwable> Clause<@Nullable Void, E> onReceiveOrNullDo(
            SuspendingConsumer<? super @Nullable T, E> handler) {
        return new Clause.Transfer<>(this, null, true, Clause.Shape.CONSUMER, handler);
    }

    /** A clause for {@link Select} that acts as {@link #send}, and then runs the handler. */
    public <R extends @Nullable Object, E extends Throwable> Clause<R, E> onSend(
            T element, SuspendingSupplier<? extends R, E> handler) {
        Objects.requireNonNull(element, "element");
        return new Clause.Transfer<>(this, element, false, Clause.Shape.SUPPLIER, handler);
    }

    /** Like {@link #onSend}, with no result. */
    public <E extends Throwable> Clause<@Nullable Void, E> onSendDo(T element, SuspendingRunnable<E> handler) {
        Objects.requireNonNull(element, "element");
        return new Clause.Transfer<>(this, element, false, Clause.Shape.RUNNABLE, handler);
    }
}
