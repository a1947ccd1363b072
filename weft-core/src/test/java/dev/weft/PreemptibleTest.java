package dev.weft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(NoLeaks.class)
class PreemptibleTest {
    private volatile boolean stop;

    /** Loops that never end of themselves, or not for minutes: one of each shape that the compiler tells apart. */
    @Preemptible
    @Suspends
    private long spin(int shape) {
        long x = 1;
        int[] data = new int[8];
        switch (shape) {
            case 0 -> {
                while (!stop) {
                    x++;
                }
            }
            case 1 -> {
                for (int i = Integer.MIN_VALUE; i < Integer.MAX_VALUE; i++) {
                    x += (long) Math.cbrt((double) x + i);
                }
            }
            case 2 -> {
                do {
                    new StringBuilder(x > 0 ? "a" : "b").append(x); // A frame names this object by the loop's label.
                } while (!stop);
            }
            case 3 -> {
                while (!stop) {
                    for (int each : data) {
                        x += each;
                    }
                }
            }
            case 4 -> {
                while (true) {
                    try {
                        x += data[(int) (x & 7)];
                        if (stop) {
                            break;
                        }
                    } catch (Throwable swallowed) {
                        x++;
                    }
                }
            }
            case 5 -> {
                for (int i = 0; i < data.length; i++) {
                    i -= stop ? 0 : 1;
                }
            }
            case 6 -> {
                while (!stop) {
                    switch ((int) (x++ & 3)) {
                        case 0:
                            continue;
                        case 1:
                            x += 4;
                    }
                }
            }
            default ->
                Weft.scope(scope -> {
                    while (!stop) {}
                });
        }
        return x;
    }

    @AfterEach
    void endAnyLoop() {
        stop = true;
    }

    @Test
    void everyShapeOfLoopTimesOut() {
        for (int i = 0; i <= 7; i++) {
            int shape = i;
            assertThatThrownBy(() -> Weft.call(() -> Weft.timeout(Duration.ofMillis(10), () -> spin(shape))))
                    .as("shape %d", shape)
                    .isInstanceOf(TimedOutException.class);
        }
    }

    @Test
    void aNeighbourOnTheSameThreadGetsTurnsAndCanCancelIt() {
        Manual.inOrder(scope -> {
            Task<Long> busy = scope.async(() -> spin(0));
            for (int i = 0; i < 5; i++) {
                Weft.yieldNow();
            }
            assertThat(busy.isDone()).isFalse();
            busy.cancel();
        });
    }

    @Preemptible
    @Suspends
    private void spinGuarded(List<String> log) {
        try {
            while (true) {
                if (stop) {
                    return;
                }
            }
        } finally {
            log.add("finally");
        }
    }

    @Test
    void aTryAroundTheLoopSeesTheCancellation() {
        List<String> log = new ArrayList<>();
        Weft.run(scope -> Weft.timeoutOrNull(Duration.ofMillis(5), () -> {
            spinGuarded(log);
            return 0;
        }));
        assertThat(log).containsExactly("finally");
    }

    @Test
    @Blocking
    void anInterruptCancelsAPlainCaller() {
        Thread.currentThread().interrupt();
        Throwable thrown = catchThrowable(() -> spin(0));
        assertThat(Thread.interrupted()).isTrue();
        assertThat(thrown).isInstanceOf(CancellationException.class);
    }

    @Preemptible
    @Suspends
    private static long mix(int from, int to, int[] data) {
        long x = 0;
        for (int i = from; i < to; i++) {
            if (i % 5 == 0) {
                continue;
            }
            x = x * 31 + i;
        }
        outer:
        for (int round = 0; round < 40; round++) {
            for (int i = 0; i < data.length - 1; i++) {
                x += data[i + 1] ^ i;
                if (i == 99_000 + round) {
                    continue outer;
                }
            }
        }
        return x
                + switch (data.length) {
                    case 0 -> 0;
                    default -> {
                        long steps = 0;
                        for (long n = to; n > from; n -= 3) {
                            steps += n;
                        }
                        yield steps;
                    }
                };
    }

    private static long plainMix(int from, int to, int[] data) {
        long x =
                IntStream.range(from, to).filter(i -> i % 5 != 0).asLongStream().reduce(0, (a, i) -> a * 31 + i);
        for (int round = 0; round < 40; round++) {
            x += IntStream.range(0, Math.min(data.length - 1, 99_001 + round))
                    .mapToLong(i -> data[i + 1] ^ i)
                    .sum();
        }
        for (long n = to; n > from && data.length > 0; n -= 3) {
            x += n;
        }
        return x;
    }

    @Test
    void loopsComputeWhatTheyDidInATaskOrAGenerator() {
        int[][] ranges = {{0, 0}, {5, 1}, {0, 3_000_000}, {Integer.MAX_VALUE - 100_000, Integer.MAX_VALUE}};
        for (int[] range : ranges) {
            int[] data = IntStream.range(0, range[0] == 5 ? 0 : 100_000)
                    .map(i -> i * 7)
                    .toArray();
            long expected = plainMix(range[0], range[1], data);
            assertThat(Weft.<Long, RuntimeException>call(() -> mix(range[0], range[1], data)))
                    .isEqualTo(expected);
            assertThat(LongGenerator.of(out -> out.yield(mix(range[0], range[1], data)))
                            .nextLong())
                    .isEqualTo(expected);
        }
    }

    @Preemptible
    @Suspends
    private static long turns(long from, long to) {
        long turns = 0;
        for (long i = from; i < to; i++) {
            turns++;
        }
        return turns;
    }

    @Test
    void aLoopCountedByALongTakesEveryTurnAtBothEndsOfTheRange() {
        for (long from : List.of(Long.MIN_VALUE, -5L, Long.MAX_VALUE - 300_000)) {
            assertThat(Weft.<Long, RuntimeException>call(() -> turns(from, from + 300_000)))
                    .isEqualTo(300_000);
        }
        assertThat(Weft.<Long, RuntimeException>call(() -> turns(5, 1))).isZero();
        assertThat(Weft.<Long, RuntimeException>call(
                        () -> Weft.timeoutOrNull(Duration.ofMillis(5), () -> turns(Long.MIN_VALUE, Long.MAX_VALUE))))
                .isNull();
    }

    @Preemptible
    @Suspends
    private int locked(long untilNanos) {
        synchronized (this) {
            while (System.nanoTime() < untilNanos) {}
        }
        return 1;
    }

    @Test
    void aLoopUnderAMonitorRunsUndisturbed() {
        assertThat(Weft.<Integer, RuntimeException>call(
                        () -> Weft.timeout(Duration.ofMillis(5), () -> locked(System.nanoTime() + 30_000_000))))
                .isOne();
    }
}
