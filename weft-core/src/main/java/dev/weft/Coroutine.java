package dev.weft;

import dev.weft.internal.generator.CoroutineState;
import dev.weft.internal.generator.FiberThreads;
import dev.weft.internal.generator.Stepper;
import dev.weft.internal.generator.StepperStorage;
import dev.weft.internal.job.Failures;
import dev.weft.internal.util.Bodies;
import dev.weft.runtime.Direct;
import dev.weft.runtime.Frameless;
import dev.weft.runtime.Root;
import dev.weft.runtime.Strand;
import dev.weft.runtime.generator.Steppable;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A body that trades values with whoever resumes it. No scheduler is involved: it runs inside {@link #resume}, on the
 * caller's thread unless it is {@link #stackful}, and is for one thread at a time.
 *
 * <pre>{@code
 * Coroutine<Integer, Integer> total = Coroutine.of((self, first) -> {
 *     int sum = first;
 *     while (true) {
 *         sum += self.yield(sum);
 *     }
 * });
 * total.resume(1); // 1
 * total.resume(2); // 3
 * total.close();
 * }</pre>
 *
 * <p>What the body throws reaches the resumer: as it is if unchecked, and in a {@link
 * java.util.concurrent.CompletionException} if checked.
 *
 * @param <I> what it is resumed with
 * @param <O> what it yields and returns
 */
public final class Coroutine<I extends @Nullable Object, O extends @Nullable Object> extends Steppable
        implements AutoCloseable {
    /** The code of a coroutine. {@code first} is the argument of the first {@link #resume}. */
    @FunctionalInterface
    public interface Body<I extends @Nullable Object, O extends @Nullable Object> {
        @Suspends
        O run(Self<I, O> self, I first) throws Exception;
    }

    /** The code of a stackful coroutine. */
    @FunctionalInterface
    public interface StackfulBody<I extends @Nullable Object, O extends @Nullable Object> {
        O run(Fiber<I, O> fiber, I first) throws Exception;
    }

    /** Where a coroutine is in its life. One that is resuming another is {@code RUNNING}. */
    public enum State {
        NEW,
        RUNNING,
        SUSPENDED,
        DONE
    }

    /** How a body, and the methods that it calls, give up control. Both ways throw {@link Cancelled} on a close. */
    @Direct
    @SuppressWarnings("NullAway") // The null that they return is a placeholder; the caller gets the resumer's value.
    public static final class Self<I extends @Nullable Object, O extends @Nullable Object> {
        private Self() {}

        /** Makes the current {@code resume} return {@code value}, and returns the argument of the next. */
        @Suspends
        @Frameless
        public I yield(O value) {
            Stepper.yielding(Strand.current(), this).yieldValue(value);
            return null;
        }

        /**
         * Suspends this coroutine and resumes {@code next} in its place, so the current {@code resume} returns whatever
         * {@code next} yields or returns. A chain of transfers uses no stack.
         *
         * @return the value that this coroutine is next resumed with
         * @throws IllegalStateException if {@code next} is running or done
         */
        @Suspends
        @Frameless
        public <J extends @Nullable Object> I transferTo(Coroutine<J, O> next, J value) {
            Stepper.yielding(Strand.current(), this).transfer(Objects.requireNonNull(next, "next").inner, value);
            return null;
        }
    }

    static {
        StepperStorage.registerCoroutine(Coroutine.class, coroutine -> coroutine.inner);
    }

    final CoroutineState inner;

    private Coroutine(Stepper stepper) {
        super(stepper);
        this.inner = new CoroutineState(stepper);
    }

    /** Makes a coroutine. None of the body runs until it is resumed. */
    public static <I extends @Nullable Object, O extends @Nullable Object> Coroutine<I, O> of(Body<I, O> body) {
        return new Coroutine<>(new Driver<>(body));
    }

    /**
     * Makes a coroutine that can yield from under any frames, and needs no compiler. Its body runs on a thread of its
     * own, which is virtual from Java 21 on: see {@link Fiber}.
     */
    public static <I extends @Nullable Object, O extends @Nullable Object> Coroutine<I, O> stackful(
            @Blocking StackfulBody<I, O> body) {
        return new Coroutine<>(Fiber.coroutine(FiberThreads.DEFAULT_STACK, body));
    }

    /**
     * Makes a coroutine that can yield from under any frames, and needs no compiler. Its body runs on a platform thread
     * with a stack of about this size; the JVM rounds a small one up. See {@link Fiber}.
     */
    public static <I extends @Nullable Object, O extends @Nullable Object> Coroutine<I, O> stackful(
            long stackBytes, @Blocking StackfulBody<I, O> body) {
        if (stackBytes <= 0) {
            throw new IllegalArgumentException("stackBytes must be positive, but is " + stackBytes);
        }
        return new Coroutine<>(Fiber.coroutine(stackBytes, body));
    }

    /**
     * Runs the body until it yields or ends.
     *
     * @return the value that it yielded, or its result if the state is now {@code DONE}
     * @throws IllegalStateException if it is running or done
     */
    @SuppressWarnings({"unchecked", "NullAway"})
    public O resume(I value) {
        return (O) inner.resume(value);
    }

    /**
     * Runs the body until it yields or ends, with its suspension point throwing this exception. A coroutine that has
     * not started ends with that exception.
     *
     * @return the value that it yielded, or its result if the state is now {@code DONE}
     * @throws IllegalStateException if it is running or done
     */
    @SuppressWarnings({"unchecked", "NullAway"})
    public O resumeWithException(Throwable exception) {
        Objects.requireNonNull(exception, "exception");
        if (stepper.state == Stepper.NEW) {
            stepper.close();
            throw Failures.propagate(exception);
        }
        return (O) inner.drive(null, exception);
    }

    /**
     * Names the coroutine to resume with this one's result, within the same {@code resume}. It is not resumed if this
     * one fails or is closed.
     *
     * @return this coroutine
     * @throws IllegalStateException if this one is done, or already has a successor
     */
    public Coroutine<I, O> then(Coroutine<? super O, O> successor) {
        if (Objects.requireNonNull(successor, "successor") == this) {
            throw new IllegalArgumentException("A coroutine cannot be its own successor");
        }
        if (stepper.state == Stepper.DONE || inner.successor != null) {
            throw new IllegalStateException("Coroutine " + inner.id
                    + (inner.successor == null ? " is already DONE" : " already has a successor"));
        }
        inner.successor = successor.inner;
        return this;
    }

    /** Where this coroutine is in its life. */
    public State state() {
        return switch (stepper.state) {
            case Stepper.NEW -> State.NEW;
            case Stepper.RUNNING -> State.RUNNING;
            case Stepper.DONE -> State.DONE;
            default -> State.SUSPENDED;
        };
    }

    /** A number that no other coroutine in this JVM has. */
    public long id() {
        return inner.id;
    }

    /**
     * Makes a coroutine that goes on independently from where this one is, as {@link Generator#copy} does. It has a new
     * {@link #id}, and shares any successor.
     *
     * @throws IllegalStateException if this one is running or stackful, or is suspended in a for-each over an {@code
     *     Iterable} that is not a collection
     */
    public Coroutine<I, O> copy() {
        Coroutine<I, O> copy = new Coroutine<>(stepper.copy());
        copy.inner.successor = inner.successor;
        return copy;
    }

    /**
     * Ends the coroutine. If it is suspended, its suspension point throws {@link Cancelled}, and any other exception
     * that results is thrown from here. Closing again does nothing.
     *
     * @throws IllegalStateException if it is running
     */
    @Override
    public void close() {
        stepper.close();
    }

    @Override
    public String toString() {
        return "Coroutine " + inner.id + " (" + state() + ")";
    }

    private static final class Driver<I extends @Nullable Object, O extends @Nullable Object> extends Stepper {
        Driver(Body<I, O> body) {
            super(new Self<I, O>(), Bodies.requireWoven(body));
        }

        Driver(Stepper original) {
            super(original);
        }

        @Override
        public Stepper copy() {
            return new Driver<I, O>(this);
        }

        @Root
        @Override
        @SuppressWarnings({"unchecked", "NullAway"})
        protected @Nullable Object start() throws Exception {
            return ((Body<I, O>) takeBody()).run((Self<I, O>) port, (I) takeObject());
        }
    }
}
