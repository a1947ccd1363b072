package dev.weft.runtime.jdk;

import java.util.Spliterator;
import org.jspecify.annotations.Nullable;

/**
 * One operation of a {@link Pipeline}, with its state. A stage that calls a function is only data, which {@link
 * Evaluation} interprets, so that a whole pipeline suspends in one frame. The others are the {@link PlainStages}.
 */
class Stage {
    // The kinds are numbers, because a switch on an enum takes two more loads for each element.
    static final int PLAIN = 0;
    static final int FILTER = 1;
    static final int MAP = 2;
    static final int MAP_TO_BITS = 3;
    static final int PEEK = 4;
    static final int TAKE_WHILE = 5;
    static final int DROP_WHILE = 6;
    static final int FLAT_MAP = 7;
    static final int MAP_MULTI = 8;
    static final int FOR_EACH = 9;
    static final int REDUCE = 10;
    static final int REDUCE_BITS = 11;
    static final int STOP_IF_TRUE = 12;
    static final int STOP_IF_FALSE = 13;

    /** The terminal of a stream that a {@code flatMap} returned. Its {@code value} is that {@code flatMap}'s stage. */
    static final int TO_OUTER = 14;

    /** The characteristics by which the JDK skips work in a sequential stream, and so skips side effects. */
    static final int ALL = Spliterator.SIZED | Spliterator.SORTED | Spliterator.DISTINCT;

    private static final ObjectLambda NO_FUNCTION = (a, b, x, y, strand) -> null;
    private static final PrimitiveLambda NO_PRIMITIVE = (a, b, x, y, strand) -> 0;

    final int kind;
    final ObjectLambda function;
    final PrimitiveLambda primitive;

    /** The characteristics of its input that its output has too. */
    private final int preserved;

    @Nullable
    Stage previous;

    /** A terminal is its own next. */
    Stage next = this;

    /** Whether it wants no more elements. */
    boolean cancelled;

    /** Whether it has met what it waits for: the end of a prefix, a match, or its first element. */
    boolean triggered;

    // What a terminal has so far.
    @Nullable
    Object value;

    long bits;

    Stage(int kind, ObjectLambda function, int preserved) {
        this(kind, function, NO_PRIMITIVE, preserved);
    }

    Stage(int kind, PrimitiveLambda primitive, int preserved) {
        this(kind, NO_FUNCTION, primitive, preserved);
    }

    Stage(int kind, int preserved) {
        this(kind, NO_FUNCTION, NO_PRIMITIVE, preserved);
    }

    private Stage(int kind, ObjectLambda function, PrimitiveLambda primitive, int preserved) {
        this.kind = kind;
        this.function = function;
        this.primitive = primitive;
        this.preserved = preserved;
    }

    static Stage reducing(PrimitiveLambda operator) {
        return new Stage(REDUCE_BITS, operator, ALL);
    }

    /** Gives a terminal its first value. */
    final Stage startingWith(@Nullable Object first, long firstBits) {
        value = first;
        bits = firstBits;
        triggered = true;
        return this;
    }

    /** Learns the characteristics of its input, before any element comes. Returns those of its output. */
    int begin(int characteristics) {
        return characteristics & preserved;
    }

    /** How many elements it passes on, out of so many, if it preserves {@code SIZED}. */
    long sizeAfter(long size) {
        return size;
    }

    /** Takes an element, if its kind is {@code PLAIN}. Returns whether the element goes on to the next stage. */
    boolean admit(@Nullable Object element, long elementBits) {
        return true;
    }

    /** Whether it needs all its input, however little is wanted after it. */
    boolean isBarrier() {
        return false;
    }

    /** Says that this stage wants no more elements, and therefore nor do those that feed it. */
    final void cancel() {
        for (Stage stage = this; stage != null && !stage.isBarrier(); stage = stage.previous) {
            stage.cancelled = true;
        }
    }
}
