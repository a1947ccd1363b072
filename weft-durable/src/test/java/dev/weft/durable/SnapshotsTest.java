package dev.weft.durable;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Coroutine;
import dev.weft.DoubleGenerator;
import dev.weft.Generator;
import dev.weft.IntGenerator;
import dev.weft.Suspends;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

@SuppressWarnings({"UnusedLabel", "LabelledBreakTarget"}) // Labels name suspension points.
class SnapshotsTest {
    private static final List<String> CLOSED = new CopyOnWriteArrayList<>();

    private final Snapshots snapshots = Snapshots.builder().build();

    @Durable("descend")
    @Suspends
    static long descend(Generator.Out<Integer> out, int depth) {
        if (depth == 0) {
            out.yield(0);
            return 0;
        }
        long below = descend(out, depth - 1);
        rising:
        out.yield((int) below + 1);
        return below + 1;
    }

    @Durable("sum")
    @Suspends
    static int sum(Coroutine.Self<Integer, Integer> self, int first) {
        int total = first;
        try {
            for (Integer next = total; next != null; total += next == null ? 0 : next) {
                next = self.yield(total);
            }
            return -total;
        } finally {
            CLOSED.add("sum " + total);
        }
    }

    @Durable
    @Suspends
    static <T> void each(Generator.Out<T> out, Iterable<T> source) {
        for (T element : source) {
            out.yield(element);
        }
    }

    @Durable
    @Suspends
    static void doubling(Generator.Out<Integer> out, List<Integer> numbers) {
        int next = 1;
        for (int number : numbers) {
            out.yield(number);
            if (next < numbers.size()) {
                numbers.set(next++, 2 * number);
            }
        }
    }

    @Durable
    @Suspends
    static void ints(IntGenerator.Out out) {
        for (int i = -2; ; i++) {
            out.yield(i);
        }
    }

    @Durable
    @Suspends
    static void halves(DoubleGenerator.Out out) {
        for (double d = 0.5; ; d /= 2) {
            out.yield(d);
        }
    }

    @Suspends
    static void plain(Generator.Out<Integer> out) {
        descend(out, 0);
    }

    private <T> T copy(T coroutine) {
        return snapshots.load(snapshots.save(coroutine));
    }

    @Test
    void framesAtAnyDepthResume() {
        Generator<Integer> generator = Generator.of(out -> descend(out, 500));
        for (int expected = 0; expected <= 500; expected++) {
            assertThat(generator.next()).isEqualTo(expected);
            generator = expected % 50 == 0 ? copy(generator) : generator;
        }
        assertThat(generator.hasNext()).isFalse();
        assertThat(copy(generator).hasNext()).isFalse();
    }

    @Test
    void anElementThatWasYieldedAndNotTakenIsKept() {
        Generator<String> generator = Generator.of(out -> each(out, List.of("a", "b")));
        IntGenerator ints = IntGenerator.of(SnapshotsTest::ints);
        DoubleGenerator halves = DoubleGenerator.of(SnapshotsTest::halves);
        assertThat(generator.hasNext() && ints.hasNext() && halves.hasNext()).isTrue();
        assertThat(copy(generator).stream()).containsExactly("a", "b");
        assertThat(copy(ints).stream().limit(2)).containsExactly(-2, -1);
        assertThat(copy(halves).stream().limit(2)).containsExactly(0.5, 0.25);
    }

    @Test
    void aCoroutineReturnsAPrimitiveThroughARootThatWasNotStored() {
        for (Coroutine.Body<Integer, Integer> body :
                List.<Coroutine.Body<Integer, Integer>>of(SnapshotsTest::sum, (self, first) -> sum(self, first))) {
            Coroutine<Integer, Integer> original = Coroutine.of(body);
            assertThat(original.resume(1)).isEqualTo(1);
            Coroutine<Integer, Integer> loaded = copy(copy(original));
            assertThat(loaded.resume(10)).isEqualTo(11);
            assertThat(original.resume(2)).isEqualTo(3);
            assertThat(loaded.copy().resume(null)).isEqualTo(-11);
            loaded.close();
            assertThat(CLOSED).endsWith("sum 11", "sum 11");
        }
    }

    @Test
    void aLoopOverASetGoesOnInTheOrderThatItBegan() {
        Set<Integer> spread = new HashSet<>(1 << 12); // A set rebuilt at its default size would iterate differently.
        spread.addAll(List.of(1, 17, 2, 18, 1000));
        Generator<Integer> generator = Generator.of(out -> each(out, spread));
        generator.next();
        Generator<Integer> loaded = copy(generator);
        assertThat(loaded.stream().toList())
                .hasSize(4)
                .isEqualTo(generator.stream().toList());
    }

    @Test
    void aLoopOverAListSeesLaterWritesToIt() {
        Generator<Integer> generator = Generator.of(out -> doubling(out, new ArrayList<>(List.of(1, 0, 0))));
        generator.next();
        assertThat(copy(generator).stream()).containsExactly(2, 4);
    }

    @Test
    void aLoopOverAConcurrentCollectionKeepsWhatItsIteratorHad() {
        Collection<Integer> numbers = new CopyOnWriteArrayList<>(List.of(1, 2, 3));
        Generator<Integer> generator = Generator.of(out -> each(out, numbers));
        generator.next();
        numbers.clear();
        assertThat(copy(generator).stream()).containsExactly(2, 3);
        assertThat(generator.stream()).containsExactly(2, 3);
    }

    @Test
    void describeShowsEachFrameAndItsLocals() {
        Generator<Integer> generator = Generator.of(out -> descend(out, 2));
        generator.next();
        generator.next();
        assertThat(snapshots.describe(snapshots.save(generator)).replaceAll(", line \\d+", ""))
                .isEqualTo("""
                Generator, suspended
                  descend at "rising" in Generator.Out.yield
                    Out<Integer> out = port()
                    int depth = 1
                    long below = 0
                  descend at "descend" in SnapshotsTest.descend
                    Out<Integer> out = port()
                    int depth = 2""");
    }

    @Test
    void whatCannotBeStoredSaysWhy() {
        assertRefused(Generator.of(out -> descend(null, 0)), "has not started");
        assertRefused("text", "is no generator or coroutine");
        assertRefused(
                SnapshotsTest.<Integer>started(SnapshotsTest::plain),
                "SnapshotsTest.plain(SnapshotsTest.java:",
                "not @Durable");
        assertRefused(started(out -> out.yield(1)), "in a lambda");
        assertRefused(SnapshotsTest.<Integer>started(out -> System.out.print(descend(out, 0))), "in a lambda");
        assertRefused(started(out -> out.yieldAll(List.of(1))), "Use a for-each loop");
        assertRefused(
                SnapshotsTest.<Path>started(out -> each(out, Path.of("a", "b"))), "for element", "not a Collection");
        try (Generator<Integer> stackful = Generator.stackful(out -> out.accept(1))) {
            assertRefused(stackful, "stackful");
        }
    }

    private static <T> Generator<T> started(Generator.Body<T> body) {
        Generator<T> generator = Generator.of(body);
        generator.next();
        return generator;
    }

    private void assertRefused(Object coroutine, String... reasons) {
        assertThatThrownBy(() -> snapshots.save(coroutine))
                .isInstanceOf(SnapshotException.class)
                .hasMessageContainingAll(reasons);
    }
}
