package dev.weft.internal.stream;

import dev.weft.internal.job.Job;
import dev.weft.internal.stream.chain.Producer;
import dev.weft.internal.stream.chain.Sinks;
import dev.weft.internal.stream.chain.Stop;
import dev.weft.internal.stream.queue.Signal;
import dev.weft.runtime.Strand;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The inside of a {@code State}. It keeps nothing for a subscriber but a signal, so a slow one sees only the newest
 * value.
 */
public final class StateCell<T extends @Nullable Object> {
    private final AtomicReference<T> value;
    private final Subscribers<Signal> subscribers = new Subscribers<>();

    public StateCell(T initial) {
        value = new AtomicReference<>(initial);
    }

    @SuppressWarnings("NullAway")
    public T get() {
        return value.get();
    }

    public T update(UnaryOperator<T> function) {
        T updated = value.updateAndGet(function);
        subscribers.all().forEach(Signal::raise);
        return updated;
    }

    /** A producer of the current value, and then of the newest after each change. */
    public Producer<T> values() {
        return Sequential.distinctUntilChanged(Producer.<T>suspending(sink -> {
            Signal changed = new Signal("a change of a State");
            subscribers.add(changed);
            try {
                while (true) {
                    Job.checkpoint(Strand.current());
                    Stop stop = Sinks.deliver(sink, get());
                    if (stop != null) {
                        return stop;
                    }
                    changed.await();
                }
            } finally {
                subscribers.remove(changed);
            }
        }));
    }
}
