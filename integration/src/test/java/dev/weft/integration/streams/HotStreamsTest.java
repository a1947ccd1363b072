package dev.weft.integration.streams;

import static dev.weft.integration.streams.Timelines.SEEDS;
import static dev.weft.integration.streams.Timelines.after;
import static dev.weft.integration.streams.Timelines.at;
import static dev.weft.integration.streams.Timelines.thenFail;
import static dev.weft.test.CoroutineAssertions.assertThrows;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Broadcast;
import dev.weft.Cancelled;
import dev.weft.ChannelClosedException;
import dev.weft.Dispatchers;
import dev.weft.Overflow;
import dev.weft.Scope;
import dev.weft.SendResult;
import dev.weft.Source;
import dev.weft.State;
import dev.weft.Suspends;
import dev.weft.Task;
import dev.weft.Weft;
import dev.weft.test.Simulation;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Broadcasts, states, shared sources and callbacks. */
class HotStreamsTest {
    /** The elements, and then -1 if the source overflowed. */
    private static Source<Integer> markingOverflow(Source<Integer> source) {
        return source.recover(IllegalStateException.class, failure -> {
            assertThat(failure).hasMessageContaining("Overflow.FAIL");
            return Source.just(-1);
        });
    }

    /** Has two senders race three subscribers, one of which leaves early. */
    @Suspends
    private static void everySubscriberSeesOneOrder(Scope scope, int each) {
        Broadcast<Integer> broadcast = Broadcast.create(0, 2, Overflow.WAIT);
        Task<List<Integer>> one = scope.async(() -> broadcast.source().toList());
        Task<List<Integer>> other =
                scope.async(() -> broadcast.source().buffer(3).toList());
        Task<List<Integer>> brief = scope.async(() -> broadcast.source().take(5).toList());
        broadcast.awaitSubscribers(3);
        Weft.scope(senders -> {
            senders.launch(() -> Source.range(0, each).forEach(broadcast::send));
            senders.launch(() -> Source.range(each, 2 * each).forEach(broadcast::send));
        });
        broadcast.close();
        List<Integer> all = one.await();
        assertThat(all).isEqualTo(other.await());
        assertThat(all.subList(0, 5)).isEqualTo(brief.await());
        assertThat(all.stream().filter(n -> n < each).toList()).hasSize(each).isSorted();
        assertThat(all.stream().sorted().toList())
                .isEqualTo(IntStream.range(0, 2 * each).boxed().toList());
        assertThat(broadcast.subscriberCount()).isZero();
    }

    @Test
    void broadcastGivesEverySubscriberOneOrder() {
        Simulation.explore(200, scope -> everySubscriberSeesOneOrder(scope, 10));
        Weft.run(scope -> everySubscriberSeesOneOrder(scope, 10_000));
    }

    @ParameterizedTest
    @CsvSource({"DROP_OLDEST, '[0, 4, 5]'", "DROP_NEWEST, '[0, 1, 2]'", "FAIL, '[0, 1, 2, -1]'"})
    void slowSubscriberHoldsUpNobody(Overflow overflow, String expected) {
        Simulation.explore(SEEDS, scope -> {
            Broadcast<Integer> broadcast = Broadcast.create(0, 2, overflow);
            Task<List<Integer>> slow = scope.async(() ->
                    markingOverflow(broadcast.source()).map(n -> after(100, n)).toList());
            Task<List<Integer>> fast = scope.async(() -> broadcast.source().toList());
            broadcast.awaitSubscribers(2);
            at(0, 1, 2, 3, 4, 5).forEach(broadcast::send);
            broadcast.close();
            assertThat(fast.await()).containsExactly(0, 1, 2, 3, 4, 5);
            assertThat(Simulation.elapsed()).isEqualTo(ofSeconds(5));
            assertThat(slow.await()).hasToString(expected);
        });
    }

    @Test
    void sendThatIsCancelledOrRefusedReachesNobody() {
        Simulation.explore(SEEDS, scope -> {
            Broadcast<Integer> broadcast = Broadcast.create(1, 1, Overflow.WAIT);
            Task<List<Integer>> slow =
                    scope.async(() -> broadcast.source().map(n -> after(10, n)).toList());
            Task<List<Integer>> fast = scope.async(() -> broadcast.source().toList());
            broadcast.awaitSubscribers(2);
            broadcast.send(1);
            broadcast.send(2);
            Weft.timeoutOrNull(ofSeconds(1), () -> broadcast.send(3));
            assertThat(broadcast.trySend(4)).isEqualTo(SendResult.FULL);
            scope.launch(() -> assertThrows(ChannelClosedException.class, () -> broadcast.send(5)));
            after(1, broadcast).close();
            assertThat(slow.await()).containsExactly(1, 2).isEqualTo(fast.await());
            assertThat(broadcast.source().toList()).containsExactly(2);
        });
    }

    @Test
    void lateSubscriberGetsTheReplayWithNoGapAfterIt() {
        Simulation.explore(200, scope -> {
            Broadcast<Integer> broadcast = Broadcast.create(2, 2, Overflow.WAIT);
            Source.range(0, 5).forEach(broadcast::send);
            Task<List<Integer>> late = scope.async(() -> broadcast.source().toList());
            Source.range(5, 10).forEach(broadcast::send);
            broadcast.close();
            List<Integer> seen = late.await();
            assertThat(seen.get(0)).isBetween(3, 8);
            assertThat(seen).isEqualTo(IntStream.range(seen.get(0), 10).boxed().toList());
        });
    }

    @Test
    void broadcastsFailureFollowsItsElements() {
        Simulation.run(1, scope -> {
            Broadcast<String> broadcast = Broadcast.create(1, 1, Overflow.WAIT);
            broadcast.send(null);
            assertThat(broadcast.close(new IllegalStateException("broken"))).isTrue();
            assertThat(broadcast.close()).isFalse();
            assertThat(broadcast.trySend("late")).isEqualTo(SendResult.CLOSED);
            assertThrows(ChannelClosedException.class, () -> broadcast.awaitSubscribers(1));
            assertThat(broadcast
                            .source()
                            .recover(failure -> Source.just(failure.getMessage()))
                            .toList())
                    .containsExactly(null, "broken");
        });
    }

    @Test
    void stateGivesTheCurrentValueAndThenTheNewestThatDiffers() {
        Simulation.explore(SEEDS, scope -> {
            State<Integer> state = State.of(0);
            Task<List<Integer>> slow = scope.async(
                    () -> state.source().map(n -> after(10, n)).take(3).toList());
            at(1, 2, 3).forEach(state::set);
            after(9, state).set(4);
            after(1, state).set(3);
            after(20, state).set(5);
            assertThat(slow.await()).containsExactly(0, 3, 5);
            assertThat(state.source().first()).isEqualTo(state.get());
        });
    }

    @Test
    void watcherOfAStateAlwaysSeesTheLastUpdate() {
        State<Integer> state = State.of(0);
        Weft.run(scope -> {
            for (int i = 0; i < 4; i++) {
                scope.launch(Dispatchers.io(), () -> Source.range(0, 5_000).forEach(n -> state.update(old -> old + 1)));
            }
            assertThat(state.source().takeWhile(n -> n < 20_000).toList())
                    .isSorted()
                    .doesNotHaveDuplicates();
        });
    }

    @Test
    void sharedSourceRunsOnceForAllAndAgainForLatecomers() {
        Simulation.explore(SEEDS, scope -> {
            AtomicInteger runs = new AtomicInteger();
            Source<Integer> shared = Source.range(0, 200)
                    .onCompletion(cause -> runs.incrementAndGet())
                    .share(scope, 2, 0);
            for (int round = 1; round <= 2; round++) {
                Task<Long> other = scope.async(() -> shared.count());
                assertThat(shared.count()).isEqualTo(200).isEqualTo(other.await());
                assertThat(runs).hasValue(round);
            }
        });
    }

    @Test
    void sharedSourceReplaysAndFailsForEachConsumer() {
        Simulation.explore(SEEDS, scope -> {
            Source<Integer> shared = thenFail(at(1, 2, 3, 9)).share(scope, 1, 2).recover(failure -> Source.just(-1));
            Task<List<Integer>> early = scope.async(() -> shared.toList());
            assertThat(after(5, shared).toList()).containsExactly(2, 3, 9, -1);
            assertThat(early.await()).containsExactly(1, 2, 3, 9, -1);
        });
    }

    @Test
    void runsOfASharedSourceNeverOverlap() {
        Simulation.explore(200, scope -> {
            AtomicInteger running = new AtomicInteger();
            Source<Long> shared = Source.<Long>of(out -> {
                        assertThat(running.incrementAndGet()).isOne();
                        try {
                            out.yieldAll(Source.interval(ofSeconds(1)));
                        } finally {
                            Weft.shield(() -> after(5, running).decrementAndGet());
                        }
                    })
                    .share(scope);
            Weft.scope(consumers -> {
                for (int second = 0; second < 5; second++) {
                    int start = second;
                    consumers.launch(() -> Weft.timeoutOrNull(
                            ofSeconds(start + 1), () -> after(start, shared).first()));
                }
            });
            Weft.sleep(ofSeconds(5));
            assertThat(running).hasValue(0);
        });
    }

    @Test
    void consumerOfASharedSourceIsToldThatItsScopeHasGone() {
        Simulation.explore(SEEDS, scope -> {
            AtomicReference<Source<Integer>> shared = new AtomicReference<>();
            scope.launch(() -> Weft.scope(owner -> {
                shared.set(at(99).share(owner));
                after(5, owner).cancel();
            }));
            assertThrows(
                    CancellationException.class, () -> after(1, shared).get().count());
            assertThrows(
                    IllegalStateException.class, () -> after(1, shared).get().count());
        });
    }

    @Test
    void sharedSourcesFailedCleanUpFailsItsScope() {
        Source<Integer> untidy = Source.of(out -> {
            try {
                out.yieldAll(at(1, 99));
            } catch (Cancelled cancelled) {
                throw new IllegalStateException("broken");
            }
        });
        assertThatThrownBy(() -> Simulation.run(1, scope -> untidy.share(scope).first()))
                .hasMessage("broken");
    }

    @ParameterizedTest
    @CsvSource({"DROP_OLDEST, '[3, 4]'", "DROP_NEWEST, '[0, 1]'", "FAIL, '[0, 1, -1]'"})
    void callbackFollowsItsOverflowPolicy(Overflow overflow, String expected) {
        Source<Integer> burst = Source.fromCallback(2, overflow, emitter -> {
            for (int i = 0; i < 5; i++) {
                assertThat(emitter.emit(i)).isEqualTo(i < 2 || overflow == Overflow.DROP_OLDEST);
            }
            emitter.complete();
            return () -> {};
        });
        assertThat(Weft.call(() -> markingOverflow(burst).toList())).hasToString(expected);
    }

    @Test
    void callbackIsRemovedHoweverTheRunEnds() {
        Simulation.options().isolated().explore(SEEDS, scope -> {
            List<Source.Emitter<Integer>> listeners = new ArrayList<>();
            Source<Integer> source = Source.fromCallback(1, Overflow.FAIL, emitter -> {
                listeners.add(emitter);
                return () -> listeners.remove(emitter);
            });
            Weft.timeoutOrNull(ofSeconds(1), () -> source.count());
            assertThat(listeners).isEmpty();

            Task<Integer> first = scope.async(() -> source.first());
            Source.Emitter<Integer> emitter = after(1, listeners).get(0);
            emitter.emit(7);
            assertThat(first.await()).isEqualTo(7);
            assertThat(emitter.emit(8)).isFalse();
            assertThat(listeners).isEmpty();

            scope.launch(() -> after(1, listeners).get(0).fail(new ArithmeticException()));
            assertThrows(ArithmeticException.class, () -> source.count());
            assertThat(listeners).isEmpty();
        });
    }

    @Test
    void callbackMayComeFromManyThreads() {
        Source<Integer> source = Source.fromCallback(20_000, Overflow.FAIL, emitter -> {
            for (int i = 0; i < 4; i++) {
                Dispatchers.io().execute(() -> IntStream.range(0, 5_000).forEach(n -> emitter.emit(1)));
            }
            return () -> {};
        });
        assertThat(Weft.call(() -> source.take(20_000).reduce(0, Integer::sum))).isEqualTo(20_000);
    }

    @Test
    void badSettingsAreNamed() {
        assertThatThrownBy(() -> Broadcast.create(4, 2, Overflow.WAIT))
                .hasMessage("capacity must be at least 4, but is 2");
        assertThatThrownBy(() -> Source.fromCallback(1, Overflow.WAIT, emitter -> () -> {}))
                .hasMessageContaining("A callback cannot wait");
    }
}
