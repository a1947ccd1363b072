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
        void run(FiberExchange handoff) throws Exception;
    }

    private static final ThreadLocal<Fiber<?, ?>> CURRENT = new ThreadLocal<>();

    private final FiberExchange handoff;

    private Fiber(FiberExchange handoff) {
        this.handoff = handoff;
    }

    /** Makes the stepper of a stackful coroutine. */
    @SuppressWarnings({"unchecked", "NullAway"})
    static <I extends @Nullable Object, O extends @Nullable Object> Stepper coroutine(
            long stackBytes, Coroutine.StackfulBody<I, O> body) {
        Objects.requireNonNull(body, "body");
        return FiberStepper.coroutine(stackBytes, (handoff, first) -> body.run(enter(handoff), (I) first));
    }

    /** Makes the stepper of a stackful generator. */
    static Stepper generator(GeneratorBody body) {
        return FiberStepper.generator((handoff, first) -> {
            enter(handoff);
            body.run(handoff);
            return null;
        });
    }

    /** Makes the fiber of the current thread. */
    private static <I extends @Nullable Object, O extends @Nullable Object> Fiber<I, O> enter(FiberExchange handoff) {
        Fiber<I, O> fiber = new Fiber<>(handoff);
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
        return (I) handoff.suspend(value, null);
    }

    /** Like {@link Coroutine.Self#transferTo}; {@code next} may be of either kind. A generator cannot transfer. */
    @SuppressWarnings({"unchecked", "NullAway"})
    public <J extends @Nullable Object> I transferTo(Coroutine<J, O> next, J value) {
        return (I) handoff.suspend(value, Objects.requireNonNull(next, "next").inner);
    }
}
