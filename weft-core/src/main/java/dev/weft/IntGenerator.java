package dev.weft;

import dev.weft.internal.generator.GeneratorStepper;
import dev.weft.internal.generator.Pusher;
import dev.weft.internal.generator.Stepper;
import dev.weft.internal.generator.StepperIterator;
import dev.weft.internal.generator.StepperStorage;
import dev.weft.runtime.Direct;
import dev.weft.runtime.Frameless;
import dev.weft.runtime.Root;
import dev.weft.runtime.Strand;
import dev.weft.runtime.generator.Steppable;
import dev.weft.runtime.port.Port;
import java.util.Objects;
import java.util.PrimitiveIterator;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Generator} of {@code int} values, which boxes nothing. Its body runs on the consumer's thread, and only as
 * far as the element that was asked for. Close one that may be left unfinished, so that its {@code finally} blocks run.
 *
 * <pre>{@code
 * IntGenerator squares = IntGenerator.of(out -> {
 *     for (int i = 1; i <= 10; i++) {
 *         out.yield(i * i);
 *     }
 * });
 * int sum = squares.stream().sum();
 * }</pre>
 */
public final class IntGenerator extends Steppable implements Iterable<Integer>, AutoCloseable {
    /** The code of a generator. */
    @FunctionalInterface
    public interface Body {
        @Suspends
        void run(Out out) throws Exception;
    }

    /** The code of a stackful generator. */
    @FunctionalInterface
    public interface StackfulBody {
        void run(IntConsumer out) throws Exception;
    }

    /** Where a body, and the methods that it calls, send their elements. */
    @Direct
    public static final class Out extends Port {
        private Out() {}

        /** Hands over an element, and returns when the next is wanted. Throws {@link Cancelled} on a close. */
        @Suspends
        @Frameless
        public void yield(int element) {
            Stepper.yielding(Strand.current(), this).yieldBits(element);
        }

        /** Yields each element in turn. Closing this generator closes that one too. */
        @Suspends
        @Frameless
        public void yieldAll(IntGenerator elements) {
            if (elements.isUnshared() && GeneratorStepper.canDelegate(Strand.current(), this, elements.stepper)) {
                GeneratorStepper.yieldAll(elements.stepper);
            } else {
                yieldAll(this, elements);
            }
        }

        @Suspends
        private static void yieldAll(Out out, IntGenerator elements) {
            try {
                for (Stepper turn : elements.stepper.turns()) {
                    out.yield((int) turn.takeBits());
                }
            } finally {
                Generator.closeDelegate(elements);
            }
        }

        /** Yields each element in turn. If they come from a generator, closing this one closes that one too. */
        @Suspends
        public void yieldAll(Iterable<Integer> elements) {
            if (elements instanceof IntGenerator generator) {
                yieldAll(generator);
                return;
            }
            try {
                for (int element : elements) {
                    this.yield(element);
                }
            } finally {
                Generator.closeDelegate(elements);
            }
        }
    }

    static {
        StepperStorage.registerGenerator(IntGenerator.class, generator -> generator.stepper, true);
    }

    private IntGenerator(Stepper stepper) {
        super(stepper);
    }

    /** Makes a generator. None of the body runs until the first element is asked for. */
    public static IntGenerator of(Body body) {
        return new IntGenerator(new Driver(body));
    }

    /** Makes a generator whose body runs on a {@link Fiber}, and can yield from under any frames. */
    public static IntGenerator stackful(@Blocking StackfulBody body) {
        Objects.requireNonNull(body, "body");
        return new IntGenerator(Fiber.generator(exchange -> body.run(exchange::yieldBits)));
    }

    /** Whether there is another element. Unless one is held already, this runs the body to its next yield. */
    public boolean hasNext() {
        return stepper.advance();
    }

    /**
     * Returns the next element.
     *
     * @throws java.util.NoSuchElementException if the body has ended, or the generator is closed
     */
    public int nextInt() {
        stepper.release();
        return (int) stepper.takeBits();
    }

    /**
     * The remaining elements.
     *
     * @throws IllegalStateException if this method or {@link #stream} was called before
     */
    @Override
    public PrimitiveIterator.OfInt iterator() {
        return new Elements(stepper, false);
    }

    /**
     * Gives each remaining element to the action. If that throws, the generator stays open.
     *
     * @throws IllegalStateException if this method, {@link #iterator} or {@link #stream} was called before
     */
    @Override
    public void forEach(Consumer<? super Integer> action) {
        Objects.requireNonNull(action, "action");
        new Elements(stepper, isUnshared()).forEachRemaining((IntConsumer) action::accept);
    }

    /**
     * The remaining elements as a lazy stream. Closing it closes this generator.
     *
     * @throws IllegalStateException if this method or {@link #iterator} was called before
     */
    public IntStream stream() {
        var elements = new Elements(stepper, isUnshared());
        return StreamSupport.intStream(Spliterators.spliteratorUnknownSize(elements, Spliterator.ORDERED), false)
                .onClose(this::close);
    }

    /**
     * Makes a generator that goes on independently from where this one is. The body's variables are duplicated, and the
     * objects that they name are shared.
     *
     * @throws IllegalStateException if this one is running or stackful, or is suspended in a for-each or {@code
     *     yieldAll} over an {@code Iterable} that is not a collection
     */
    public IntGenerator copy() {
        return new IntGenerator(stepper.copy());
    }

    /**
     * Ends the generator. If the body is suspended, its yield throws {@link Cancelled}, and any other exception that
     * results is thrown from here. Closing again does nothing.
     */
    @Override
    public void close() {
        stepper.close();
    }

    private static final class Elements extends StepperIterator implements PrimitiveIterator.OfInt {
        Elements(Stepper stepper, boolean unshared) {
            super(stepper, unshared);
        }

        @Override
        public void forEachRemaining(IntConsumer action) {
            Objects.requireNonNull(action, "action");
            while (Pusher.advance(stepper, unshared ? action : null)) {
                action.accept(nextInt());
            }
        }

        @Override
        public int nextInt() {
            stepper.release();
            return (int) stepper.takeBits();
        }
    }

    private static final class Driver extends GeneratorStepper {
        Driver(Body body) {
            super(new Out(), body);
        }

        Driver(Driver original) {
            super(original);
        }

        @Override
        public Stepper copy() {
            return new Driver(this);
        }

        @Root
        @Override
        protected @Nullable Object start() throws Exception {
            if (!startLambda(this)) {
                ((Body) takeBody()).run((Out) port);
            }
            return null;
        }

        @Blocking
        @Override
        protected void call(Object body) throws Exception {
            ((Body) body).run((Out) port);
        }
    }
}
