package dev.weft.integration.streams;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static reactor.adapter.JdkFlowAdapter.publisherToFlowPublisher;

import dev.weft.Dispatchers;
import dev.weft.RetryPolicy;
import dev.weft.Source;
import dev.weft.Suspends;
import dev.weft.TimedOutException;
import dev.weft.Weft;
import dev.weft.test.Simulation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.LongSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.test.scheduler.VirtualTimeScheduler;

/** Builds random pipelines in Weft and in Reactor, and compares what they give. */
class ReactorDifferentialTest {
    /** For a longer search, run with {@code -Dweft.streams.seeds=1000}. */
    private static final int SEEDS = 60 * Integer.getInteger("weft.streams.seeds", 25);

    /** One pipeline, written both ways. */
    private record Pipeline(String text, Source<Integer> source, Flux<Integer> flux) {
        Pipeline then(String step, UnaryOperator<Source<Integer>> weft, UnaryOperator<Flux<Integer>> reactor) {
            return new Pipeline(text + "." + step, weft.apply(source), reactor.apply(flux));
        }
    }

    @Suspends
    private static <T> T yielding(T value) {
        Weft.yieldNow();
        return value;
    }

    private static int failAt(int bad, int n) {
        if (n % 11 == bad) {
            throw new IllegalStateException("bad " + n);
        }
        return n;
    }

    private static Pipeline origin(Random random) {
        List<Integer> list = random.ints(random.nextInt(random.nextInt(5) == 0 ? 300 : 12), 0, 9)
                .boxed()
                .toList();
        Flux<Integer> flux = Flux.fromIterable(list).hide();
        int prefetch = 1 + random.nextInt(8);
        return switch (random.nextInt(4)) {
            case 0 -> new Pipeline("from(" + list + ")", Source.from(list), flux);
            case 1 -> new Pipeline("of(" + list + ")", Source.of(out -> out.yieldAll(list)), flux);
            case 2 ->
                new Pipeline("publisher(" + list + ")", Source.from(publisherToFlowPublisher(flux), prefetch), flux);
            default ->
                new Pipeline(
                        "range(" + list.size() + ")",
                        Source.range(0, list.size()),
                        Flux.range(0, list.size()).hide());
        };
    }

    /**
     * Whether an operator that runs ahead meets a failure before its consumer stops is a race in both libraries. So a
     * pipeline has either failures or such operators.
     */
    private static Pipeline pipeline(Random random, int depth, boolean fails) {
        Pipeline pipeline = origin(random);
        for (int steps = random.nextInt(6); steps > 0; steps--) {
            if (random.nextInt(3) > 0) {
                pipeline = inStep(pipeline, random, depth, fails);
            } else {
                pipeline = fails ? failing(pipeline, random, depth) : ahead(pipeline, random, depth);
            }
        }
        return pipeline;
    }

    private static Pipeline inner(Random random, int depth, boolean fails) {
        return depth > 0 ? pipeline(random, depth - 1, fails) : origin(random);
    }

    private static Pipeline inStep(Pipeline p, Random random, int depth, boolean fails) {
        int k = random.nextInt(6);
        Pipeline other = inner(random, depth, fails);
        return switch (random.nextInt(15)) {
            case 0 -> p.then("map " + k, s -> s.map(n -> n + k), f -> f.map(n -> n + k));
            case 1 -> p.then("waitingMap", s -> s.map(n -> yielding(n / 2)), f -> f.map(n -> n / 2));
            case 2 -> p.then("filter " + k, s -> s.filter(n -> n % 6 != k), f -> f.filter(n -> n % 6 != k));
            case 3 -> p.then("waitingFilter " + k, s -> s.filter(n -> yielding(n > k)), f -> f.filter(n -> n > k));
            case 4 -> p.then("take " + 4 * k, s -> s.take(4L * k), f -> f.take(4L * k));
            case 5 -> p.then("takeWhile " + k, s -> s.takeWhile(n -> n != k), f -> f.takeWhile(n -> n != k));
            case 6 -> p.then("drop " + k, s -> s.drop(k), f -> f.skip(k));
            case 7 -> p.then("dropWhile " + k, s -> s.dropWhile(n -> n != k), f -> f.skipWhile(n -> n != k));
            case 8 -> p.then("distinctUntilChanged", Source::distinctUntilChanged, Flux::distinctUntilChanged);
            case 9 ->
                p.then("scan " + k, s -> s.scan(k, (a, n) -> (a + n) % 13), f -> f.scan(k, (a, n) -> (a + n) % 13));
            case 10 ->
                p.then(
                        "concat(" + other.text + ")",
                        s -> Source.concat(s, other.source),
                        f -> f.concatWith(other.flux));
            case 11 ->
                p.then(
                        "flatMap(" + other.text + ")",
                        s -> s.flatMap(n -> other.source.take(n % 4).map(m -> m + n)),
                        f -> f.concatMap(n -> other.flux.take(n % 4).map(m -> m + n)));
            case 12 ->
                p.then(
                        "transform",
                        s -> s.transform((n, out) ->
                                out.yieldAll(IntStream.range(0, n % 3).boxed().toList())),
                        f -> f.concatMap(n -> Flux.range(0, n % 3)));
            case 13 -> p.then("timeout", s -> s.timeout(ofDays(1)), f -> f);
            default -> p.then("onCompletion", s -> s.onCompletion(cause -> yielding(cause)), f -> f);
        };
    }

    private static Pipeline failing(Pipeline p, Random random, int depth) {
        int k = random.nextInt(6);
        Pipeline other = inner(random, depth, true);
        return switch (random.nextInt(4)) {
            case 0, 1 -> p.then("failAt " + k, s -> s.map(n -> failAt(k, n)), f -> f.map(n -> failAt(k, n)));
            case 2 -> p.then("retry " + k / 2, s -> s.retry(RetryPolicy.attempts(k / 2 + 1)), f -> f.retry(k / 2));
            default ->
                p.then(
                        "recover(" + other.text + ")",
                        s -> s.recover(e -> other.source),
                        f -> f.onErrorResume(e -> other.flux));
        };
    }

    private static Pipeline ahead(Pipeline p, Random random, int depth) {
        int k = 1 + random.nextInt(5);
        Pipeline other = inner(random, depth, false);
        return switch (random.nextInt(8)) {
            case 0 -> p.then("buffer " + k, s -> s.buffer(k), f -> f.limitRate(k));
            case 1 -> p.then("runOn", s -> s.runOn(Dispatchers.io()), f -> f);
            case 2 ->
                p.then(
                        "batch " + k,
                        s -> s.batch(k).map(list -> list.hashCode() & 15),
                        f -> f.buffer(k).map(list -> list.hashCode() & 15));
            case 3 ->
                p.then(
                        "timedBatch " + k,
                        s -> s.batch(k, ofDays(1)).map(list -> list.hashCode() & 15),
                        f -> f.buffer(k).map(list -> list.hashCode() & 15));
            case 4 ->
                p.then(
                        "mapParallel " + k,
                        s -> s.mapParallel(k, n -> yielding(n + 1)),
                        f -> f.flatMapSequential(n -> Mono.just(n + 1), k));
            case 5 ->
                p.then(
                        "zip(" + other.text + ")",
                        s -> Source.zip(s, other.source, (a, b) -> a + 2 * b),
                        f -> Flux.zip(f, other.flux, (a, b) -> a + 2 * b));
            case 6 ->
                p.then(
                        "sortedMerge(" + other.text + ")",
                        s -> sorted(Source.merge(s, other.source)),
                        f -> Flux.merge(f, other.flux).sort());
            default ->
                p.then(
                        "sortedFlatMap " + k,
                        s -> sorted(s.flatMap(k, n -> Source.range(0, n % 4))),
                        f -> f.flatMap(n -> Flux.range(0, n % 4), k).sort());
        };
    }

    private static Source<Integer> sorted(Source<Integer> source) {
        return Source.of(out -> out.yieldAll(source.toList().stream().sorted().toList()));
    }

    private static String describe(Throwable failure) {
        return failure instanceof TimedOutException || failure instanceof TimeoutException
                ? "timeout"
                : failure.getMessage();
    }

    @Suspends
    private static List<String> signals(Source<Integer> source, LongSupplier clock) {
        List<String> seen = new ArrayList<>();
        try {
            source.forEach(n -> seen.add(n + "@" + clock.getAsLong()));
            seen.add("end@" + clock.getAsLong());
        } catch (IllegalStateException | TimedOutException failure) {
            seen.add(describe(failure) + "@" + clock.getAsLong());
        }
        return seen;
    }

    /** The list fills as the flux signals. */
    private static List<String> signals(Flux<Integer> flux, LongSupplier clock) {
        List<String> seen = new ArrayList<>();
        flux.subscribe(
                n -> seen.add(n + "@" + clock.getAsLong()),
                failure -> seen.add(describe(failure) + "@" + clock.getAsLong()),
                () -> seen.add("end@" + clock.getAsLong()));
        return seen;
    }

    @Test
    void untimedPipelinesGiveTheSameElementsAndEnding() {
        for (int seed = 1; seed <= SEEDS; seed++) {
            boolean fails = seed % 2 == 0;
            Pipeline pipeline = pipeline(new Random(seed * 0x9E3779B97F4A7C15L), 1, fails);
            List<String> expected = signals(pipeline.flux, () -> 0);
            List<String> simulated =
                    Simulation.options().isolated().call(seed, scope -> signals(pipeline.source, () -> 0));
            assertThat(simulated).as("seed %d: %s", seed, pipeline.text).isEqualTo(expected);
            if (!fails) {
                assertThat(Weft.call(() -> signals(pipeline.source, () -> 0)))
                        .as("seed %d, on real threads: %s", seed, pipeline.text)
                        .isEqualTo(expected);
            }
        }
    }

    /** Gives a few elements, each after a whole number of units, and ends after one more such gap. */
    private static Pipeline spaced(Random random, long unit, VirtualTimeScheduler time) {
        List<Integer> gaps = random.ints(2 + random.nextInt(8), 1, 9).boxed().toList();
        int last = gaps.size() - 1;
        return new Pipeline(
                "spaced(" + gaps + ")",
                Source.range(0, last + 1)
                        .onEach(i -> Weft.sleep(ofMillis(gaps.get(i) * unit)))
                        .filter(i -> i < last),
                Flux.range(0, last + 1)
                        .concatMap(i ->
                                Mono.delay(ofMillis(gaps.get(i) * unit), time).thenReturn(i))
                        .filter(i -> i < last));
    }

    /** The units are primes, so that no two timers fall due together and leave the order open. */
    private static Pipeline timed(Random random, VirtualTimeScheduler time) {
        Pipeline p = spaced(random, 1_009, time);
        Pipeline other = spaced(random, 701, time);
        int k = 1 + random.nextInt(4);
        Duration d = ofMillis(1_499L * k);
        return switch (random.nextInt(11)) {
            case 0 -> p.then("debounce " + d, s -> s.debounce(d), f -> f.sampleTimeout(n -> Mono.delay(d, time)));
            case 1 -> p.then("sample " + d, s -> s.sample(d), f -> f.sample(Flux.interval(d, time)));
            case 2 -> p.then("timeout " + d, s -> s.timeout(d), f -> f.timeout(d, time));
            case 3 ->
                p.then(
                        "batch " + k + " " + d,
                        s -> s.batch(k, d).map(List::hashCode),
                        f -> f.bufferTimeout(k, d, time).map(List::hashCode));
            case 4 -> p.then("merge " + other.text, s -> Source.merge(s, other.source), f -> f.mergeWith(other.flux));
            case 5 ->
                p.then(
                        "combine " + other.text,
                        s -> Source.combine(s, other.source, (a, b) -> 10 * a + b),
                        f -> Flux.combineLatest(f, other.flux, (a, b) -> 10 * a + b));
            case 6 ->
                p.then(
                        "zip " + other.text,
                        s -> Source.zip(s, other.source, (a, b) -> 10 * a + b),
                        f -> Flux.zip(f, other.flux, (a, b) -> 10 * a + b));
            case 7 ->
                p.then(
                        "flatMapLatest " + other.text,
                        s -> s.flatMapLatest(n -> other.source.map(m -> 10 * n + m)),
                        f -> f.switchMap(n -> other.flux.map(m -> 10 * n + m)));
            case 8 ->
                p.then(
                        "flatMap " + other.text,
                        s -> s.flatMap(16, n -> other.source.map(m -> 10 * n + m)),
                        f -> f.flatMap(n -> other.flux.map(m -> 10 * n + m), 16));
            case 9 ->
                p.then(
                        "mapLatest " + d,
                        s -> s.mapLatest(n -> {
                            Weft.sleep(d);
                            return n;
                        }),
                        f -> f.switchMap(n -> Mono.delay(d, time).thenReturn(n)));
            default ->
                new Pipeline(
                        "interval " + d,
                        Source.interval(d).take(k).map(Long::intValue),
                        Flux.interval(d, time).take(k).map(Long::intValue));
        };
    }

    @Test
    void timedPipelinesGiveThemAtTheSameTimes() {
        for (int seed = 1; seed <= SEEDS / 2; seed++) {
            VirtualTimeScheduler time = VirtualTimeScheduler.create();
            Pipeline pipeline = timed(new Random(seed * 0x9E3779B97F4A7C15L), time);
            List<String> expected = signals(pipeline.flux, () -> time.now(TimeUnit.MILLISECONDS));
            time.advanceTimeBy(Duration.ofMinutes(5));
            List<String> actual = Simulation.call(
                    seed,
                    scope -> signals(pipeline.source, () -> Simulation.elapsed().toMillis()));
            assertThat(actual).as("seed %d: %s", seed, pipeline.text).isEqualTo(expected);
        }
    }
}
