package dev.weft.integration.streams;

import static dev.weft.integration.streams.Timelines.SEEDS;
import static dev.weft.integration.streams.Timelines.after;
import static dev.weft.integration.streams.Timelines.at;
import static dev.weft.integration.streams.Timelines.counting;
import static dev.weft.integration.streams.Timelines.expect;
import static dev.weft.integration.streams.Timelines.thenFail;
import static dev.weft.test.CoroutineAssertions.assertThrows;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Cancelled;
import dev.weft.Channel;
import dev.weft.ChannelClosedException;
import dev.weft.Dispatchers;
import dev.weft.RetryPolicy;
import dev.weft.Source;
import dev.weft.Weft;
import dev.weft.test.Simulation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** The rules that are particular to each operator. {@link OperatorLawsTest} has those that they share. */
class OperatorsTest {
    private static final RetryPolicy THREE_TIMES =
            RetryPolicy.attempts(3).backoff(ofSeconds(10), ofSeconds(100)).jitter(0);

    private static <T> Source<T> failing(Exception failure) {
        return Source.of(out -> {
            throw failure;
        });
    }

    @Test
    void terminalsGiveOneValue() {
        Simulation.run(1, scope -> {
            Source<Integer> numbers = Source.range(1, 5);
            assertThat(numbers.first()).isEqualTo(1);
            assertThat(numbers.last()).isEqualTo(4);
            assertThat(numbers.count()).isEqualTo(4);
            assertThat(numbers.reduce("", (text, n) -> text + after(1, n))).isEqualTo("1234");
            assertThat(numbers.collect(Collectors.summingInt(n -> n))).isEqualTo(10);
            assertThat(Source.just(1, null).last()).isNull();
            assertThat(Source.just(null, 1).first()).isNull();
        });
    }

    @Test
    void terminalsOfAnEmptySource() {
        Simulation.run(1, scope -> {
            Source<Integer> none = Source.range(3, 3);
            assertThrows(NoSuchElementException.class, () -> none.first());
            assertThrows(NoSuchElementException.class, () -> none.last());
            assertThat(none.firstOrNull()).isNull();
            assertThat(none.count()).isZero();
            assertThat(none.reduce(7, Integer::sum)).isEqualTo(7);
        });
    }

    @Test
    void reduceThrowsItsFunctionsExceptionAsItIs() {
        IOException full = new IOException("full");
        assertThatThrownBy(() -> Weft.call(() -> Source.just(1).buffer(1).reduce(0, (sum, n) -> {
                    throw full;
                })))
                .isSameAs(full);
    }

    @Test
    void sendToWaitsForRoomAndLeavesTheChannelOpen() {
        Simulation.explore(SEEDS, scope -> {
            Channel<Integer> channel = Channel.buffered(2);
            AtomicInteger produced = new AtomicInteger();
            Weft.timeoutOrNull(ofSeconds(1), () -> counting(produced).sendTo(channel));
            assertThat(produced).hasValue(3);
            assertThat(List.of(channel.receive(), channel.receive())).containsExactly(1, 2);
            Source.just(9).sendTo(channel);
            assertThat(channel.close()).isTrue();
            assertThrows(ChannelClosedException.class, () -> Source.just(1).sendTo(channel));
        });
    }

    @Test
    void cursorRunsTheSourceOnlyOnRequestAndLosesNothingToATimeout() {
        Simulation.explore(SEEDS, scope -> {
            AtomicInteger produced = new AtomicInteger();
            counting(produced).map(n -> after(5, n)).withCursor(cursor -> {
                assertThat(after(10, produced)).hasValue(0);
                assertThat(Weft.timeoutOrNull(ofSeconds(1), () -> cursor.next()))
                        .isNull();
                assertThat(List.of(cursor.hasNext(), cursor.hasNext())).containsOnly(true);
                assertThat(cursor.next()).isEqualTo(1);
                assertThat(after(10, produced)).hasValue(1);
                return null;
            });
        });
    }

    @Test
    void cursorThrowsTheSourcesFailureToItsBody() {
        Simulation.explore(SEEDS, scope -> {
            String handled = thenFail(at(1)).withCursor(cursor -> {
                cursor.next();
                assertThrows(IllegalStateException.class, () -> cursor.hasNext());
                return assertThrows(IllegalStateException.class, () -> cursor.next())
                        .getMessage();
            });
            assertThat(handled).isEqualTo("broken");
            assertThrows(NoSuchElementException.class, () -> Source.empty().withCursor(cursor -> cursor.next()));
            Source.Cursor<Integer> leaked = Source.just(1).withCursor(cursor -> cursor);
            assertThat(assertThrows(IllegalStateException.class, () -> leaked.next()))
                    .hasMessageContaining("has returned");
        });
    }

    @Test
    void batchGivesWhatItHoldsBeforeAFailure() {
        expect(thenFail(at(1, 2, 3)).batch(2), "[1, 2]@2", "[3]@3", "broken@3");
    }

    @Test
    void onCompletionIsToldHowTheRunEnded() {
        Simulation.explore(SEEDS, scope -> {
            List<Throwable> causes = new ArrayList<>();
            IOException broken = new IOException("broken");
            at(1).onCompletion(causes::add).count();
            at(2, 3).onCompletion(causes::add).first();
            Weft.timeoutOrNull(
                    ofSeconds(1),
                    () -> at(99).onCompletion(cause -> causes.add(after(1, cause)))
                            .count());
            assertThrows(
                    CompletionException.class,
                    () -> failing(broken).buffer(1).onCompletion(causes::add).count());
            assertThat(causes).hasSize(4).startsWith((Throwable) null).endsWith(broken);
            assertThat(causes.subList(1, 3)).hasOnlyElementsOfType(Cancelled.class);
        });
    }

    @Test
    void onCompletionsOwnFailureHidesNoOther() {
        ArithmeticException own = new ArithmeticException();
        Source<Integer> source = thenFail(Source.just(1)).onCompletion(cause -> {
            throw own;
        });
        assertThatThrownBy(() -> Weft.call(() -> source.count()))
                .hasMessage("broken")
                .hasSuppressedException(own);
        assertThatThrownBy(() -> Weft.call(() -> source.first())).isSameAs(own);
    }

    @Test
    void retryRunsTheSourceAgainAfterEachDelay() {
        expect(thenFail(Source.just("a")).retry(THREE_TIMES), "a@0", "a@10", "a@30", "broken@30");
        expect(thenFail(Source.just("a")).retry(THREE_TIMES.when(failure -> false)), "a@0", "broken@0");
    }

    @Test
    void retryAndRecoverSeeACheckedFailureFromAnotherTask() {
        Source<String> source = Source.merge(Source.concat(Source.just("a"), failing(new IOException("lost"))));
        expect(
                source.retry(THREE_TIMES.when(failure -> failure instanceof IOException))
                        .recover(IOException.class, failure -> Source.just(failure.getMessage())),
                "a@0",
                "a@10",
                "a@30",
                "lost@30");
    }

    @Test
    void recoverLeavesOtherFailuresAlone() {
        expect(thenFail(at(1)).recover(IOException.class, failure -> at(5)), "1@1", "broken@1");
        expect(thenFail(at(1)).recover(failure -> thenFail(at(5))), "1@1", "5@5", "broken@5");
        expect(at(1, 2).recover(failure -> at(5)).flatMap(n -> thenFail(at())), "broken@1");
    }

    @Test
    void failedCleanUpAfterAStopOrACancellationIsNotRetried() {
        Source<Integer> untidy = Source.of(out -> {
            try {
                out.yieldAll(at(1, 100));
            } catch (Cancelled cancelled) {
                throw new IllegalStateException("broken");
            }
        });
        Source<Integer> stubborn = untidy.retry(THREE_TIMES).recover(failure -> at(0));
        expect(stubborn.take(1), "1@1", "broken@1");
        expect(stubborn.buffer(1).take(1), "1@1", "broken@1");
        expect(Source.of(out -> Weft.timeoutOrNull(ofSeconds(5), () -> out.yieldAll(stubborn))), "1@1", "broken@5");
    }

    @Test
    void zipPairsByPositionAndEndsWithTheShorter() {
        expect(Source.zip(at(1, 2, 3), at(4, 9), (a, b) -> a + "+" + b), "1+4@4", "2+9@9");
        expect(Source.concat(Source.zip(at(1), at(2, 99), (a, b) -> a + b), Source.just(0)), "3@2", "0@2");
        expect(Source.zip(thenFail(at(1)), at(5, 99), (a, b) -> a + b), "6@5", "broken@5");
    }

    @Test
    void zipWithACollectionAsksForNoElementThatHasNoPartner() {
        expect(Source.zip(Source.just("a", "b"), at(1, 2, 99), (a, b) -> a + b), "a1@1", "b2@2");
        expect(Source.zip(thenFail(at(1)), Source.just("a"), (a, b) -> after(1, a + b)), "1a@2");
        expect(Source.zip(thenFail(at()), Source.just(), (a, b) -> a));
    }

    @Test
    void mergeGivesEachCollectionItsTurn() {
        Source<Integer> merged = Source.merge(Source.range(0, Integer.MAX_VALUE), Source.just(-1));
        assertThat(Weft.call(() -> merged.take(100).toList())).contains(-1);
    }

    @Test
    void combineUsesTheNewestOfEach() {
        expect(Source.combine(at(1, 2, 5), at(3, 7), (a, b) -> a + "+" + b), "2+3@3", "5+3@5", "5+7@7");
        expect(Source.combine(thenFail(at(2)), at(1, 99), (a, b) -> a + b), "3@2", "broken@2");
        expect(Source.combine(at(), Source.interval(ofSeconds(1)), (a, b) -> a));
    }

    @Test
    void flatMapLatestSwitchesToTheNewestSource() {
        Source<String> switching = at(0, 5).flatMapLatest(
                        n -> Source.interval(ofSeconds(2)).take(3).map(tick -> n + ":" + tick));
        expect(switching, "0:0@2", "0:1@4", "5:0@7", "5:1@9", "5:2@11");
        expect(thenFail(at(1, 3)).flatMapLatest(n -> at(2, 99).drop(n - 1)), "2@2", "broken@3");
    }

    @Test
    void intervalKeepsItsRateWhateverTheConsumerTakes() {
        Source<Long> ticks = Source.interval(ofSeconds(10)).take(4);
        expect(ticks.map(n -> after(3, n)), "0@13", "1@23", "2@33", "3@43");
        expect(ticks.map(n -> after(n == 0 ? 25 : 0, n)), "0@35", "1@35", "2@35", "3@40");
    }

    @Test
    void timeoutCountsOnlyTheWaitForTheSource() {
        expect(at(2, 4, 9).timeout(ofSeconds(3)), "2@2", "4@4", "Timed out after PT3S@7");
        expect(at(9).timeout(ofSeconds(3)).recover(timedOut -> Source.just(0)), "0@3");
        expect(Source.just(1, 2).map(n -> after(2, n)).timeout(ofSeconds(3)).map(n -> after(10, n)), "1@12", "2@24");
        expect(at(1, 9).filter(n -> n == 1).timeout(ofSeconds(3)), "1@1", "Timed out after PT3S@4");
    }

    @Test
    void timeoutStillComesAfterAConsumerThatTookLongerThanTheLimit() {
        expect(at(1, 99).timeout(ofSeconds(3)).map(n -> after(10, n)), "1@11", "Timed out after PT3S@14");
    }

    @Test
    void timeoutIsThrownWhateverTheSourceDoesAboutIt() {
        Source<Integer> shielded = Source.of(out -> Weft.shield(() -> out.yield(after(5, 5))));
        expect(shielded.timeout(ofSeconds(3)), "Timed out after PT3S@5");
        Source<Integer> endingLate = Source.of(out -> Weft.shield(() -> after(5, 5)));
        expect(endingLate.timeout(ofSeconds(3)), "Timed out after PT3S@5");
        Source<Integer> impatient = Source.of(out -> {
            Weft.timeoutOrNull(ofSeconds(1), () -> out.yield(1));
            after(99, 99);
        });
        expect(impatient.timeout(ofSeconds(3)).map(n -> after(10, n)), "Timed out after PT3S@4");
    }

    @Test
    void sourceGoesOnAfterALargeBatchThatTimeCutShort() {
        expect(at(1, 7, 8, 20).batch(100, ofSeconds(3)).map(n -> after(5, n)), "[1]@9", "[7, 8]@17", "[20]@25");
    }

    @Test
    void timeoutThatRacesAnElementNeverCutsTheConsumerShort() {
        Simulation.explore(200, scope -> {
            List<String> steps = new ArrayList<>();
            at(3).timeout(ofSeconds(3)).recover(timedOut -> Source.just(0)).forEach(n -> {
                steps.add("begin " + n);
                steps.add("end " + after(10, n));
            });
            assertThat(steps).isIn(List.of("begin 3", "end 3"), List.of("begin 0", "end 0"));
        });
    }

    @Test
    void sampleGivesTheNewestOfEachPeriod() {
        expect(at(1, 2, 4, 6, 21, 26).sample(ofSeconds(5)), "4@5", "6@10", "21@25", "26@26");
        expect(thenFail(at(1, 2)).sample(ofSeconds(5)), "2@2", "broken@2");
    }

    @Test
    void conflateGivesASlowConsumerTheNewest() {
        expect(at(1, 2, 3, 12, 13).conflate().map(n -> after(10, n)), "1@11", "3@21", "13@31");
    }

    @Test
    void rateLimitHoldsInEveryStretchOfItsPeriod() {
        expect(at(0, 8, 9, 9, 9, 50).rateLimit(2, ofSeconds(10)), "0@0", "8@8", "9@10", "9@18", "9@20", "50@50");
    }

    @Test
    void runOnMovesOnlyWhatComesBeforeIt() {
        try (var home = Dispatchers.single("home");
                var away = Dispatchers.single("away")) {
            Source<String> source = Source.just(1, 2)
                    .map(n -> Thread.currentThread().getName())
                    .runOn(away)
                    .map(name -> name + ">" + Thread.currentThread().getName());
            assertThat(Weft.call(home, () -> source.toList())).containsExactly("away>home", "away>home");
        }
    }

    @Test
    void runOnThrowsItsDispatchersRefusal() {
        Source<Integer> source = Source.just(1).runOn(task -> {
            throw new RejectedExecutionException("shut down");
        });
        assertThatThrownBy(() -> Weft.call(() -> source.toList())).isInstanceOf(RejectedExecutionException.class);
    }

    @Test
    void functionThatGivesNoSourceIsNamed() {
        assertThatThrownBy(
                        () -> Weft.call(() -> Source.just(1).flatMap(n -> null).count()))
                .hasMessage("The function returned null, not a Source");
    }
}
