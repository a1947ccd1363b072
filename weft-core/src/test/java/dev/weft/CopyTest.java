package dev.weft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.LinkedList;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CopyTest {
    @Suspends
    private static void pairs(Iterable<Integer> source, Generator.Out<String> out) {
        for (int first : source) {
            for (char second : new char[] {'a', 'b'}) {
                for (int third : source) {
                    out.yield("" + first + second + third);
                }
            }
        }
        out.yieldAll(List.of("y", "z"));
    }

    @Test
    @SuppressWarnings("JdkObsolete") // A list without random access.
    void aCopyTakenAtAnyPointGivesTheRestAndLeavesTheOriginalAlone() {
        List<Integer> three = List.of(1, 2, 3);
        for (Iterable<Integer> source : List.<Iterable<Integer>>of(
                three, new LinkedList<>(three), new TreeSet<>(three), new ArrayDeque<>(three))) {
            List<String> all =
                    Generator.<String>of(out -> pairs(source, out)).stream().toList();
            Generator<String> original = Generator.of(out -> pairs(source, out));
            for (int i = 0; i < all.size(); i++) {
                assertThat(original.copy().copy().stream()).isEqualTo(all.subList(i, 20));
                assertThat(original.hasNext()).isTrue();
                assertThat(original.copy().stream()).isEqualTo(all.subList(i, 20));
                assertThat(original.next()).isEqualTo(all.get(i));
            }
            assertThat(original.hasNext()).isFalse();
            assertThat(original.copy().hasNext()).isFalse();
        }
    }

    @Test
    void variablesAreDuplicatedAndObjectsShared() {
        Coroutine<Integer, String> adder = Coroutine.of((self, first) -> {
            List<Integer> seen = new ArrayList<>(List.of(first));
            for (int sum = first; ; ) {
                int next = self.yield(sum + " " + seen);
                sum += next;
                seen.add(next);
            }
        });
        adder.resume(1);
        Coroutine<Integer, String> copy = adder.copy();
        assertThat(copy.resume(10)).isEqualTo("11 [1, 10]");
        assertThat(adder.resume(100)).isEqualTo("101 [1, 10, 100]");
        assertThat(copy.id()).isNotEqualTo(adder.id());
    }

    @Suspends
    private static String wide(Coroutine.Self<Integer, String> self, long n) {
        long a = n + 1, b = n + 2, c = n + 3, d = n + 4, e = n + 5, f = n + 6;
        double g = n + 0.5;
        String o = "o" + n, p = o + 1, q = o + 2, r = o + 3, s = o + 4, t = o + 5, u = o + 6, v = o + 7, w = o + 8;
        for (int each : List.of(1, 2)) {
            g += each * self.yield("");
            w += g;
        }
        return String.join(" ", "" + (a + b + c + d + e + f + g), o, p, q, r, s, t, u, v, w);
    }

    @Test
    void aFrameTooWideForFieldsIsDuplicatedToo() {
        Coroutine<Integer, String> original = Coroutine.of((self, n) -> wide(self, n));
        original.resume(0);
        Coroutine<Integer, String> copy = original.copy();
        copy.resume(100);
        original.resume(1);
        assertThat(copy.resume(100)).isEqualTo("321.5 o0 o01 o02 o03 o04 o05 o06 o07 o08100.5300.5");
        assertThat(original.resume(1)).isEqualTo("24.5 o0 o01 o02 o03 o04 o05 o06 o07 o081.53.5");
    }

    @Suspends
    private static int descend(int depth, Generator.Out<Integer> out) {
        int sum = 0;
        for (int each : List.of(depth, 1)) {
            if (each > 1) {
                out.yield(each);
                sum += descend(depth - 1, out);
            }
            sum++;
        }
        return sum;
    }

    @Test
    void aCopyOfAnyDepthNeedsNoStack() {
        Generator<Integer> original = Generator.of(out -> out.yield(descend(50_000, out)));
        while (original.next() > 2) {}
        assertThat(original.copy().stream()).containsExactly(100_000);
        assertThat(original.stream()).containsExactly(100_000);
    }

    @Test
    void eachCopyRunsFinallyForItself() {
        AtomicInteger finished = new AtomicInteger();
        Generator<Integer> original = Generator.of(out -> {
            try {
                out.yieldAll(List.of(1, 2));
            } finally {
                finished.incrementAndGet();
            }
        });
        original.next();
        original.copy().close();
        assertThat(finished).hasValue(1);
        assertThat(original.stream()).containsExactly(2);
        assertThat(finished).hasValue(2);
    }

    @Test
    void aLoopOverAnotherIterableIsRefusedOnlyWhileItLasts() {
        Iterable<Integer> opaque = () -> IntStream.of(1).iterator();
        Generator<Integer> generator = Generator.of(out -> {
            for (int each : opaque) {
                out.yield(each);
            }
            out.yieldAll(List.of(2, 3));
        });
        generator.next();
        assertThatIllegalStateException()
                .isThrownBy(generator::copy)
                .withMessageContainingAll("for-each", "CopyTest.java:", "not a Collection");
        assertThat(generator.next()).isEqualTo(2);
        assertThat(generator.copy().stream()).containsExactly(3);
    }

    @Test
    void aCollectionThatHasShrunkIsRefused() {
        List<Integer> source = new ArrayList<>(List.of(1, 2));
        Generator<Integer> generator = Generator.of(out -> out.yieldAll(source));
        generator.next();
        source.clear();
        assertThatThrownBy(generator::copy).isInstanceOf(ConcurrentModificationException.class);
    }

    @Test
    void oneThatIsRunningOrStackfulIsRefused() {
        AtomicReference<Generator<Object>> self = new AtomicReference<>();
        self.set(Generator.of(out -> out.yield(self.get().copy())));
        assertThatIllegalStateException().isThrownBy(self.get()::next).withMessageContaining("running");
        assertThatIllegalStateException()
                .isThrownBy(Generator.stackful(out -> {})::copy)
                .withMessageContaining("stackful");
    }
}
