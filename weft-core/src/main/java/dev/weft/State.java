package dev.weft;

import dev.weft.internal.stream.StateCell;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A value that changes, and that can be watched. Setting it never waits, and a slow watcher skips to the newest value.
 * Any thread may use it.
 *
 * <pre>{@code
 * State<Integer> progress = State.of(0);
 * Weft.scope(scope -> {
 *     scope.launch(() -> progress.set(100));
 *     progress.source().filter(percent -> percent == 100).first();
 * });
 * }</pre>
 *
 * @param <T> the type of its value
 */
public final class State<T extends @Nullable Object> {
    private final StateCell<T> cell;

    private State(T initial) {
        cell = new StateCell<>(initial);
    }

    /** Makes a state with this value. */
    public static <T extends @Nullable Object> State<T> of(T initial) {
        return new State<>(initial);
    }

    /** The current value. */
    public T get() {
        return cell.get();
    }

    /** Replaces the value. */
    public void set(T value) {
        cell.update(old -> value);
    }

    /**
     * Replaces the value with the function's result for it, atomically, and returns that result. If another thread
     * changes the value meanwhile the function is called again, so it should have no side effects.
     */
    public T update(UnaryOperator<T> function) {
        return cell.update(Objects.requireNonNull(function, "function"));
    }

    /**
     * A source of the current value, and then of the newest whenever that no longer equals the last one given. It never
     * ends, so its consumer must stop or be cancelled.
     */
    public Source<T> source() {
        return new Source<>(cell.values());
    }

    /** Shows the current value. */
    @Override
    public String toString() {
        return "State[" + get() + "]";
    }
}
