package dev.weft.runtime.jdk;

import dev.weft.Blocking;
import dev.weft.Suspends;
import dev.weft.internal.generator.Stepper;
import dev.weft.runtime.Direct;
import dev.weft.runtime.Strand;
import java.util.stream.BaseStream;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The terminal operations that are alike for all four shapes of stream. Each stands for the one of the same name. */
@Direct
public final class Terminals {
    private Terminals() {}

    @Suspends
    public static void forEach(Pipeline pipeline, ObjectLambda action) {
        Evaluation.run(pipeline, new Stage(Stage.FOR_EACH, action, Stage.ALL));
    }

    @Suspends
    public static void forEachOrdered(Pipeline pipeline, ObjectLambda action) {
        forEach(pipeline, action);
    }

    @Suspends
    public static boolean anyMatch(Pipeline pipeline, PrimitiveLambda predicate) {
        return Evaluation.run(pipeline, new Stage(Stage.STOP_IF_TRUE, predicate, Stage.ALL)).triggered;
    }

    @Suspends
    public static boolean allMatch(Pipeline pipeline, PrimitiveLambda predicate) {
        return !Evaluation.run(pipeline, new Stage(Stage.STOP_IF_FALSE, predicate, Stage.ALL)).triggered;
    }

    @Suspends
    public static boolean noneMatch(Pipeline pipeline, PrimitiveLambda predicate) {
        return !anyMatch(pipeline, predicate);
    }

    @Suspends
    public static long count(Pipeline pipeline) {
        return Evaluation.run(pipeline, new PlainTerminals.Count()).bits;
    }

    /** For a stream whose stages are unknown. A task keeps its thread; a generator has none, and pulls the elements. */
    @Suspends
    public static void forEach(BaseStream<?, ?> stream, ObjectLambda action) {
        forEachOfOpaque(stream, action, false);
    }

    /** For a stream whose stages are unknown. A task keeps its thread; a generator has none, and pulls the elements. */
    @Suspends
    public static void forEachOrdered(BaseStream<?, ?> stream, ObjectLambda action) {
        forEachOfOpaque(stream, action, true);
    }

    @Suspends
    private static void forEachOfOpaque(BaseStream<?, ?> stream, ObjectLambda action, boolean ordered) {
        if (Strand.current() instanceof Stepper) {
            forEach(Evaluation.withoutStages(stream), action);
        } else if (ordered) {
            realForEachOrdered(stream, sinkInto(action));
        } else {
            realForEach(stream, sinkInto(action));
        }
    }

    @Blocking
    private static ElementSink sinkInto(ObjectLambda action) {
        return (element, bits) -> action.accept(element, null, bits);
    }

    private static void realForEach(BaseStream<?, ?> stream, ElementSink action) {
        switch (Shape.of(stream)) {
            case OBJECT -> ((Stream<?>) stream).forEach(action);
            case INT -> ((IntStream) stream).forEach(action);
            case LONG -> ((LongStream) stream).forEach(action);
            case DOUBLE -> ((DoubleStream) stream).forEach(action);
        }
    }

    private static void realForEachOrdered(BaseStream<?, ?> stream, ElementSink action) {
        switch (Shape.of(stream)) {
            case OBJECT -> ((Stream<?>) stream).forEachOrdered(action);
            case INT -> ((IntStream) stream).forEachOrdered(action);
            case LONG -> ((LongStream) stream).forEachOrdered(action);
            case DOUBLE -> ((DoubleStream) stream).forEachOrdered(action);
        }
    }
}
