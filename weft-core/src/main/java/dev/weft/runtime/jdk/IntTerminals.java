package dev.weft.runtime.jdk;

import dev.weft.Suspends;
import dev.weft.runtime.Direct;
import java.util.IntSummaryStatistics;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.function.BiConsumer;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The terminal operations that are particular to {@link IntStream}. Each stands for the one of the same name there. */
@Direct
public final class IntTerminals {
    private IntTerminals() {}

    @Suspends
    public static int reduce(Pipeline pipeline, int identity, PrimitiveLambda operator) {
        return (int) Evaluation.run(pipeline, Stage.reducing(operator).startingWith(null, identity)).bits;
    }

    @Suspends
    public static OptionalInt reduce(Pipeline pipeline, PrimitiveLambda operator) {
        return resultOf(Evaluation.run(pipeline, Stage.reducing(operator)));
    }

    @Suspends
    public static <R extends @Nullable Object> R collect(
            Pipeline pipeline, Supplier<R> supplier, ObjIntConsumer<R> accumulator, BiConsumer<R, R> combiner) {
        Objects.requireNonNull(accumulator);
        Objects.requireNonNull(combiner);
        R container = supplier.get();
        Evaluation.run(
                pipeline, new PlainTerminals.Collect((element, bits) -> accumulator.accept(container, (int) bits)));
        return container;
    }

    @Suspends
    public static int sum(Pipeline pipeline) {
        return (int) Evaluation.run(pipeline, new PlainTerminals.Sum()).bits;
    }

    @Suspends
    public static OptionalInt min(Pipeline pipeline) {
        return resultOf(Evaluation.run(pipeline, new PlainTerminals.SelectBits(Math::min)));
    }

    @Suspends
    public static OptionalInt max(Pipeline pipeline) {
        return resultOf(Evaluation.run(pipeline, new PlainTerminals.SelectBits(Math::max)));
    }

    @Suspends
    public static OptionalDouble average(Pipeline pipeline) {
        IntSummaryStatistics all = summaryStatistics(pipeline);
        return all.getCount() == 0 ? OptionalDouble.empty() : OptionalDouble.of(all.getAverage());
    }

    @Suspends
    public static IntSummaryStatistics summaryStatistics(Pipeline pipeline) {
        return collect(pipeline, IntSummaryStatistics::new, IntSummaryStatistics::accept, (left, right) -> {});
    }

    @Suspends
    public static int[] toArray(Pipeline pipeline) {
        return collect(pipeline, IntStream::builder, IntStream.Builder::accept, (left, right) -> {})
                .build()
                .toArray();
    }

    @Suspends
    public static OptionalInt findFirst(Pipeline pipeline) {
        return resultOf(Evaluation.run(pipeline, new PlainTerminals.First()));
    }

    @Suspends
    public static OptionalInt findAny(Pipeline pipeline) {
        return findFirst(pipeline);
    }

    private static OptionalInt resultOf(Stage terminal) {
        return terminal.triggered ? OptionalInt.of((int) terminal.bits) : OptionalInt.empty();
    }
}
