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
import java.util.Iterator;
import java.util.Objects;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * A sequence that a body yields one element at a time, from any depth of {@link Suspends} calls.
 *
 * <pre>{@code
 * try (Generator<String> words = Generator.of(out -> {
 *     out.yield("warp");
 *     out.yield("weft");
 * })) {
 *     for (String word : words) {
 *         System.out.println(word);
 *     }
 * }
 * }</pre>
 *
 * <p>The body runs on the consumer's thread, and only as far as the element that was asked for. What it throws reaches
 * the consumer: as it is if unchecked, and in a {@link java.util.concurrent.CompletionException} if checked. A
 * generator is consumed once and, like an iterator, by one thread at a time. Close one that may be left unfinished, so
 * that its {@code finally} blocks run. A for-each does that by itself if it takes the generator straight from a call, as
 * in {@code for (String line : lines(path))}; any later use of that generator throws {@link IllegalStateException}.
 *
 * @param <T> the type of the elements, which may be null
 */
public final class Generator<T extends @Nullable Object> extends Steppable implements Iterable<T>, AutoCloseable {
    /** The code of a generator. */
    @FunctionalInterface
    public interface Body<T extends @Nullable Object> {
        @Suspends
        void run(Out<T> out) throws Exception;
    }

    /** The code of a stackful generator. {@code out} yields, and throws {@link Cancelled} on a close. */
    @FunctionalInterface
    public interface StackfulBody<T extends @Nullable Object> {
        void run(Consumer<T> out) throws Exception;
    }

    /** Where a body, and the methods that it calls, send their elements. */
    @Direct
    public static final class Out<T extends @Nullable Object> extends Port {
        private Out() {}

        /** Hands over an element, and returns when the next is wanted. Throws {@link Cancelled} on a close. */
        @Suspends
        @Frameless
        public void yield(T element) {
            Stepper.yielding(Strand.current(), this).yieldValue(element);
        }

        /** Yields each element in turn. A close throws {@link Cancelled}, and closes them too if they are a generator. */
        @Suspends
        @Frameless
        public void yieldAll(Iterable<? extends T> elements) {
            if (elements instanceof Generator<?> inner
                    && inner.isUnshared()
                    && GeneratorStepper.canDelegate(Strand.current(), this, inner.stepper)) {
                GeneratorStepper.yieldAll(inner.stepper);
            } else {
                yieldAll(this, elements);
            }
        }

        @Suspends
        private static <T extends @Nullable Object> void yieldAll(Out<T> out, Iterable<? extends T> elements) {
            try {
                for (T element : elements) {
                    out.yield(element);
                }
            } finally {
                closeDelegate(elements);
            }
        }
    }

    /** A generator of any element type, as a resource. */
    interface Owned extends AutoCloseable {
        @Override
        void close();
    }

    /**
     * Ends a {@code yieldAll}. A try-with-resources would only suppress what the delegate throws while it is closed, so that
     * a {@code catch} around the {@code yieldAll} could not see it.
     */
    static void closeDelegate(Iterable<?> elements) {
        Owned delegate = owned(elements);
        if (delegate != null) {
            delegate.close();
        }
    }

    /** Returns null if the elements are not a generator. */
    static @Nullable Owned owned(Iterable<?> elements) {
        if (elements instanceof Generator<?> generator) {
            return generator::close;
        }
        if (elements instanceof IntGenerator ints) {
            return ints::close;
        }
        if (elements instanceof LongGenerator longs) {
            return longs::close;
        }
        return elements instanceof DoubleGenerator doubles ? doubles::close : null;
    }

    static {
        StepperStorage.registerGenerator(Generator.class, generator -> generator.stepper, false);
    }

    private Generator(Stepper stepper) {
        super(stepper);
    }

    /** Makes a generator. None of the body runs until the first element is asked for. */
    public static <T extends @Nullable Object> Generator<T> of(Body<T> body) {
        return new Generator<>(new Driver<>(body));
    }

    /**
     * Makes a generator that can yield from under any frames, such as a library's callbacks, and needs no compiler. Its
     * body runs on a thread of its own: see {@link Fiber}.
     */
    public static <T extends @Nullable Object> Generator<T> stackful(@Blocking StackfulBody<T> body) {
        Objects.requireNonNull(body, "body");
        return new Generator<>(Fiber.generator(exchange -> body.run(element -> exchange.suspend(element, null))));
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
    @SuppressWarnings({"unchecked", "NullAway"})
    public T next() {
        stepper.release();
        return (T) stepper.takeObject();
    }

    /**
     * The remaining elements.
     *
     * @throws IllegalStateException if this method or {@link #stream} was called before
     */
    @Override
    public Iterator<T> iterator() {
        return new Elements<>(stepper, false);
    }

    /**
     * Gives each remaining element to the action. If that throws, the generator stays open.
     *
     * @throws IllegalStateException if this method, {@link #iterator} or {@link #stream} was called before
     */
    @Override
    public void forEach(Consumer<? super T> action) {
        Objects.requireNonNull(action, "action");
        new Elements<T>(stepper, isUnshared()).forEachRemaining(action);
    }

    /**
     * The remaining elements as a lazy stream. Closing it closes this generator.
     *
     * @throws IllegalStateException if this method or {@link #iterator} was called before
     */
    public Stream<T> stream() {
        var elements = new Elements<T>(stepper, isUnshared());
        return StreamSupport.stream(Spliterators.spliteratorUnknownSize(elements, Spliterator.ORDERED), false)
                .onClose(this::close);
    }

    /**
     * Makes a generator that goes on independently from where this one is. The body's variables are duplicated and the
     * objects that they name are shared. A for-each or {@code yieldAll} over an array or a collection keeps its own
     * position in each.
     *
     * @throws IllegalStateException if this one is running or stackful, or is suspended in a for-each or {@code
     *     yieldAll} over any other {@code Iterable}
     */
    public Generator<T> copy() {
        return new Generator<>(stepper.copy());
    }

    /**
     * Ends the generator. If the body is suspended, its yield throws {@link Cancelled}, and any other exception that
     * results is thrown from here. Closing again does nothing.
     */
    @Override
    public void close() {
        stepper.close();
    }

    private static final class Elements<T extends @Nullable Object> extends StepperIterator implements Iterator<T> {
        Elements(Stepper stepper, boolean unshared) {
            super(stepper, unshared);
        }

        @Override
        public void forEachRemaining(Consumer<? super T> action) {
            Objects.requireNonNull(action, "action");
            while (Pusher.advance(stepper, unshared ? action : null)) {
                action.accept(next());
            }
        }

        @Override
        @SuppressWarnings({"unchecked", "NullAway"})
        public T next() {
            stepper.release();
            return (T) stepper.takeObject();
        }
    }

    private static final class Driver<T extends @Nullable Object> extends GeneratorStepper {
        Driver(Body<T> body) {
            super(new Out<T>(), body);
        }

        Driver(Driver<T> original) {
            super(original);
        }

        @Override
        public Stepper copy() {
            return new Driver<T>(this);
        }

        @Root
        @Override
        @SuppressWarnings("unchecked")
        protected @Nullable Object start() throws Exception {
            if (!startLambda(this)) {
                ((Body<T>) takeBody()).run((Out<T>) port);
            }
            return null;
        }

        @Blocking
        @Override
        @SuppressWarnings("unchecked")
        protected void call(Object body) throws Exception {
            ((Body<T>) body).run((Out<T>) port);
        }
    }
}
