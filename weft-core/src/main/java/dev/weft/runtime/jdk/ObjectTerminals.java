package dev.weft.runtime.jdk;

import dev.weft.Suspends;
import dev.weft.runtime.Direct;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collector;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The terminal operations that are particular to {@link Stream}. Each stands for the one of the same name there. */
@Direct
public final class ObjectTerminals {
    private ObjectTerminals() {}

    @Suspends
    public static @Nullable Object reduce(Pipeline pipeline, @Nullable Object identity, ObjectLambda accumulator) {
        return Evaluation.run(pipeline, new Stage(Stage.REDUCE, accumulator, Stage.ALL).startingWith(identity, 0))
                .value;
    }

    /** A sequential stream never calls the combiner. */
    @Suspends
    public static @Nullable Object reduce(
            Pipeline pipeline, @Nullable Object identity, ObjectLambda accumulator, ObjectLambda combiner) {
        return reduce(pipeline, identity, accumulator);
    }

    @Suspends
    public static Optional<?> reduce(Pipeline pipeline, ObjectLambda accumulator) {
        return resultOf(Evaluation.run(pipeline, new Stage(Stage.REDUCE, accumulator, Stage.ALL)));
    }

    @Suspends
    public static <R extends @Nullable Object> R collect(
            Pipeline pipeline,
            Supplier<R> supplier,
            BiConsumer<R, @Nullable Object> accumulator,
            BiConsumer<R, R> combiner) {
        Objects.requireNonNull(accumulator);
        Objects.requireNonNull(combiner);
        R container = supplier.get();
        Evaluation.run(pipeline, new PlainTerminals.Collect((element, bits) -> accumulator.accept(container, element)));
        return container;
    }

    @Suspends
    public static <A extends @Nullable Object> @Nullable Object collect(
            Pipeline pipeline, Collector<@Nullable Object, A, ?> collector) {
        A container = collect(pipeline, collector.supplier(), collector.accumulator(), (left, right) -> {});
        return collector.characteristics().contains(Collector.Characteristics.IDENTITY_FINISH)
                ? container
                : collector.finisher().apply(container);
    }

    @Suspends
    public static List<?> toList(Pipeline pipeline) {
        return gather(pipeline).stream().toList(); // No other way leads to the JDK's list that may hold null.
    }

    @Suspends
    public static @Nullable Object[] toArray(Pipeline pipeline) {
        return gather(pipeline).toArray();
    }

    @Suspends
    public static Object[] toArray(Pipeline pipeline, IntFunction<Object[]> generator) {
        return gather(pipeline).stream().toArray(generator);
    }

    @Suspends
    private static PlainTerminals.Gather gather(Pipeline pipeline) {
        return (PlainTerminals.Gather) Evaluation.run(pipeline, new PlainTerminals.Gather());
    }

    @Suspends
    public static Optional<?> min(Pipeline pipeline, Comparator<@Nullable Object> comparator) {
        return select(pipeline, BinaryOperator.minBy(comparator));
    }

    @Suspends
    public static Optional<?> max(Pipeline pipeline, Comparator<@Nullable Object> comparator) {
        return select(pipeline, BinaryOperator.maxBy(comparator));
    }

    @Suspends
    private static Optional<?> select(Pipeline pipeline, BinaryOperator<@Nullable Object> choice) {
        return resultOf(Evaluation.run(pipeline, new PlainTerminals.Select(choice)));
    }

    @Suspends
    public static Optional<?> findFirst(Pipeline pipeline) {
        return resultOf(Evaluation.run(pipeline, new PlainTerminals.First()));
    }

    @Suspends
    public static Optional<?> findAny(Pipeline pipeline) {
        return findFirst(pipeline);
    }

    private static Optional<?> resultOf(Stage terminal) {
        return terminal.triggered ? Optional.of(Objects.requireNonNull(terminal.value)) : Optional.empty();
    }
}
