package dev.weft.integration.streams;

import static dev.weft.integration.streams.Timelines.after;
import static dev.weft.test.CoroutineAssertions.assertThrows;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Dispatchers;
import dev.weft.RetryPolicy;
import dev.weft.Scope;
import dev.weft.Source;
import dev.weft.SuspendingConsumer;
import dev.weft.Suspends;
import dev.weft.Task;
import dev.weft.Weft;
import dev.weft.test.Simulation;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * What holds for every operator, however a run ends and under many schedules: nothing is lost or doubled, the source is
 * closed, no task is left, and the source gets no further ahead than the operator states.
 */
class OperatorLawsTest {
    /** For a longer search, run with {@code -Dweft.streams.seeds=1000}. */
    private static final int SEEDS = Integer.getInteger("weft.streams.seeds", 25);

    /** An operator, set up so that it changes no element. One that skips elements has no bound on how far ahead it runs. */
    record Operator(String name, int ahead, BiFunction<Source<Object>, Scope, Source<Object>> on) {
        boolean skips() {
            return ahead == Integer.MAX_VALUE;
        }

        @Override
        public String toString() {
            return name;
        }
    }

    private static Operator ahead(int count, String name, UnaryOperator<Source<Object>> operator) {
        return new Operator(name, count, (source, scope) -> operator.apply(source));
    }

    private static Operator inStep(String name, UnaryOperator<Source<Object>> operator) {
        return ahead(0, name, operator);
    }

    private static Operator skipping(String name, UnaryOperator<Source<Object>> operator) {
        return ahead(Integer.MAX_VALUE, name, operator);
    }

    private static Source<Object> pulled(Source<Object> source) {
        return Source.of(out -> source.withCursor(cursor -> {
            while (cursor.hasNext()) {
                out.yield(cursor.next());
            }
            return null;
        }));
    }

    static Stream<Operator> operators() {
        RetryPolicy never = RetryPolicy.attempts(3).when(failure -> failure instanceof ArithmeticException);
        return Stream.of(
                inStep("map", source -> source.map(x -> x)),
                inStep("map that waits", source -> source.map(x -> after(1, x))),
                inStep("filter that waits", source -> source.filter(x -> after(1, true))),
                inStep("onEach", source -> source.onEach(x -> Weft.yieldNow())),
                inStep("take", source -> source.take(Long.MAX_VALUE)),
                inStep("takeWhile", source -> source.takeWhile(x -> after(1, true))),
                inStep("drop", source -> source.drop(0)),
                inStep("dropWhile", source -> source.dropWhile(x -> after(1, false))),
                inStep(
                        "scan",
                        source -> source.<Object>scan("seed", (last, x) -> x).drop(1)),
                inStep("distinctUntilChanged", Source::distinctUntilChanged),
                inStep("transform", source -> source.transform((x, out) -> out.yield(after(1, x)))),
                inStep("flatMap", source -> source.flatMap(x -> Source.just(x))),
                inStep("concat", source -> Source.concat(Source.empty(), source, Source.empty())),
                inStep("onCompletion", source -> source.onCompletion(cause -> after(1, cause))),
                inStep("retry", source -> source.retry(never)),
                inStep("recover", source -> source.recover(ArithmeticException.class, e -> Source.empty())),
                inStep("timeout", source -> source.timeout(ofDays(1))),
                inStep("rateLimit", source -> source.rateLimit(2, ofSeconds(1))),
                inStep("withCursor", OperatorLawsTest::pulled),
                inStep("flatMap(2, 0)", source -> Source.just(source).flatMap(2, 0, inner -> inner)),
                ahead(1, "combine", source -> Source.combine(source, Source.just(0), (x, zero) -> x)),
                ahead(2, "batch", source -> source.batch(3).flatMap(list -> Source.from(list))),
                ahead(2, "timed batch", source -> source.batch(3, ofSeconds(1)).flatMap(list -> Source.from(list))),
                ahead(
                        29,
                        "large timed batch",
                        source -> source.batch(30, ofSeconds(1)).flatMap(list -> Source.from(list))),
                ahead(5, "buffer", source -> source.buffer(5)),
                ahead(3, "mapParallel", source -> source.mapParallel(4, x -> after(1, x))),
                ahead(64, "runOn", source -> source.runOn(Dispatchers.io())),
                ahead(64, "merge", source -> Source.merge(Source.empty(), source)),
                ahead(64, "flatMap(2)", source -> Source.just(source).flatMap(2, inner -> inner)),
                inStep(
                        "zip with a collection",
                        source -> Source.zip(Source.range(0, 100_000), source, (i, x) -> after(1, x))),
                ahead(
                        64,
                        "zip",
                        source -> Source.zip(source, Source.range(0, 100_000).map(i -> i), (x, i) -> x)),
                ahead(1, "flatMapLatest of one", source -> Source.just(0).flatMapLatest(zero -> source)),
                new Operator("share", 65, Source::share),
                skipping("conflate", Source::conflate),
                skipping("sample", source -> source.sample(ofSeconds(2))),
                skipping("mapLatest", source -> source.mapLatest(x -> after(1, x))),
                skipping("flatMapLatest", source -> source.flatMapLatest(x -> Source.just(x))),
                skipping("debounce", source -> source.debounce(ofMillis(1_500))));
    }

    /** {@code combine} drops what one source gives before the other has begun. */
    private static boolean keepsAll(Operator operator) {
        return !operator.skips() && !operator.name().equals("combine");
    }

    /** One run of an operator between a source and a consumer that both take random times. */
    private static final class Trial {
        final Random random;
        final List<Integer> seen = new ArrayList<>();
        int produced;
        int running;
        Source<Object> source = Source.empty();

        Trial(long seed) {
            random = new Random(seed);
        }

        /** Counts from 0, and then throws the failure if there is one. Its clean-up takes time. */
        Source<Object> numbers(int count, Exception failure) {
            return Source.of(out -> {
                running++;
                try {
                    while (produced < count) {
                        dawdle();
                        out.yield(produced++);
                    }
                    if (failure != null) {
                        throw failure;
                    }
                } finally {
                    Weft.shield(() -> dawdle());
                    running--;
                }
            });
        }

        @Suspends
        void dawdle() {
            if (random.nextInt(3) == 0) {
                Weft.sleep(ofSeconds(random.nextInt(4)));
            }
        }

        @Suspends
        void consume(Object element) {
            seen.add((Integer) element);
            dawdle();
        }
    }

    private static void explore(Operator operator, int count, Exception failure, SuspendingConsumer<Trial, ?> body) {
        for (long seed = 1; seed <= SEEDS; seed++) {
            Trial trial = new Trial(seed);
            try {
                Simulation.run(seed, scope -> {
                    trial.source = operator.on().apply(trial.numbers(count, failure), scope);
                    int tasks = Weft.dump().tasks().size();
                    body.accept(trial);
                    assertThat(trial.running).as("runs that are still open").isZero();
                    assertThat(Weft.dump().tasks()).hasSize(tasks);
                    assertThat(trial.seen).isSorted().doesNotHaveDuplicates();
                    if (keepsAll(operator)) {
                        assertThat(trial.seen)
                                .isEqualTo(IntStream.range(0, trial.seen.size())
                                        .boxed()
                                        .toList());
                    }
                });
            } catch (Throwable thrown) {
                throw new AssertionError(operator + " failed with seed " + seed, thrown);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("operators")
    void sourceRunsOut(Operator operator) {
        explore(operator, 150, null, trial -> {
            trial.source.forEach(trial::consume);
            assertThat(trial.seen).endsWith(149);
        });
    }

    @ParameterizedTest
    @MethodSource("operators")
    void sourceFailsAfterItsElements(Operator operator) {
        IOException broken = new IOException("broken");
        explore(operator, 20, broken, trial -> {
            assertThat(assertThrows(IOException.class, () -> trial.source.forEach(trial::consume, IOException.class)))
                    .isSameAs(broken)
                    .hasNoSuppressedExceptions();
            if (keepsAll(operator) && !operator.name().startsWith("flatMapLatest")) {
                assertThat(trial.seen).hasSize(20);
            }
        });
    }

    @ParameterizedTest
    @MethodSource("operators")
    void consumerStops(Operator operator) {
        explore(operator, Integer.MAX_VALUE, null, trial -> {
            int wanted = 1 + trial.random.nextInt(10);
            trial.source.take(wanted).forEach(trial::consume);
            assertThat(trial.seen).hasSize(wanted);
        });
    }

    @ParameterizedTest
    @MethodSource("operators")
    void consumersFailureIsNeitherRetriedNorRecovered(Operator operator) {
        explore(operator, Integer.MAX_VALUE, null, trial -> {
            IOException full = new IOException("full");
            int room = 1 + trial.random.nextInt(10);
            Source<Object> stubborn =
                    trial.source.retry(RetryPolicy.attempts(3)).recover(e -> Source.just(-1));
            IOException thrown = assertThrows(
                    IOException.class,
                    () -> stubborn.forEach(element -> {
                        trial.consume(element);
                        if (trial.seen.size() == room) {
                            throw full;
                        }
                    }));
            assertThat(thrown).isSameAs(full).hasNoSuppressedExceptions();
            assertThat(trial.seen).hasSize(room);
        });
    }

    @ParameterizedTest
    @MethodSource("operators")
    void cancellationNeverLooksLikeTheEnd(Operator operator) {
        explore(operator, Integer.MAX_VALUE, null, trial -> {
            Source<Object> stubborn =
                    trial.source.retry(RetryPolicy.attempts(3)).recover(e -> Source.just(-1));
            assertThat(Weft.timeoutOrNull(ofSeconds(trial.random.nextInt(12)), () -> {
                        stubborn.forEach(trial::consume);
                        return "ended";
                    }))
                    .isNull();
        });
    }

    static Stream<Operator> bounded() {
        return operators().filter(operator -> !operator.skips());
    }

    @ParameterizedTest
    @MethodSource("bounded")
    void slowConsumerHoldsTheSourceBack(Operator operator) {
        explore(
                operator,
                Integer.MAX_VALUE,
                null,
                trial -> trial.source.take(6).forEach(element -> {
                    Weft.sleep(ofSeconds(1_000));
                    assertThat(trial.produced - 1 - (Integer) element).isLessThanOrEqualTo(operator.ahead());
                }));
    }

    @Test
    void elementsThatWereConsumedOrSkippedAreNotKept() {
        Simulation.run(1, scope -> {
            List<WeakReference<Object>> made = new ArrayList<>();
            Source<Object> source = Source.of(out -> {
                while (true) {
                    Object element = new Object();
                    made.add(new WeakReference<>(element));
                    out.yield(after(2, element));
                }
            });
            // Those that skip come first, so that the slow consumer fills the buffers of all the others.
            List<Operator> all = Stream.concat(operators().filter(Operator::skips), bounded())
                    .toList();
            for (Operator operator : all) {
                source = operator.on().apply(source, scope);
            }
            int bound = bounded().mapToInt(Operator::ahead).sum() + 2 * all.size();
            source.onEach(element -> after(10, element))
                    .drop(2L * bound)
                    .take(1)
                    .forEach(element -> {
                        System.gc();
                        assertThat(made.size()).isGreaterThan(4 * bound);
                        assertThat(made.stream()
                                        .filter(each -> !each.refersTo(null))
                                        .count())
                                .isLessThan(bound);
                    });
        });
    }

    @Test
    void sourceWhoseOwnTaskIsCancelledDoesNotSeemComplete() {
        Source<Integer> cutShort = Source.of(out -> {
            ((Task<?>) Weft.self()).cancel();
            after(1, 1);
        });
        for (Source<Integer> source : List.of(cutShort.buffer(1), cutShort.conflate(), Source.merge(cutShort))) {
            Simulation.explore(SEEDS, scope -> assertThrows(CancellationException.class, () -> source.toList()));
        }
    }
}
