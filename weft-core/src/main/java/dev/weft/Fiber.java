package dev.weft;

import dev.weft.internal.generator.FiberExchange;
import dev.weft.internal.generator.FiberStepper;
import dev.weft.internal.generator.Stepper;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How a stackful body gives up control. These are plain methods, so they work under any frames, including those of
 * libraries that were never woven.
 *
 * <pre>{@code
 * try (Coroutine<String, Integer> lengths = Coroutine.stackful((fiber, first) -> {
 *     List.of(first, "weft").forEach(word -> fiber.yield(word.length()));
 *     return 0;
 * })) {
 *     lengths.resume("warp"); // 4, yielded from under List.forEach
 * }
 * }</pre>
 *
 * <p>The body has a thread of its own, and only it or its resumer runs at a time. It sees the resumer's {@link
 * CoroutineLocal}s and interrupt status, and may not wait where the resumer may not. It does not share the resumer's
 * thread-locals or locks. If its generator or coroutine becomes unreachable, the pending yield throws {@link Cancelled},
 * so that the thread ends.
 *
 * @param <I> what it is resumed with
 * @param <O> what it yields
 */
public final class Fiber<I extends @Nullable Object, O extends @Nullable Object> {
    /** The code of a stackful generator of any element type. */
    interface GeneratorBody {
        void run(FiberExchange exchange) throws Exception;
    }

    private static final ThreadLocal<Fiber<?, ?>> CURRENT = new ThreadLocal<>();

    private final FiberExchange exchange;

    private Fiber(FiberExchange exchange) {
        this.exchange = exchange;
    }

    /** Makes the stepper of a stackful coroutine. */
    @SuppressWarnings({"unchecked", "NullAway"})
    static <I extends @Nullable Object, O extends @Nullable Object> Stepper coroutine(
            long stackBytes, Coroutine.StackfulBody<I, O> body) {
        Objects.requireNonNull(body, "body");
        return FiberStepper.coroutine(stackBytes, (exchange, first) -> body.run(enter(exchange), (I) first));
    }

    /** Makes the stepper of a stackful generator. */
    static Stepper generator(GeneratorBody body) {
        return FiberStepper.generator((exchange, first) -> {
            enter(exchange);
            body.run(exchange);
            return null;
        });
    }

    /** Makes the fiber of the current thread. */
    private static <I extends @Nullable Object, O extends @Nullable Object> Fiber<I, O> enter(FiberExchange exchange) {
        Fiber<I, O> fiber = new Fiber<>(exchange);
        CURRENT.set(fiber);
        return fiber;
    }

    /**
     * The fiber whose body is running on this thread. The caller vouches for the type arguments. A generator's fiber is
     * resumed with null.
     *
     * @throws IllegalStateException if there is none
     */
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    public static <I extends @Nullable Object, O extends @Nullable Object> Fiber<I, O> current() {
        Fiber<?, ?> fiber = CURRENT.get();
        if (fiber == null) {
            throw new IllegalStateException(
                    "The thread \"" + Thread.currentThread().getName()
                            + "\" is not running the body of a stackful generator or coroutine");
        }
        return (Fiber<I, O>) fiber;
    }

    /**
     * Makes the current {@code resume} return {@code value}, and returns the argument of the next. Throws {@link
     * Cancelled} on a close.
     *
     * @throws IllegalStateException if the caller is not this fiber's body, or that is being closed
     */
    @SuppressWarnings({"unchecked", "NullAway"})
    public I yield(O value) {
        return (I) exchange.suspend(value, null);
    }

    /**
     * Suspends this coroutine and resumes {@code next}, which may be stackful or not, in its place. The current {@code
     * resume} then returns whatever {@code next} yields or returns. Throws {@link Cancelled} on a close.
     *
     * @return the value that this coroutine is next resumed with
     * @throws IllegalStateException if {@code next} is running or done, or this is a generator's fiber
     */
    @SuppressWarnings({"unchecked", "NullAway"})
    public <J extends @Nullable Object> I transferTo(Coroutine<J, O> next, J value) {
        return (I) exchange.suspend(value, Objects.requireNonNull(next, "next").inner);
    }
}
