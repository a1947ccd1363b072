package dev.weft.runtime.jdk;

import java.util.Spliterator;
import org.jspecify.annotations.Nullable;

/**
 * One operation of a {@link Pipeline}, with its state. The loop that the compiler writes for the pipeline runs it in one of
 * three ways: it calls the function of a {@code filter}, {@code map}, {@code peek} or {@code forEach} itself; it leaves the
 * other functions to {@link Evaluation#admit}; and for a stage that has none, it calls {@link #admit}.
 */
public class Stage {
    // The kinds are numbers, because a switch on an enum takes two more loads for each element.
    static final int IN_LOOP = 0;
    static final int TAKE_WHILE = 1;
    static final int DROP_WHILE = 2;
    static final int FLAT_MAP = 3;
    static final int MAP_MULTI = 4;
    static final int FOR_EACH = 5;
    static final int REDUCE = 6;
    static final int REDUCE_BITS = 7;
    static final int STOP_IF_TRUE = 8;
    static final int STOP_IF_FALSE = 9;

    /** The terminal of a stream that a {@code flatMap} returned. Its {@code value} is that {@code flatMap}'s stage. */
    static final int TO_OUTER = 10;

    /** The characteristics by which the JDK skips work in a sequential stream, and so skips side effects. */
    static final int ALL = Spliterator.SIZED | Spliterator.SORTED | Spliterator.DISTINCT;

    static final ObjectLambda NO_FUNCTION = (a, b, x, y, strand) -> null;
    private static final PrimitiveLambda NO_PRIMITIVE = (a, b, x, y, strand) -> 0;

    final int kind;
    public final ObjectLambda function;
    public final PrimitiveLambda primitive;

    /** Its place in the pipeline. */
    public int index;

    /** The pipeline's loop, if the compiler wrote one. */
    ObjectLambda loop = NO_FUNCTION;

    /** Where its elements come from, if they are pulled: from the head, or from a {@code sorted} that held them back. */
    public @Nullable Cursor cursor;

    /** The characteristics of its input that its output has too. */
    private final int preserved;

    @Nullable
    Stage previous;

    /** A terminal is its own next. */
    public Stage next = this;

    /** Whether it wants no more elements. */
    public boolean cancelled;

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

    Stage(int kind) {
        this(kind, NO_FUNCTION, NO_PRIMITIVE, ALL);
    }

    /** A stage with no function. Unless a subclass says otherwise, it passes every element on. */
    Stage() {
        this(IN_LOOP);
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

    /** Tells a terminal the characteristics of its input; and the size, if they include {@code SIZED}. */
    void expect(int characteristics, long size) {}

    /** Takes an element, if it has no function. Returns whether the element goes on to the next stage. */
    public boolean admit(@Nullable Object element, long elementBits) {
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
