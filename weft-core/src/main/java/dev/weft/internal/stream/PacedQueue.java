package dev.weft.internal.stream;

import dev.weft.Cancelled;
import dev.weft.SuspendingConsumer;
import dev.weft.SuspendingRunnable;
import dev.weft.Suspends;
import dev.weft.internal.channel.ChannelState;
import dev.weft.internal.job.Failures;
import dev.weft.internal.task.Regions;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Carries elements from a producing task to the consumer's, which pulls them with {@link #advance}.
 *
 * <p>The queue has no bound of its own. A producer takes a credit for each element, and the consumer gives it back when it
 * comes for the next; so with no credits to start with, the producer runs only while the consumer is waiting for it.
 */
final class PacedQueue<T extends @Nullable Object> {
    private static final Object NULL = new Object();

    private final ChannelState queue = ChannelState.unbounded();
    private final Demand credits;

    /** Written by the producing task, and read once it has ended. */
    private @Nullable Throwable failure;

    // The consumer's.
    private @Nullable Object current;
    private boolean owesCredit;

    PacedQueue(int credits) {
        this.credits = new Demand(credits);
    }

    /**
     * Runs both sides. The producer's failure is held back until the consumer has taken what came before it; if the
     * consumer stops first, it is suppressed on the reason.
     */
    @Suspends
    void run(SuspendingRunnable<?> producer, SuspendingRunnable<?> consumer) throws Throwable {
        try {
            Regions.scope(scope -> {
                scope.launch(() -> produce(producer));
                consumer.run();
            });
        } catch (Throwable thrown) {
            throw failure == null ? thrown : Failures.merge(thrown, Failures.wrap(failure));
        }
        if (failure != null) {
            throw failure;
        }
    }

    @Suspends
    private void produce(SuspendingRunnable<?> producer) {
        try {
            producer.run();
        } catch (Cancelled cancelled) {
            throw cancelled;
        } catch (Throwable thrown) {
            failure = thrown;
        } finally {
            queue.close(null);
        }
    }

    /** Runs a producer. It adds each element, and waits until another is wanted. */
    @Suspends
    void fill(Producer<T> producer) throws Throwable {
        credits.pace(producer, this::add);
    }

    /** Runs a producer. It adds the function's result for each element, and waits until another is wanted. */
    @Suspends
    <S extends @Nullable Object> void fill(Producer<S> producer, Function<S, T> function) throws Throwable {
        credits.pace(producer, element -> add(function.apply(element)));
    }

    /** Waits until an element is wanted, and adds it. If cancelled, it adds nothing. */
    @Suspends
    void putWhenWanted(T element) {
        credits.take();
        add(element);
    }

    private void add(T element) {
        queue.trySend(element == null ? NULL : element);
    }

    /** Waits for the next element. Returns false at the end. Cancellation loses none. */
    @Suspends
    boolean advance() {
        current = null;
        if (owesCredit) {
            owesCredit = false;
            credits.give();
        }
        current = queue.receiveOrNull();
        owesCredit = current != null;
        return current != null;
    }

    /** Returns false at the end, or when the time is up. */
    @Suspends
    boolean advanceWithin(Duration limit) {
        return Boolean.TRUE.equals(Regions.timeout(limit, this::advance, true));
    }

    @SuppressWarnings({"unchecked", "NullAway"})
    T current() {
        return current == NULL ? null : (T) current;
    }

    /** Hands every element to the sink. */
    @Suspends
    void drainTo(SuspendingConsumer<? super T, ?> sink) throws Throwable {
        while (advance()) {
            sink.accept(current());
        }
    }
}
