package dev.weft.runtime.jdk;

import static java.util.Spliterator.DISTINCT;
import static java.util.Spliterator.SIZED;
import static java.util.Spliterator.SORTED;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The intermediate stages that call no function that could suspend. */
final class PlainStages {
    private PlainStages() {}

    /** {@code skip} and {@code limit}. */
    static final class Slice extends Stage {
        private long toSkip;
        private long left;

        Slice(long skip, long limit) {
            toSkip = skip;
            left = limit;
        }

        @Override
        int begin(int characteristics) {
            if (left == 0) {
                cancel();
            }
            return characteristics;
        }

        @Override
        long sizeAfter(long size) {
            return Math.max(0, Math.min(size - toSkip, left));
        }

        @Override
        public boolean admit(@Nullable Object element, long elementBits) {
            if (toSkip > 0) {
                toSkip--;
                return false;
            }
            if (left == 0) {
                return false;
            }
            if (--left == 0) {
                cancel();
            }
            return true;
        }
    }

    /** {@code distinct}, which has less to do if its input is known to be distinct or sorted. */
    static final class Distinct extends Stage {
        private final Shape shape;
        private final Set<@Nullable Object> seen = new HashSet<>();
        private int input;

        Distinct(Shape shape) {
            this.shape = shape;
        }

        @Override
        int begin(int characteristics) {
            input = characteristics;
            // The JDK boxes primitives for this, and the stage that unboxes them again preserves nothing.
            return shape == Shape.OBJECT ? (characteristics & SORTED) | DISTINCT : 0;
        }

        @Override
        public boolean admit(@Nullable Object element, long elementBits) {
            if ((input & DISTINCT) != 0) {
                return true;
            }
            Object boxed = shape.box(element, elementBits);
            if ((input & SORTED) == 0 || boxed == null) {
                return seen.add(boxed);
            }
            boolean differs = !Objects.equals(boxed, value);
            value = differs ? boxed : value;
            return differs;
        }
    }

    /** {@code sorted}. Unless its input is known to be in order, it holds every element back until that has ended. */
    static final class Sorted extends Stage {
        private final Shape shape;
        private final @Nullable Comparator<@Nullable Object> comparator;
        private final List<@Nullable Object> objects = new ArrayList<>();
        private final LongStream.Builder primitives = LongStream.builder();
        private boolean needed;

        /** With no comparator, the order is the natural one. */
        Sorted(Shape shape, @Nullable Comparator<@Nullable Object> comparator) {
            this.shape = shape;
            this.comparator = comparator;
        }

        @Override
        int begin(int characteristics) {
            needed = comparator != null || (characteristics & SORTED) == 0;
            return comparator == null ? characteristics | SORTED : characteristics & (SIZED | DISTINCT);
        }

        @Override
        boolean isBarrier() {
            return needed;
        }

        @Override
        public boolean admit(@Nullable Object element, long elementBits) {
            if (needed && shape == Shape.OBJECT) {
                objects.add(element);
            } else if (needed) {
                primitives.accept(elementBits);
            }
            return !needed;
        }

        /** Sorts what it has held back. */
        Cursor release() {
            if (shape == Shape.OBJECT) {
                objects.sort(comparator);
                return new Cursor(objects.spliterator());
            }
            if (shape == Shape.DOUBLE) {
                double[] numbers =
                        primitives.build().mapToDouble(Double::longBitsToDouble).toArray();
                Arrays.sort(numbers);
                return new Cursor(Arrays.spliterator(numbers));
            }
            long[] numbers = primitives.build().toArray();
            Arrays.sort(numbers);
            return new Cursor(Arrays.spliterator(numbers));
        }
    }
}
