package dev.weft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.runtime.stream.QuickLambda;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Scanner;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Sources that can hold nobody up are merged and zipped with no tasks. No result may show it. */
@ExtendWith(NoLeaks.class)
class QuickSourcesTest {
    private int produced;
    private volatile boolean released;

    private static Source<Integer> counting(int from, int to) {
        return Source.of(out -> {
            for (int n = from; n < to; n++) {
                out.yield(n);
            }
        });
    }

    /** Gives 6, 12 and then fails. */
    private static Source<Integer> dividing() {
        return counting(0, 3).map(n -> 12 / (2 - n));
    }

    private static int square(int n) {
        return n * n;
    }

    private static int factorial(int n) {
        return n == 0 ? 1 : n * factorial(n - 1);
    }

    private static synchronized int locked(int n) {
        return n;
    }

    @Test
    void codeThatOnlyComputesAndYieldsIsQuick() {
        Source<Object> source = Source.empty(); // Lambdas are judged only in a method that uses a source.
        List<String> words = List.of("a");
        Map<String, Integer> counts = Map.of();
        List<SuspendingConsumer<Source.Out<Object>, ?>> bodies = List.of(
                out -> out.yield("#" + Math.abs(square(produced++))),
                out -> out.yieldAll(words),
                out -> out.yield(source),
                out -> {
                    while (!released) {
                        out.yield(words.get(0).length());
                    }
                },
                out -> {
                    for (Map.Entry<String, Integer> entry : counts.entrySet()) {
                        out.yield(entry.getValue() > 0 ? entry.getKey() : null);
                    }
                });
        assertThat(bodies).allMatch(QuickLambda.class::isInstance);
    }

    @Test
    void codeThatCouldWaitBlockSpinOrCleanUpIsNot() {
        BlockingQueue<String> queue = new LinkedBlockingQueue<>();
        Iterable<String> lines = queue;
        Iterator<String> scanner = new Scanner("a");
        Source<Object> source = Source.just(1);
        Object unknown = new Object();
        List<SuspendingConsumer<Source.Out<Object>, ?>> bodies = List.of(
                out -> out.yield(queue.take()),
                out -> Weft.yieldNow(),
                out -> out.yield(scanner.next()),
                out -> out.yieldAll(lines),
                out -> out.yieldAll(source),
                out -> out.yield("#" + unknown),
                out -> out.yield("a".matches("a*")),
                out -> out.yield(factorial(3)),
                out -> out.yield(locked(3)),
                out -> {
                    for (String line : lines) {
                        out.yield(line);
                    }
                },
                out -> {
                    while (true) {
                        if (released) {
                            out.yield(1);
                        }
                    }
                },
                out -> {
                    synchronized (unknown) {
                        produced++;
                    }
                },
                out -> {
                    try {
                        out.yield(1);
                    } finally {
                        produced++;
                    }
                });
        assertThat(bodies).noneMatch(QuickLambda.class::isInstance);
    }

    @Test
    void quickSourcesStartNoTask() {
        Weft.run(scope -> {
            int tasks = Weft.dump().tasks().size();
            Source<Integer> odd = Source.range(0, 1_000).filter(n -> n % 2 == 1);
            for (Source<Integer> source :
                    List.of(Source.merge(counting(0, 1_000), odd), Source.zip(counting(0, 1_000), odd, Integer::sum))) {
                assertThat(source.map(n -> Weft.dump().tasks().size()).first()).isEqualTo(tasks);
            }
        });
    }

    @Test
    void bodyThatBlocksOrSpinsHoldsNoOtherUp() {
        BlockingQueue<Integer> queue = new LinkedBlockingQueue<>();
        Source<Integer> blocking = Source.of(out -> out.yield(queue.take()));
        Source<Integer> spinning = Source.of(out -> {
            while (!released) {}
            out.yield(3);
        });
        Source<Integer> merged = Source.merge(spinning, blocking, counting(1, 2))
                .onEach(n -> {
                    released = n >= 2;
                    queue.add(2);
                });
        assertThat(Weft.call(() -> merged.toList())).containsExactly(1, 2, 3);
    }

    private static Source<Integer> randomQuick(Random random, int from) {
        int to = from + List.of(0, 1, 8, 63, 64, 65, 128, 20_000).get(random.nextInt(8));
        int bound = 1 + random.nextInt(150);
        Source<Integer> head = random.nextBoolean() ? counting(from, to) : Source.range(from, to);
        return switch (random.nextInt(8)) {
            case 0 -> head.map(n -> n + 1);
            case 1 -> head.filter(n -> n % bound == 0);
            case 2 -> head.take(bound);
            case 3 -> head.takeWhile(n -> n < from + bound);
            case 4 -> head.drop(bound);
            case 5 -> head.dropWhile(n -> n < from + bound);
            case 6 -> head.scan(from, (last, n) -> n);
            default -> head;
        };
    }

    @Suspends
    private static <T> T sometimesWaiting(T element) {
        if (element.hashCode() % 97 == 0) {
            Weft.yieldNow();
        }
        return element;
    }

    @Suspends
    private static void checkAgainstEachAlone(int seed) {
        Random random = new Random(seed);
        Source<Integer> low = randomQuick(random, 0);
        Source<Integer> high = randomQuick(random, 100_000);
        List<Integer> lows = low.toList();
        List<Integer> highs = high.toList();
        List<Integer> merged =
                Source.merge(low, high).map(n -> sometimesWaiting(n)).toList();
        Map<Boolean, List<Integer>> parts = merged.stream().collect(Collectors.partitioningBy(n -> n < 100_000));
        assertThat(parts).as("seed %d", seed).isEqualTo(Map.of(true, lows, false, highs));
        assertThat(Source.zip(low, high, (a, b) -> sometimesWaiting(List.of(a, b)))
                        .toList())
                .as("seed %d", seed)
                .isEqualTo(IntStream.range(0, Math.min(lows.size(), highs.size()))
                        .mapToObj(i -> List.of(lows.get(i), highs.get(i)))
                        .toList());
    }

    @Test
    @Blocking
    void eachKeepsItsElementsAndTheirOrder() {
        Weft.run(scope -> {
            for (int seed = 0; seed < 200; seed++) {
                checkAgainstEachAlone(seed);
            }
        });
        for (int seed = 200; seed < 250; seed++) {
            checkAgainstEachAlone(seed);
        }
    }

    @Test
    void endlessSourceThatGivesNothingHoldsNobodyUp() {
        Source<Integer> silent = Source.<Integer>of(out -> {
                    while (true) {
                        out.yield(1);
                    }
                })
                .filter(n -> n < 0);
        try (var single = Dispatchers.single("only")) {
            Weft.call(
                    single,
                    () -> Weft.scoped(scope -> {
                        assertThat(Source.merge(silent, counting(7, 8)).first()).isEqualTo(7);
                        assertThat(Source.zip(silent, counting(0, 0), Integer::sum)
                                        .count())
                                .isZero();
                        Task<?> reader =
                                scope.launch(() -> Source.merge(silent, silent).count());
                        Weft.yieldNow();
                        reader.cancel();
                        return null;
                    }));
        }
    }

    @Test
    void bodyRunsNoFurtherAheadThanATaskWould() {
        Source<Integer> endless = Source.of(out -> {
            while (true) {
                out.yield(++produced);
            }
        });
        Weft.run(scope -> Source.merge(endless)
                .take(1_000)
                .forEach(n -> assertThat(produced - n).isBetween(0, 64)));
    }

    @Test
    void failureComesAfterTheElementsBeforeIt() {
        for (Source<Integer> source :
                List.of(Source.merge(dividing()), Source.zip(counting(0, 1_000), dividing(), (n, result) -> result))) {
            List<Integer> seen = new ArrayList<>();
            assertThatThrownBy(() -> Weft.run(scope -> source.forEach(seen::add)))
                    .isInstanceOf(ArithmeticException.class)
                    .hasNoSuppressedExceptions();
            assertThat(seen).containsExactly(6, 12);
        }
    }

    @Test
    void failureAheadOfTheConsumerIsNotLost() {
        for (Source<Integer> source :
                List.of(Source.merge(dividing()).take(1), Source.zip(counting(0, 1), dividing(), Integer::sum))) {
            assertThatThrownBy(() -> Weft.call(() -> source.toList())).isInstanceOf(ArithmeticException.class);
        }
        IOException full = new IOException("full");
        assertThatThrownBy(() -> Weft.run(scope -> Source.merge(dividing()).forEach(n -> {
                    throw full;
                })))
                .isSameAs(full);
        assertThat(full.getSuppressed()).singleElement().isInstanceOf(ArithmeticException.class);
    }

    @Test
    void consumerCannotYieldForTheBody() {
        Object[] leaked = new Object[1];
        Source<Object> source = Source.of(out -> {
            leaked[0] = out;
            out.yield(1);
        });
        assertThatThrownBy(() ->
                        Weft.run(scope -> Source.merge(source).forEach(n -> ((Source.Out<?>) leaked[0]).yield(null))))
                .hasMessageContaining("Only the task that runs a source's body may yield");
    }
}
