package dev.weft.runtime.jdk;

import dev.weft.Suspends;
import dev.weft.runtime.Direct;
import java.util.DoubleSummaryStatistics;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.function.BiConsumer;
import java.util.function.DoubleBinaryOperator;
import java.util.function.ObjDoubleConsumer;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** The terminal operations that are particular to {@link DoubleStream}. Each stands for the one of the same name there. */
@Direct
public final class DoubleTerminals {
    private DoubleTerminals() {}

    @Suspends
    public static double reduce(Pipeline pipeline, double identity, PrimitiveLambda operator) {
        return Double.longBitsToDouble(Evaluation.run(
                        pipeline, Stage.reducing(operator).startingWith(null, Double.doubleToRawLongBits(identity)))
                .bits);
    }

    @Suspends
    public static OptionalDouble reduce(Pipeline pipeline, PrimitiveLambda operator) {
        return resultOf(Evaluation.run(pipeline, Stage.reducing(operator)));
    }

    @Suspends
    public static <R extends @Nullable Object> R collect(
            Pipeline pipeline, Supplier<R> supplier, ObjDoubleConsumer<R> accumulator, BiConsumer<R, R> combiner) {
        Objects.requireNonNull(accumulator);
        Objects.requireNonNull(combiner);
        R container = supplier.get();
        Evaluation.run(
                pipeline,
                new PlainTerminals.Collect(
                        (element, bits) -> accumulator.accept(container, Double.longBitsToDouble(bits))));
        return container;
    }

    @Suspends
    public static double sum(Pipeline pipeline) {
        return summaryStatistics(pipeline).getSum();
    }

    @Suspends
    public static OptionalDouble min(Pipeline pipeline) {
        return select(pipeline, Math::min);
    }

    @Suspends
    public static OptionalDouble max(Pipeline pipeline) {
        return select(pipeline, Math::max);
    }

    @Suspends
    private static OptionalDouble select(Pipeline pipeline, DoubleBinaryOperator choice) {
        return resultOf(Evaluation.run(
                pipeline,
                new PlainTerminals.SelectBits((x, y) -> Double.doubleToRawLongBits(
                        choice.applyAsDouble(Double.longBitsToDouble(x), Double.longBitsToDouble(y))))));
    }

    @Suspends
    public static OptionalDouble average(Pipeline pipeline) {
        DoubleSummaryStatistics all = summaryStatistics(pipeline);
        return all.getCount() == 0 ? OptionalDouble.empty() : OptionalDouble.of(all.getAverage());
    }

    @Suspends
    public static DoubleSummaryStatistics summaryStatistics(Pipeline pipeline) {
        return collect(pipeline, DoubleSummaryStatistics::new, DoubleSummaryStatistics::accept, (left, right) -> {});
    }

    @Suspends
    public static double[] toArray(Pipeline pipeline) {
        return collect(pipeline, DoubleStream::builder, DoubleStream.Builder::accept, (left, right) -> {})
                .build()
                .toArray();
    }

    @Suspends
    public static OptionalDouble findFirst(Pipeline pipeline) {
        return resultOf(Evaluation.run(pipeline, new PlainTerminals.First()));
    }

    @Suspends
    public static OptionalDouble findAny(Pipeline pipeline) {
        return findFirst(pipeline);
    }

    private static OptionalDouble resultOf(Stage terminal) {
        return terminal.triggered ? OptionalDouble.of(Double.longBitsToDouble(terminal.bits)) : OptionalDouble.empty();
    }
}
