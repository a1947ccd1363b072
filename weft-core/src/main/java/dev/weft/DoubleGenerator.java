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
import java.util.function.DoubleConsumer;
import java.util.stream.DoubleStream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Generator} of {@code double} values, which boxes nothing. Its body runs on the consumer's thread, and only
 * as far as the element that was asked for. Close one that may be left unfinished, so that its {@code finally} blocks
 * run.
 *
 * <pre>{@code
 * DoubleGenerator squares = DoubleGenerator.of(out -> {
 *     for (double i = 1; i <= 10; i++) {
 *         out.yield(i * i);
 *     }
 * });
 * double sum = squares.stream().sum();
 * }</pre>
 */
public final class DoubleGenerator extends Steppable implements Iterable<Double>, AutoCloseable {
    /** The code of a generator. */
    @FunctionalInterface
    public interface Body {
        @Suspends
        void run(Out out) throws Exception;
    }

    /** The code of a stackful generator. */
    @FunctionalInterface
    public interface StackfulBody {
        void run(DoubleConsumer out) throws Exception;
    }

    /** Where a body, and the methods that it calls, send their elements. */
    @Direct
    public static final class Out extends Port {
        private Out() {}

        /** Hands over an element, and returns when the next is wanted. Throws {@link Cancelled} on a close. */
        @Suspends
        @Frameless
        public void yield(double element) {
            Stepper.yielding(Strand.current(), this).yieldBits(Double.doubleToRawLongBits(element));
        }

        /** Yields each element in turn. Closing this generator closes that one too. */
        @Suspends
        @Frameless
        public void yieldAll(DoubleGenerator elements) {
            if (elements.isUnshared() && GeneratorStepper.canDelegate(Strand.current(), this, elements.stepper)) {
                GeneratorStepper.yieldAll(elements.stepper);
            } else {
                yieldAll(this, elements);
            }
        }

        @Suspends
        private static void yieldAll(Out out, DoubleGenerator elements) {
            try {
                for (Stepper turn : elements.stepper.turns()) {
                    out.yield(Double.longBitsToDouble(turn.takeBits()));
                }
            } finally {
                Generator.closeDelegate(elements);
            }
        }

        /** Yields each element in turn. If they come from a generator, closing this one closes that one too. */
        @Suspends
        public void yieldAll(Iterable<Double> elements) {
            if (elements instanceof DoubleGenerator generator) {
                yieldAll(generator);
                return;
            }
            try {
                for (double element : elements) {
                    this.yield(element);
                }
            } finally {
                Generator.closeDelegate(elements);
            }
        }
    }

    static {
        StepperStorage.registerGenerator(DoubleGenerator.class, generator -> generator.stepper, true);
    }

    private DoubleGenerator(Stepper stepper) {
        super(stepper);
    }

    /** Makes a generator. None of the body runs until the first element is asked for. */
    public static DoubleGenerator of(Body body) {
        return new DoubleGenerator(new Driver(body));
    }

    /** Makes a generator whose body runs on a {@link Fiber}, and can yield from under any frames. */
    public static DoubleGenerator stackful(@Blocking StackfulBody body) {
        Objects.requireNonNull(body, "body");
        return new DoubleGenerator(Fiber.generator(
                exchange -> body.run(element -> exchange.yieldBits(Double.doubleToRawLongBits(element)))));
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
    public double nextDouble() {
        stepper.release();
        return Double.longBitsToDouble(stepper.takeBits());
    }

    /**
     * The remaining elements.
     *
     * @throws IllegalStateException if this method or {@link #stream} was called before
     */
    @Override
    public PrimitiveIterator.OfDouble iterator() {
        return new Elements(stepper, false);
    }

    /**
     * Gives each remaining element to the action. If that throws, the generator stays open.
     *
     * @throws IllegalStateException if this method, {@link #iterator} or {@link #stream} was called before
     */
    @Override
    public void forEach(Consumer<? super Double> action) {
        Objects.requireNonNull(action, "action");
        new Elements(stepper, isUnshared()).forEachRemaining((DoubleConsumer) action::accept);
    }

    /**
     * The remaining elements as a lazy stream. Closing it closes this generator.
     *
     * @throws IllegalStateException if this method or {@link #iterator} was called before
     */
    public DoubleStream stream() {
        var elements = new Elements(stepper, isUnshared());
        return StreamSupport.doubleStream(Spliterators.spliteratorUnknownSize(elements, Spliterator.ORDERED), false)
                .onClose(this::close);
    }

    /**
     * Makes a generator that goes on independently from where this one is. The body's variables are duplicated, and the
     * objects that they name are shared.
     *
     * @throws IllegalStateException if this one is running or stackful, or is suspended in a for-each or {@code
     *     yieldAll} over an {@code Iterable} that is not a collection
     */
    public DoubleGenerator copy() {
        return new DoubleGenerator(stepper.copy());
    }

    /**
     * Ends the generator. If the body is suspended, its yield throws {@link Cancelled}, and any other exception that
     * results is thrown from here. Closing again does nothing.
     */
    @Override
    public void close() {
        stepper.close();
    }

    private static final class Elements extends StepperIterator implements PrimitiveIterator.OfDouble {
        Elements(Stepper stepper, boolean unshared) {
            super(stepper, unshared);
        }

        @Override
        public void forEachRemaining(DoubleConsumer action) {
            Objects.requireNonNull(action, "action");
            while (Pusher.advance(stepper, unshared ? action : null)) {
                action.accept(nextDouble());
            }
        }

        @Override
        public double nextDouble() {
            stepper.release();
            return Double.longBitsToDouble(stepper.takeBits());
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
