package dev.weft.runtime.jdk;

import static java.util.Spliterator.DISTINCT;
import static java.util.Spliterator.SIZED;
import static java.util.Spliterator.SORTED;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Objects;
import java.util.stream.BaseStream;
import org.jspecify.annotations.Nullable;

/**
 * A sequential stream of any shape whose functions may suspend. Its head is the JDK's own stream, which has no stages
 * yet. Each method here stands for the intermediate operation of the same name, and only records it; a terminal then
 * hands the record to {@link Evaluation}. A pipeline never leaves the expression that builds it, so it is used once.
 */
public final class Pipeline {
    /** Null for a common list until it is needed, since such a list's iterator gives the same elements faster. */
    private @Nullable BaseStream<?, ?> head;

    /** The collection that the head came from, if it did. */
    final @Nullable Collection<?> collection;

    /** The loop that the compiler wrote for it, which has code for each stage in turn. */
    private final ObjectLambda loop;

    @Nullable
    Stage first;

    private @Nullable Stage last;
    private Shape shape;

    private Pipeline(
            @Nullable BaseStream<?, ?> head, @Nullable Collection<?> collection, Shape shape, ObjectLambda loop) {
        this.head = head;
        this.collection = collection;
        this.shape = shape;
        this.loop = loop;
    }

    /** Begins with the elements of a stream. */
    public static Pipeline of(BaseStream<?, ?> head, ObjectLambda loop) {
        return new Pipeline(Objects.requireNonNull(head), null, Shape.of(head), loop);
    }

    /** Stands for {@link Collection#stream}. */
    public static Pipeline stream(Collection<?> collection, ObjectLambda loop) {
        boolean isCommon = collection.getClass() == ArrayList.class || Iterables.isImmutableList(collection);
        return new Pipeline(
                isCommon ? null : Objects.requireNonNull(collection.stream()), collection, Shape.OBJECT, loop);
    }

    BaseStream<?, ?> head() {
        if (head == null) {
            head = Objects.requireNonNull(collection).stream();
        }
        return head;
    }

    /** The list whose iterator can stand for the head, if there is one. */
    @Nullable
    Collection<?> commonList() {
        return head == null ? collection : null;
    }

    /** Every operation adds exactly one stage, as the loop expects. */
    Pipeline add(Stage stage) {
        if (last == null) {
            first = stage;
        } else {
            last.next = stage;
            stage.index = last.index + 1;
        }
        stage.loop = loop;
        stage.previous = last;
        last = stage;
        return this;
    }

    private Pipeline add(Stage stage, Shape output) {
        shape = output;
        return add(stage);
    }

    public Pipeline filter(PrimitiveLambda predicate) {
        return add(new Stage(Stage.IN_LOOP, predicate, SORTED | DISTINCT));
    }

    public Pipeline takeWhile(PrimitiveLambda predicate) {
        return add(new Stage(Stage.TAKE_WHILE, predicate, SORTED | DISTINCT));
    }

    public Pipeline dropWhile(PrimitiveLambda predicate) {
        return add(new Stage(Stage.DROP_WHILE, predicate, SORTED | DISTINCT));
    }

    public Pipeline peek(ObjectLambda action) {
        return add(new Stage(Stage.IN_LOOP, action, Stage.ALL));
    }

    public Pipeline map(ObjectLambda mapper) {
        return mapToObj(mapper);
    }

    public Pipeline map(PrimitiveLambda mapper) {
        return mapTo(shape, mapper, SIZED);
    }

    public Pipeline mapToObj(ObjectLambda mapper) {
        return add(new Stage(Stage.IN_LOOP, mapper, SIZED), Shape.OBJECT);
    }

    public Pipeline mapToInt(PrimitiveLambda mapper) {
        return mapTo(Shape.INT, mapper, SIZED);
    }

    public Pipeline mapToLong(PrimitiveLambda mapper) {
        return mapTo(Shape.LONG, mapper, SIZED);
    }

    public Pipeline mapToDouble(PrimitiveLambda mapper) {
        return mapTo(Shape.DOUBLE, mapper, SIZED);
    }

    private Pipeline mapTo(Shape output, PrimitiveLambda mapper, int preserved) {
        return add(new Stage(Stage.IN_LOOP, mapper, preserved), output);
    }

    public Pipeline boxed() {
        Shape input = shape;
        ObjectLambda box = (a, b, x, y, strand) -> input.box(null, x);
        return add(new Stage(Stage.IN_LOOP, box, Stage.ALL), Shape.OBJECT);
    }

    public Pipeline asLongStream() {
        return add(new Stage(), Shape.LONG); // An int travels widened already.
    }

    public Pipeline asDoubleStream() {
        int preserved = shape == Shape.INT ? Stage.ALL : SIZED | SORTED; // Two longs may round to one double.
        return mapTo(Shape.DOUBLE, (a, b, x, y, strand) -> Double.doubleToRawLongBits((double) x), preserved);
    }

    public Pipeline flatMap(ObjectLambda mapper) {
        return add(new Stage(Stage.FLAT_MAP, mapper, 0));
    }

    public Pipeline flatMapToInt(ObjectLambda mapper) {
        return add(new Stage(Stage.FLAT_MAP, mapper, 0), Shape.INT);
    }

    public Pipeline flatMapToLong(ObjectLambda mapper) {
        return add(new Stage(Stage.FLAT_MAP, mapper, 0), Shape.LONG);
    }

    public Pipeline flatMapToDouble(ObjectLambda mapper) {
        return add(new Stage(Stage.FLAT_MAP, mapper, 0), Shape.DOUBLE);
    }

    public Pipeline mapMulti(ObjectLambda mapper) {
        return mapMultiTo(shape, mapper);
    }

    public Pipeline mapMultiToInt(ObjectLambda mapper) {
        return mapMultiTo(Shape.INT, mapper);
    }

    public Pipeline mapMultiToLong(ObjectLambda mapper) {
        return mapMultiTo(Shape.LONG, mapper);
    }

    public Pipeline mapMultiToDouble(ObjectLambda mapper) {
        return mapMultiTo(Shape.DOUBLE, mapper);
    }

    /** The mapper's consumer is its second object parameter, or its first if the element is a primitive. */
    private Pipeline mapMultiTo(Shape output, ObjectLambda mapper) {
        ObjectLambda consumerSecond =
                shape == Shape.OBJECT ? mapper : (a, b, x, y, strand) -> mapper.enter(b, null, x, y, strand);
        return add(new Stage(Stage.MAP_MULTI, consumerSecond, 0), output);
    }

    public Pipeline limit(long maxSize) {
        return add(new PlainStages.Slice(0, requireCount(maxSize)));
    }

    public Pipeline skip(long n) {
        return add(new PlainStages.Slice(requireCount(n), Long.MAX_VALUE));
    }

    private static long requireCount(long count) {
        if (count < 0) {
            throw new IllegalArgumentException(Long.toString(count));
        }
        return count;
    }

    public Pipeline distinct() {
        return add(new PlainStages.Distinct(shape));
    }

    public Pipeline sorted() {
        return add(new PlainStages.Sorted(shape, null));
    }

    public Pipeline sorted(Comparator<@Nullable Object> comparator) {
        return add(new PlainStages.Sorted(shape, Objects.requireNonNull(comparator)));
    }

    public Pipeline sequential() {
        return add(new Stage());
    }

    public Pipeline unordered() {
        return add(new Stage());
    }

    public Pipeline onClose(Runnable handler) {
        head = head().onClose(handler);
        return add(new Stage());
    }
}
