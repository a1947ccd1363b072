package dev.weft.benchmarks.streams;

import dev.weft.Source;
import dev.weft.SuspendingConsumer;
import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.benchmarks.report.Row;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.infra.BenchmarkParams;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * A pipeline that is built and run, over and over, until {@link #ELEMENTS} have gone into it. With a small input that
 * measures the cost of a run, and with a large one the cost of an element. Every contender sums what comes out.
 */
@OperationsPerInvocation(PipelineRow.ELEMENTS)
public abstract class PipelineRow extends Row {
    static final int ELEMENTS = 100_000;

    /** The length of the input. */
    @Param({"20", "100000"})
    public int size;

    /** The numbers from 1,000, which is beyond the JDK's cache of boxes. */
    List<Integer> input = List.of();

    int runs;
    private long expected;

    /** A total that one consumer adds to. */
    static final class Sum {
        long value;
    }

    @Setup
    public void prepare(BenchmarkParams params) {
        prepare(params.getBenchmark().substring(params.getBenchmark().lastIndexOf('.') + 1));
    }

    void prepare(String contender) {
        input = IntStream.range(1_000, 1_000 + size).boxed().toList();
        runs = ELEMENTS / size;
        expected =
                runs * outputs(input.stream().mapToInt(n -> n)).asLongStream().sum();
        OtherPipelines.warm(contender);
    }

    /** What one run gives, in any order. */
    IntStream outputs(IntStream inputs) {
        return inputs;
    }

    final List<Integer> quarter(int index) {
        return input.subList(index * size / 4, (index + 1) * size / 4);
    }

    /** The elements, from a loop that does nothing else. */
    static Source<Integer> bodyOf(List<Integer> elements) {
        return Source.of(out -> {
            for (Integer n : elements) {
                out.yield(n);
            }
        });
    }

    /** Reactor's nearest form of {@link #bodyOf}, which cannot wait between elements. */
    static Flux<Integer> generatorOf(List<Integer> elements) {
        return Flux.<Integer, Iterator<Integer>>generate(elements::iterator, (rest, out) -> {
            if (rest.hasNext()) {
                out.next(rest.next());
            } else {
                out.complete();
            }
            return rest;
        });
    }

    /** Adds one. It may wait, as a cache does, but never has to. */
    @Suspends
    static int lookUp(int key) {
        if (key < 0) {
            Weft.yieldNow();
        }
        return key + 1;
    }

    static Mono<Integer> lookUpMono(int key) {
        return key < 0 ? Mono.just(key + 1).publishOn(Schedulers.parallel()) : Mono.just(key + 1);
    }

    /** Each element plus one, from a loop that may wait, and so needs a task to run beside others. */
    static Source<Integer> lookUpsOf(List<Integer> elements) {
        return Source.of(out -> {
            for (Integer n : elements) {
                out.yield(lookUp(n));
            }
        });
    }

    /** Reactor's form of {@link #lookUpsOf}. */
    static Flux<Integer> lookUpFluxOf(List<Integer> elements) {
        return Flux.fromIterable(elements).concatMap(PipelineRow::lookUpMono);
    }

    final long checked(long sum) {
        return expect(expected, sum);
    }

    /** Makes all the runs in one task. */
    final long runInTask(SuspendingConsumer<Sum, RuntimeException> run) {
        Sum sum = new Sum();
        Weft.run(scope -> {
            for (int i = 0; i < runs; i++) {
                run.accept(sum);
            }
        });
        return checked(sum.value);
    }

    /** Makes the runs of a flux that ends within {@code subscribe}. */
    final long subscribeToEach(Supplier<Flux<Integer>> pipeline) {
        Sum sum = new Sum();
        for (int i = 0; i < runs; i++) {
            pipeline.get().subscribe(n -> sum.value += n);
        }
        return checked(sum.value);
    }

    /** Makes the runs of a flux that changes thread, one after another, and blocks only once. */
    final long concatenate(Supplier<Flux<Integer>> pipeline) {
        Sum sum = new Sum();
        Flux.range(0, runs)
                .concatMap(run -> pipeline.get().doOnNext(n -> sum.value += n).then())
                .blockLast();
        return checked(sum.value);
    }
}
