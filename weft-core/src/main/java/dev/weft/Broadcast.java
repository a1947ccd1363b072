package dev.weft;

import static dev.weft.internal.util.Arguments.atLeast;

import dev.weft.internal.stream.BroadcastState;
import dev.weft.runtime.Direct;
import dev.weft.runtime.Frameless;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A stream of events that every subscriber sees, in one order. It is hot: elements are sent whether or not anyone
 * listens, and one that nobody is subscribed for is kept only for the replay. Any thread may use it.
 *
 * <pre>{@code
 * Broadcast<String> news = Broadcast.create(0, 64, Overflow.WAIT);
 * Weft.scope(scope -> {
 *     scope.launch(() -> news.source().forEach(System.out::println));
 *     news.awaitSubscribers(1);
 *     news.send("hello");
 *     news.close();
 * });
 * }</pre>
 *
 * @param <T> the type of its elements
 */
@Direct
public final class Broadcast<T extends @Nullable Object> {
    private final BroadcastState<T> state;

    private Broadcast(BroadcastState<T> state) {
        this.state = state;
    }

    /**
     * Makes a broadcast with no subscribers.
     *
     * @param replay how many of the latest elements a new subscriber gets first
     * @param capacity how many elements may wait for each subscriber; at least 1, and at least {@code replay}
     * @param overflow what happens to one more. Only {@link Overflow#WAIT} lets a slow subscriber affect the others
     */
    public static <T extends @Nullable Object> Broadcast<T> create(int replay, int capacity, Overflow overflow) {
        atLeast(0, replay, "replay");
        atLeast(Math.max(1, replay), capacity, "capacity");
        return new Broadcast<>(new BroadcastState<>(replay, capacity, Objects.requireNonNull(overflow, "overflow")));
    }

    /**
     * A source that subscribes for the length of each run. It gives the replay, and then each element that is sent. It
     * ends when the broadcast is closed, with the failure if there is one. Stopping or cancelling it affects no other
     * subscriber.
     */
    public Source<T> source() {
        return new Source<>(state.elements());
    }

    /**
     * Sends an element to every subscriber. With {@link Overflow#WAIT} it first waits until all have room, and senders
     * take turns in the order that they came. Cancellation ends the wait, with the element sent to nobody.
     *
     * @throws ChannelClosedException if the broadcast is closed first
     */
    @Suspends
    @Frameless
    public void send(T element) {
        state.send(element);
    }

    /**
     * Sends an element to every subscriber, if that takes no waiting. Any code may call it. The result is {@link
     * SendResult#FULL} only with {@link Overflow#WAIT}, and then nobody has been sent the element.
     */
    public SendResult trySend(T element) {
        return state.trySend(element);
    }

    /** How many runs of {@link #source} are subscribed at this moment. */
    public int subscriberCount() {
        return state.subscriberCount();
    }

    /**
     * Waits until there are at least this many subscribers, who will then see the next element. Cancellation ends the
     * wait.
     *
     * @throws ChannelClosedException if the broadcast is closed first
     */
    @Suspends
    @Frameless
    public void awaitSubscribers(int count) {
        state.awaitSubscribers(atLeast(0, count, "count"));
    }

    /**
     * Ends sending. Each subscriber ends after the elements that it holds, and a later one after the replay.
     *
     * @return false if it was closed already, in which case nothing changes
     */
    public boolean close() {
        return state.close(null);
    }

    /**
     * Ends sending with a failure. Each subscriber throws it after the elements that it holds, and a later one after
     * the replay.
     *
     * @return false if it was closed already, in which case nothing changes
     */
    public boolean close(Throwable cause) {
        return state.close(Objects.requireNonNull(cause, "cause"));
    }
}
