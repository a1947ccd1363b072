package dev.weft.benchmarks.generators;

import dev.weft.Coroutine;
import dev.weft.Generator;
import dev.weft.LongGenerator;
import dev.weft.benchmarks.KotlinWarmUp;
import dev.weft.benchmarks.report.Row;
import java.util.List;
import java.util.function.Supplier;
import org.openjdk.jmh.annotations.Setup;

/**
 * A row whose JVM has first run a dozen other bodies, in Weft and in Kotlin, and in each way of consuming them. The code
 * that all generators share then has the profile that it has in a real program.
 */
public abstract class WarmedRow extends Row {
    private static final int ROUNDS = 300;
    private static final List<String> WORDS = List.of("warp weft loom reed heddle shuttle bobbin twill".split(" "));

    private static final List<Supplier<Generator<Object>>> OBJECTS = List.of(
            () -> Generator.of(out -> out.yieldAll(WORDS)),
            () -> Generator.of(out -> out.yieldAll(lengths())),
            () -> Generator.of(out -> {
                out.yield("first");
                out.yield("second");
            }),
            () -> Generator.of(out -> {
                for (String word : WORDS) {
                    out.yield(word.isEmpty());
                }
            }),
            () -> Generator.of(out -> {
                for (int length : lengths()) {
                    out.yield((char) length);
                }
            }),
            () -> Generator.of(out -> {
                for (int i = WORDS.size(); i > 0; i--) {
                    out.yield(WORDS.get(i - 1));
                }
            }));

    private long seen;

    private static Generator<Integer> lengths() {
        return Generator.of(out -> {
            for (String word : WORDS) {
                out.yield(word.length());
            }
        });
    }

    private static LongGenerator powers() {
        return LongGenerator.of(out -> {
            for (long n = 1; n < 1L << 40; n *= 2) {
                out.yield(n);
            }
        });
    }

    private static LongGenerator fibonacci() {
        return LongGenerator.of(out -> {
            for (long a = 0, b = 1; a < 1_000_000; b += a, a = b - a) {
                out.yield(a);
            }
        });
    }

    private static LongGenerator collatz() {
        return LongGenerator.of(out -> {
            for (long n = 27; n != 1; n = n % 2 == 0 ? n / 2 : 3 * n + 1) {
                out.yield(n);
            }
        });
    }

    @Setup
    public void runOtherBodies() {
        for (int round = 0; round < ROUNDS; round++) {
            pull();
            push();
            resume();
            seen += KotlinWarmUp.run(WORDS);
        }
    }

    private void pull() {
        for (Supplier<Generator<Object>> each : OBJECTS) {
            for (Object element : each.get()) {
                seen += element.hashCode();
            }
            each.get().forEach(element -> seen++);
        }
        for (LongGenerator numbers : List.of(powers(), fibonacci(), collatz())) {
            while (numbers.hasNext()) {
                seen += numbers.nextLong();
            }
        }
    }

    private void push() {
        lengths().forEach(length -> seen += length);
        lengths().forEach(length -> seen ^= length);
        seen += lengths().stream().map(length -> length + 1).toList().size();
        seen += powers().stream().sum();
        seen += fibonacci().stream().filter(n -> n % 2 == 0).count();
        seen += collatz().stream().map(n -> -n).min().orElseThrow();
        collatz().stream().forEach(n -> seen -= n);
    }

    private void resume() {
        List<Coroutine<Integer, Integer>> all = List.of(
                Coroutine.of((self, first) -> self.yield(self.yield(first))),
                Coroutine.of((self, first) -> first + self.yield(1) + self.yield(2)),
                Coroutine.of((self, first) -> self.yield(-first) * self.yield(first)));
        for (Coroutine<Integer, Integer> each : all) {
            while (each.state() != Coroutine.State.DONE) {
                seen += each.resume(3);
            }
        }
    }
}
