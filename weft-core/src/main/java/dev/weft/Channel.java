package dev.weft;

import dev.weft.internal.channel.ChannelState;
import dev.weft.internal.channel.SelectClause;
import dev.weft.internal.util.Bodies;
import dev.weft.runtime.Direct;
import dev.weft.runtime.Frameless;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A queue between coroutines, threads, or both. Each element goes to one receiver, in the order sent, and those who
 * wait are served in the order that they came. Elements are never null.
 *
 * <pre>{@code
 * Channel<String> words = Channel.buffered(16);
 * Weft.scope(scope -> {
 *     scope.launch(() -> {
 *         words.send("hello");
 *         words.close();
 *     });
 *     words.forEach(word -> System.out.println(word));
 * });
 * }</pre>
 *
 * <p>An operation either takes effect and returns, or has none and throws. So cancellation neither loses an element nor
 * sends one by halves.
 *
 * @param <T> the type of its elements
 */
@Direct
@SuppressWarnings("unchecked")
public final class Channel<T> {
    private final ChannelState state;

    private Channel(ChannelState state) {
        this.state = state;
    }

    /** A channel with no buffer: a sender waits for a receiver. */
    public static <T> Channel<T> rendezvous() {
        return new Channel<>(ChannelState.buffered(0));
    }

    /** A channel whose senders wait once it holds this many elements. Zero is {@link #rendezvous}. */
    public static <T> Channel<T> buffered(int capacity) {
        if (capacity < 0) {
            throw new IllegalArgumentException("capacity must not be negative: " + capacity);
        }
        return new Channel<>(ChannelState.buffered(capacity));
    }

    /** A channel whose senders never wait. */
    public static <T> Channel<T> unbounded() {
        return new Channel<>(ChannelState.unbounded());
    }

    /** A channel that holds only the latest element: a send never waits, and replaces one that nobody has received. */
    public static <T> Channel<T> conflated() {
        return new Channel<>(ChannelState.conflated());
    }

    /**
     * Waits until a receiver or the buffer takes the element. Cancellation ends the wait, with the element unsent.
     *
     * @throws ChannelClosedException if the channel is closed first
     */
    @Suspends
    @Frameless
    public void send(T element) {
        state.send(Objects.requireNonNull(element, "element"));
    }

    /**
     * Waits for an element. Cancellation ends the wait, with nothing received.
     *
     * @throws ChannelClosedException if the channel is closed and empty
     */
    @Suspends
    @Frameless
    public T receive() {
        return (T) state.receive();
    }

    /**
     * Waits for an element, or returns null if the channel is closed and empty. Cancellation ends the wait, with
     * nothing received.
     *
     * @throws ChannelClosedException in place of null, if it was closed with a cause
     */
    @Suspends
    @Frameless
    public @Nullable T receiveOrNull() {
        return (T) state.receiveOrNull();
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
        return state.trySend(Objects.requireNonNull(element, "element"));
    }

    /** Receives an element if that takes no waiting. Any code may call it. */
    public ReceiveResult<T> tryReceive() {
        return new ReceiveResult<>(state.tryReceive());
    }

    /**
     * Ends sending. Buffered elements can still be received. Senders that are waiting throw {@link
     * ChannelClosedException}, with their elements unsent.
     *
     * @return false if the channel was closed already, in which case nothing changes
     */
    public boolean close() {
        return state.close(null);
    }

    /**
     * Ends sending with a failure. Buffered elements can still be received. Every {@link ChannelClosedException} that
     * follows has this cause, including those of senders that are waiting, whose elements stay unsent.
     *
     * @return false if the channel was closed already, in which case nothing changes
     */
    public boolean close(Throwable cause) {
        return state.close(Objects.requireNonNull(cause, "cause"));
    }

    /** Whether the channel is closed. It may still hold elements. */
    public boolean isClosed() {
        return state.isClosed();
    }

    /** A clause for {@link Select} that acts as {@link #receive}, and gives the element to the handler. */
    public <R extends @Nullable Object, E extends Throwable> Clause<R, E> onReceive(
            SuspendingFunction<? super T, ? extends R, E> handler) {
        return new SelectClause.Transfer<>(state, null, false, SelectClause.Shape.FUNCTION, handler);
    }

    /** A clause for {@link Select} that acts as {@link #receive}, and gives the element to a handler with no result. */
    public <E extends Throwable> Clause<@Nullable Void, E> onReceiveDo(SuspendingConsumer<? super T, E> handler) {
        return new SelectClause.Transfer<>(state, null, false, SelectClause.Shape.CONSUMER, handler);
    }

    /** A clause for {@link Select} that acts as {@link #receiveOrNull}, and gives the result to the handler. */
    public <R extends @Nullable Object, E extends Throwable> Clause<R, E> onReceiveOrNull(
            SuspendingFunction<? super @Nullable T, ? extends R, E> handler) {
        return new SelectClause.Transfer<>(state, null, true, SelectClause.Shape.FUNCTION, handler);
    }

    /**
     * A clause for {@link Select} that acts as {@link #receiveOrNull}, and gives the element or null to a handler with
     * no result.
     */
    public <E extends Throwable> Clause<@Nullable Void, E> onReceiveOrNullDo(
            SuspendingConsumer<? super @Nullable T, E> handler) {
        return new SelectClause.Transfer<>(state, null, true, SelectClause.Shape.CONSUMER, handler);
    }

    /** A clause for {@link Select} that acts as {@link #send}, and then runs the handler. */
    public <R extends @Nullable Object, E extends Throwable> Clause<R, E> onSend(
            T element, SuspendingSupplier<? extends R, E> handler) {
        Objects.requireNonNull(element, "element");
        return new SelectClause.Transfer<>(state, element, false, SelectClause.Shape.SUPPLIER, handler);
    }

    /** A clause for {@link Select} that acts as {@link #send}, and then runs a handler with no result. */
    public <E extends Throwable> Clause<@Nullable Void, E> onSendDo(T element, SuspendingRunnable<E> handler) {
        Objects.requireNonNull(element, "element");
        return new SelectClause.Transfer<>(state, element, false, SelectClause.Shape.RUNNABLE, handler);
    }

    /** Describes the kind of channel, as dumps do. */
    @Override
    public String toString() {
        return state.toString();
    }
}
