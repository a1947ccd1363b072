package dev.weft.integration.streams;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Source;
import dev.weft.Suspends;
import dev.weft.TimedOutException;
import dev.weft.Weft;
import dev.weft.test.Simulation;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Sources on the virtual clock, and a check of when their elements come. */
final class Timelines {
    static final int SEEDS = 40;

    private Timelines() {}

    /** Yields each number when the clock shows that many seconds. */
    static Source<Integer> at(int... seconds) {
        return Source.of(out -> {
            for (int second : seconds) {
                Weft.sleep(ofSeconds(second).minus(Simulation.elapsed()));
                out.yield(second);
            }
        });
    }

    static <T> Source<T> thenFail(Source<T> source) {
        return Source.of(out -> {
            out.yieldAll(source);
            throw new IllegalStateException("broken");
        });
    }

    static Source<Integer> counting(AtomicInteger produced) {
        return Source.of(out -> {
            while (true) {
                out.yield(produced.incrementAndGet());
            }
        });
    }

    @Suspends
    static <T> T after(int seconds, T value) {
        Weft.sleep(ofSeconds(seconds));
        return value;
    }

    /** Under each schedule, the source gives each element, or fails, at the second that follows its {@code @}. */
    static void expect(Source<?> source, String... timeline) {
        Simulation.explore(SEEDS, scope -> {
            List<String> seen = new ArrayList<>();
            try {
                source.forEach(
                        element -> seen.add(element + "@" + Simulation.elapsed().toSeconds()));
            } catch (IllegalStateException | TimedOutException failure) {
                seen.add(failure.getMessage() + "@" + Simulation.elapsed().toSeconds());
            }
            assertThat(seen).containsExactly(timeline);
        });
    }
}
