package dev.weft.runtime.jdk;

import dev.weft.Suspends;
import dev.weft.runtime.Direct;
import java.util.LongSummaryStatistics;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The terminal operations that are particular to {@link LongStream}. Each stands for the one of the same name there. */
@Direct
public final class LongTerminals {
    private LongTerminals() {}

    @Suspends
    public static long reduce(Pipeline pipeline, long identity, PrimitiveLambda operator) {
        return Evaluation.run(pipeline, Stage.reducing(operator).startingWith(null, identity)).bits;
    }

    @Suspends
    public static OptionalLong reduce(Pipeline pipeline, PrimitiveLambda operator) {
        return resultOf(Evaluation.run(pipeline, Stage.reducing(operator)));
    }

    @Suspends
    public static <R extends @Nullable Object> R collect(
            Pipeline pipeline, Supplier<R> supplier, ObjLongConsumer<R> accumulator, BiConsumer<R, R> combiner) {
        Objects.requireNonNull(accumulator);
        Objects.requireNonNull(combiner);
        R container = supplier.get();
        Evaluation.run(pipeline, new PlainTerminals.Collect((element, bits) -> accumulator.accept(container, bits)));
        return container;
    }

    @Suspends
    public static long sum(Pipeline pipeline) {
        return Evaluation.run(pipeline, new PlainTerminals.Sum()).bits;
    }

    @Suspends
    public static OptionalLong min(Pipeline pipeline) {
        return resultOf(Evaluation.run(pipeline, new PlainTerminals.SelectBits(Math::min)));
    }

    @Suspends
    public static OptionalLong max(Pipeline pipeline) {
        return resultOf(Evaluation.run(pipeline, new PlainTerminals.SelectBits(Math::max)));
    }

    @Suspends
    public static OptionalDouble average(Pipeline pipeline) {
        LongSummaryStatistics all = summaryStatistics(pipeline);
        return all.getCount() == 0 ? OptionalDouble.empty() : OptionalDouble.of(all.getAverage());
    }

    @Suspends
    public static LongSummaryStatistics summaryStatistics(Pipeline pipeline) {
        return collect(pipeline, LongSummaryStatistics::new, LongSummaryStatistics::accept, (left, right) -> {});
    }

    @Suspends
    public static long[] toArray(Pipeline pipeline) {
        return collect(pipeline, LongStream::builder, LongStream.Builder::accept, (left, right) -> {})
                .build()
                .toArray();
    }

    @Suspends
    public static OptionalLong findFirst(Pipeline pipeline) {
        return resultOf(Evaluation.run(pipeline, new PlainTerminals.First()));
    }

    @Suspends
    public static OptionalLong findAny(Pipeline pipeline) {
        return findFirst(pipeline);
    }

    private static OptionalLong resultOf(Stage terminal) {
        return terminal.triggered ? OptionalLong.of(terminal.bits) : OptionalLong.empty();
    }
}
