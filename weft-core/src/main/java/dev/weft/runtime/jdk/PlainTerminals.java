package dev.weft.runtime.jdk;

import java.util.Arrays;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.LongBinaryOperator;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** The terminal stages that call no function that could suspend. */
final class PlainTerminals {
    private PlainTerminals() {}

    /** {@code findFirst} and {@code findAny}. */
    static final class First extends Stage {
        @Override
        public boolean admit(@Nullable Object element, long elementBits) {
            if (!triggered) {
                startingWith(element, elementBits).cancel();
            }
            return false;
        }
    }

    static final class Count extends Stage {
        @Override
        public boolean admit(@Nullable Object element, long elementBits) {
            bits++;
            return false;
        }
    }

    /** The sum of {@code int}s or {@code long}s. */
    static final class Sum extends Stage {
        @Override
        public boolean admit(@Nullable Object element, long elementBits) {
            bits += elementBits;
            return false;
        }
    }

    /** {@code min} and {@code max} of primitives. */
    static final class SelectBits extends Stage {
        private final LongBinaryOperator choice;

        SelectBits(LongBinaryOperator choice) {
            this.choice = choice;
        }

        @Override
        public boolean admit(@Nullable Object element, long elementBits) {
            startingWith(null, triggered ? choice.applyAsLong(bits, elementBits) : elementBits);
            return false;
        }
    }

    /** {@code min} and {@code max} of objects. */
    static final class Select extends Stage {
        private final BinaryOperator<@Nullable Object> choice;

        Select(BinaryOperator<@Nullable Object> choice) {
            this.choice = choice;
        }

        @Override
        public boolean admit(@Nullable Object element, long elementBits) {
            startingWith(triggered ? choice.apply(value, element) : element, 0);
            return false;
        }
    }

    /** {@code toList} and {@code toArray} of objects. */
    static final class Gather extends Stage {
        private static final int UNSIZED_CAPACITY = 16;
        private static final int MAX_CAPACITY = Integer.MAX_VALUE - 8;
        private static final @Nullable Object[] EMPTY = {};

        private @Nullable Object[] elements = EMPTY;
        private int count;

        @Override
        void expect(int characteristics, long size) {
            if ((characteristics & Spliterator.SIZED) != 0) {
                grow(size, size);
            }
        }

        private void grow(long needed, long wanted) {
            if (needed >= MAX_CAPACITY) {
                throw new IllegalArgumentException("Stream size exceeds max array size");
            }
            int capacity = (int) Math.min(wanted, MAX_CAPACITY);
            elements = count == 0 ? new Object[capacity] : Arrays.copyOf(elements, capacity);
        }

        @Override
        public boolean admit(@Nullable Object element, long elementBits) {
            if (count == elements.length) {
                grow(count + 1L, Math.max(UNSIZED_CAPACITY, 2L * count));
            }
            elements[count++] = element;
            return false;
        }

        @Nullable
        Object[] toArray() {
            return count == elements.length ? elements : Arrays.copyOf(elements, count);
        }

        Stream<@Nullable Object> stream() {
            return StreamSupport.stream(new Gathered(elements, count), false);
        }
    }

    /** The JDK's spliterator of an array, but with a loop that only {@code toList} and {@code toArray} have profiled. */
    private static final class Gathered extends Spliterators.AbstractSpliterator<@Nullable Object> {
        private final @Nullable Object[] elements;
        private final int count;
        private int next;

        Gathered(@Nullable Object[] elements, int count) {
            super(count, Spliterator.SIZED | Spliterator.ORDERED);
            this.elements = elements;
            this.count = count;
        }

        @Override
        public boolean tryAdvance(Consumer<? super @Nullable Object> action) {
            if (next == count) {
                return false;
            }
            action.accept(elements[next++]);
            return true;
        }

        @Override
        public void forEachRemaining(Consumer<? super @Nullable Object> action) {
            for (int i = next; i < count; i++) {
                action.accept(elements[i]);
            }
            next = count;
        }
    }

    /** {@code collect}, and what is built on it. */
    static final class Collect extends Stage {
        private final ElementSink accumulator;

        Collect(ElementSink accumulator) {
            this.accumulator = accumulator;
        }

        @Override
        public boolean admit(@Nullable Object element, long elementBits) {
            accumulator.take(element, elementBits);
            return false;
        }
    }
}
