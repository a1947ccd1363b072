package dev.weft.durable;

import static java.util.Objects.requireNonNull;

import dev.weft.durable.engine.Request;
import dev.weft.durable.store.Columns;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One thing that can end a {@link Run#select}, with a handler that makes the result from it. Make choices in the call's
 * arguments: they hold lambdas, so a variable that holds one cannot be stored.
 *
 * @param <R> the type of the select's result
 */
// The engine gives a handler what its choice asked for, and R gives the type of what a select returns.
@SuppressWarnings({"unchecked", "NullAway", "UnusedTypeParameter"})
public final class Choice<R extends @Nullable Object> {
    final Request.Option option;

    private Choice(Request.Option option) {
        this.option = option;
    }

    /** A signal of this name and type. It is taken only if it is chosen. */
    public static <T, R extends @Nullable Object> Choice<R> signal(
            String name, Class<T> type, Function<? super T, ? extends R> handler) {
        requireNonNull(handler, "handler");
        return new Choice<>(new Request.SignalArrives(
                Columns.name(name, "name"), requireNonNull(type, "type"), payload -> handler.apply((T) payload)));
    }

    /** The end of a child. If it has no result, the select throws as {@link Run#join} does, and the handler is not called. */
    public static <T extends @Nullable Object, R extends @Nullable Object> Choice<R> child(
            Child<T> child, Function<? super T, ? extends R> handler) {
        requireNonNull(handler, "handler");
        return new Choice<>(
                new Request.ChildEnds(requireNonNull(child, "child").id(), result -> handler.apply((T) result)));
    }

    /** This much time going by, on the database's clock, with no other choice. A restart does not move the end. */
    public static <R extends @Nullable Object> Choice<R> timeout(Duration duration, Supplier<? extends R> handler) {
        requireNonNull(handler, "handler");
        return new Choice<>(new Request.Timeout(Columns.millis(duration, "duration"), none -> handler.get()));
    }
}
