package dev.weft.integration.streams;

import static dev.weft.integration.streams.Timelines.SEEDS;
import static dev.weft.integration.streams.Timelines.after;
import static dev.weft.integration.streams.Timelines.at;
import static dev.weft.integration.streams.Timelines.counting;
import static dev.weft.integration.streams.Timelines.expect;
import static dev.weft.integration.streams.Timelines.thenFail;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Cancelled;
import dev.weft.Source;
import dev.weft.Task;
import dev.weft.Weft;
import dev.weft.test.CoroutineAssertions;
import dev.weft.test.Simulation;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** The operators that involve time or tasks, on the virtual clock and under many schedules. */
class SourceTimingTest {
    @Test
    void debounceWaitsForQuiet() {
        expect(at(1, 2, 3, 10, 20, 21).debounce(ofSeconds(3)), "3@6", "10@13", "21@21");
        expect(thenFail(at(1, 2)).debounce(ofSeconds(3)), "2@2", "broken@2");
        expect(at().debounce(ofSeconds(3)));
    }

    @Test
    void batchEndsBySizeByTimeOrWithTheSource() {
        expect(at(1, 2, 3, 4, 6, 20, 21).batch(3, ofSeconds(5)), "[1, 2, 3]@3", "[4, 6]@9", "[20, 21]@21");
        expect(thenFail(at(1, 2)).batch(3, ofSeconds(5)), "[1, 2]@2", "broken@2");
    }

    @Test
    void batchLosesNothingThatComesAsItsTimeRunsOut() {
        Simulation.explore(
                SEEDS,
                scope -> assertThat(at(1, 2, 3, 4, 5, 6, 7)
                                .batch(10, ofSeconds(2))
                                .flatMap(batch -> Source.from(batch))
                                .toList())
                        .containsExactly(1, 2, 3, 4, 5, 6, 7));
    }

    @Test
    void mapLatestCancelsStaleWork() {
        expect(at(1, 2, 10, 11).mapLatest(n -> after(3, n)), "2@5", "11@14");
    }

    @Test
    void mapLatestGivesASlowConsumerTheNewest() {
        expect(at(1, 2, 3, 4).mapLatest(n -> n).map(n -> after(10, n)), "1@11", "4@21");
    }

    @Test
    void mergeInterleavesByTime() {
        expect(Source.merge(at(1, 4), at(2, 3, 5)), "1@1", "2@2", "3@3", "4@4", "5@5");
        expect(Source.merge(thenFail(at(2)), at(1, 100)), "1@1", "2@2", "broken@2");
        expect(Source.merge(List.of()));
    }

    @Test
    void flatMapRunsAtMostSoManyAtOnce() {
        Source<Integer> delays = Source.from(List.of(5, 1, 2, 4));
        expect(delays.flatMap(2, n -> Source.of(out -> out.yield(after(n, n)))), "1@1", "2@3", "5@5", "4@7");
        expect(delays.flatMap(n -> Source.of(out -> out.yield(after(n, n)))), "5@5", "1@6", "2@8", "4@12");
    }

    @Test
    void mapParallelOverlapsAndKeepsOrder() {
        expect(Source.from(List.of(3, 1, 2, 4)).mapParallel(3, n -> after(n, n)), "3@3", "1@3", "2@3", "4@7");
    }

    @Test
    void mapParallelFailsWithoutWaitingForEarlierElements() {
        Source<Integer> source = Source.from(List.of(100, 1)).mapParallel(2, n -> {
            if (after(n, n) == 1) {
                throw new IllegalStateException("broken");
            }
            return n;
        });
        expect(source, "broken@1");
    }

    @Test
    void operatorsRunAheadByExactlyWhatTheyState() {
        Simulation.explore(SEEDS, scope -> {
            AtomicInteger buffered = new AtomicInteger();
            counting(buffered)
                    .buffer(4)
                    .take(5)
                    .forEach(n -> assertThat(after(1, buffered)).hasValue(n + 4));
            AtomicInteger mapped = new AtomicInteger();
            counting(mapped)
                    .mapParallel(4, n -> n)
                    .take(5)
                    .forEach(n -> assertThat(after(1, mapped)).hasValue(n + 3));
            AtomicInteger batched = new AtomicInteger();
            counting(batched)
                    .batch(3, ofSeconds(9))
                    .take(2)
                    .forEach(batch -> assertThat(after(1, batched)).hasValue(batch.get(2)));
            AtomicInteger published = new AtomicInteger();
            Source.from(counting(published).toPublisher(), 1)
                    .take(5)
                    .forEach(n -> assertThat(after(1, published)).hasValue(n + 1));
        });
    }

    @Test
    void bodyMayEndItselfWithATimeout() {
        Source<Integer> forFiveSeconds =
                Source.of(out -> Weft.timeoutOrNull(ofSeconds(5), () -> out.yieldAll(at(1, 4, 9))));
        expect(forFiveSeconds, "1@1", "4@4");
        expect(forFiveSeconds.map(n -> after(2, n)), "1@3");
    }

    @Test
    void bodyThatTimesItsYieldsOutCannotOverfillABuffer() {
        Source<Integer> impatient = Source.of(out -> {
            for (int i = 1; i <= 20; i++) {
                int element = i;
                Weft.timeoutOrNull(ofSeconds(1), () -> out.yield(element));
            }
        });
        expect(impatient.buffer(2).map(n -> after(100, n)), "1@100", "2@200", "3@300");
    }

    private static Source<Integer> impatient(int count) {
        return Source.of(out -> {
            for (int i = 0; i < count; i++) {
                Weft.timeoutOrNull(ofSeconds(1), () -> out.yield(1));
            }
        });
    }

    @Test
    void norCanItExceedAParallelism() {
        expect(impatient(20).flatMap(2, n -> Source.of(out -> out.yield(after(100, n)))), "1@100", "1@100");
        Simulation.explore(SEEDS, scope -> {
            AtomicInteger calls = new AtomicInteger();
            impatient(20)
                    .mapParallel(2, n -> after(100, calls.incrementAndGet()))
                    .toList();
            assertThat(calls).hasValue(2);
        });
    }

    @Test
    void norGetAheadByEndingInDebt() {
        Simulation.explore(SEEDS, scope -> {
            AtomicInteger started = new AtomicInteger();
            counting(started)
                    .flatMap(1, n -> impatient(1))
                    .take(1)
                    .forEach(n -> assertThat(after(100, started)).hasValue(1));
        });
    }

    @Test
    void shieldAroundAYieldDoesNotOutlastTheConsumer() {
        Source<Integer> shielded = Source.of(out -> Weft.shield(() -> out.yieldAll(counting(new AtomicInteger()))));
        expect(shielded.buffer(2).take(1), "1@0");
        expect(shielded.mapParallel(2, n -> n).take(1), "1@0");
        expect(shielded.flatMap(1, n -> at(5, 6)).take(1), "5@5");
        expect(shielded.batch(1, ofSeconds(1)).take(1), "[1]@0");
        expect(Source.from(shielded.toPublisher()).take(1), "1@0");
        Simulation.explore(SEEDS, scope -> {
            Weft.timeoutOrNull(ofSeconds(1), () -> shielded.take(1).forEach(n -> after(100, n)));
            assertThat(Simulation.elapsed()).isEqualTo(ofSeconds(1));
        });
    }

    @Test
    void butStillCoversTheBodyAfterIt() {
        Source<Integer> source = Source.of(out -> Weft.shield(() -> Weft.timeoutOrNull(ofSeconds(7), () -> {
            out.yield(1);
            after(100, 2);
        })));
        Simulation.explore(SEEDS, scope -> {
            Weft.timeoutOrNull(ofSeconds(3), () -> source.forEach(n -> after(1, n)));
            assertThat(Simulation.elapsed()).isEqualTo(ofSeconds(7));
        });
    }

    @Test
    void publisherWhoseTaskIsCancelledDoesNotClaimToBeComplete() {
        Source<Integer> cutShort = Source.of(out -> {
            ((Task<?>) Weft.self()).cancel();
            after(1, 1);
        });
        Simulation.explore(
                SEEDS,
                scope -> CoroutineAssertions.assertThrows(
                        CancellationException.class,
                        () -> Source.from(cutShort.toPublisher()).toList()));
    }

    @Test
    void publishersLeftUnwindingDoNotFailTheSimulation() {
        expect(Source.from(Source.from(at(1, 2).toPublisher()).toPublisher()).take(1), "1@1");
        Source<Integer> chain = at(9);
        for (int i = 0; i < 3; i++) {
            chain = Source.from(chain.toPublisher());
        }
        Source<Integer> abandoned = chain;
        Simulation.explore(SEEDS, scope -> {
            assertThat(Weft.timeoutOrNull(ofSeconds(1), () -> abandoned.toList()))
                    .isNull();
        });
    }

    @Test
    void publisherWhoseCleanUpFailsAfterItsSubscriberLeftFailsEverySchedule() {
        Source<Integer> untidy = Source.of(out -> {
            try {
                out.yieldAll(at(1, 2));
            } catch (Cancelled cancelled) {
                throw new IllegalStateException("broken");
            }
        });
        for (int seed = 1; seed <= SEEDS; seed++) {
            long schedule = seed;
            assertThatThrownBy(() -> Simulation.run(
                            schedule,
                            scope -> Source.from(untidy.toPublisher()).take(1).toList()))
                    .hasMessage("broken");
        }
    }
}
