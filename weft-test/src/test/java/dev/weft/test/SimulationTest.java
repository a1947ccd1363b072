package dev.weft.test;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Cancelled;
import dev.weft.Dispatchers;
import dev.weft.Preemptible;
import dev.weft.RetryPolicy;
import dev.weft.Scope;
import dev.weft.SuspendingFunction;
import dev.weft.Suspends;
import dev.weft.Task;
import dev.weft.TimedOutException;
import dev.weft.Weft;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SimulationTest {
    private static final Clock CLOCK = Weft.clock();

    /** The results of many seeds, each of which is checked to give its result again. */
    static <T> Set<T> outcomes(int seeds, SuspendingFunction<Scope, T, RuntimeException> body) {
        return LongStream.range(0, seeds)
                .mapToObj(seed -> {
                    T outcome = Simulation.call(seed, body);
                    assertThat(Simulation.call(seed, body)).as("seed " + seed).isEqualTo(outcome);
                    return outcome;
                })
                .collect(Collectors.toSet());
    }

    private static Set<String> ordersOn(Executor executor) {
        return outcomes(100, scope -> {
            StringBuilder order = new StringBuilder();
            Weft.scope(inner -> "abc".chars().forEach(name -> inner.launch(executor, () -> order.append((char) name))));
            return order.toString();
        });
    }

    @Test
    void aYearOfSleepsPassesExactly() {
        Simulation.run(1, scope -> {
            long start = Weft.nanoTime();
            for (int hour = 0; hour < 366 * 24; hour++) {
                Weft.sleep(ofHours(1));
            }
            assertThat(CLOCK.instant()).isEqualTo("2001-01-01T00:00:00Z");
            assertThat(Simulation.clock().instant()).isEqualTo("2001-01-01T00:00:00Z");
            assertThat(Weft.nanoTime() - start).isEqualTo(ofDays(366).toNanos());
        });
        assertThat(CLOCK.instant()).isAfter("2020-01-01T00:00:00Z");
    }

    @Test
    void timeGoesBeyondWhatNanosecondsCanCount() {
        Instant start = Instant.parse("2030-05-06T07:08:09Z");
        Simulation.options().startingAt(start).run(1, scope -> {
            for (int i = 0; i < 10; i++) {
                Weft.sleep(ofDays(36_500));
            }
            assertThat(CLOCK.instant()).isEqualTo(start.plus(ofDays(365_000)));
        });
    }

    @Test
    void sleepingForEverIsADeadlock() {
        assertThatThrownBy(() -> Simulation.run(1, scope -> Weft.sleep(ChronoUnit.FOREVER.getDuration())))
                .isInstanceOf(DeadlockException.class);
    }

    @Test
    void weftsDispatchersAllRunOnTheCallingThread() {
        Thread caller = Thread.currentThread();
        try (var single = Dispatchers.single("unused")) {
            for (Executor each : List.of(Dispatchers.cpu(), Dispatchers.io(), single, Dispatchers.limited(single, 2))) {
                assertThat(Simulation.<Thread, RuntimeException>call(
                                1, scope -> Weft.on(each, () -> Thread.currentThread())))
                        .isSameAs(caller);
            }
        }
    }

    @Test
    void eachDispatcherAllowsJustTheOrdersThatItCouldProduce() {
        assertThat(ordersOn(Dispatchers.cpu())).hasSize(6);
        assertThat(ordersOn(Dispatchers.limited(Dispatchers.cpu(), 1))).containsOnly("abc");
        assertThat(ordersOn(Dispatchers.limited(Dispatchers.cpu(), 2))).containsOnly("abc", "acb", "bac", "bca");
        try (var single = Dispatchers.single("ui")) {
            assertThat(ordersOn(single)).containsOnly("abc");
            assertThat(ordersOn(Dispatchers.limited(single, 2))).containsOnly("abc");
        }
    }

    @Test
    void aClosedDispatcherRejects() {
        var single = Dispatchers.single("closed");
        single.close();
        assertThatThrownBy(() -> Simulation.run(1, scope -> scope.launch(single, () -> {})))
                .isInstanceOf(RejectedExecutionException.class);
    }

    @Test
    void timersOfOneInstantFireInAnyOrder() {
        assertThat(outcomes(
                        50,
                        scope -> String.valueOf(Weft.timeoutOrNull(ofSeconds(1), () -> {
                            Weft.sleep(ofSeconds(1));
                            return "in time";
                        }))))
                .containsOnly("in time", "null");
    }

    @Test
    void anOperationThatNeedNotWaitStillLetsOthersIn() {
        assertThat(outcomes(50, scope -> {
                    Task<Integer> one = scope.async(() -> 1);
                    one.join();
                    int[] sum = {0};
                    Weft.scope(inner -> {
                        inner.launch(() -> sum[0] += one.await());
                        inner.launch(() -> sum[0] += one.await());
                    });
                    return sum[0];
                }))
                .containsOnly(1, 2);
    }

    @Preemptible
    @Suspends
    private static void scribble(StringBuilder page, char letter) {
        for (int i = 0; i < 200; i++) {
            page.append(letter);
        }
    }

    @Test
    void theSeedFixesPreemption() {
        assertThat(outcomes(20, scope -> {
                    StringBuilder page = new StringBuilder();
                    Weft.scope(inner -> "ab".chars().forEach(name -> inner.launch(() -> scribble(page, (char) name))));
                    return page.toString();
                }))
                .hasSizeGreaterThan(10);
    }

    @Test
    void theSeedFixesJitter() {
        assertThat(outcomes(10, scope -> {
                    int[] tries = {0};
                    return Weft.retry(RetryPolicy.attempts(3), () -> {
                        if (++tries[0] < 3) {
                            throw new IllegalStateException();
                        }
                        return Simulation.elapsed();
                    });
                }))
                .hasSize(10);
    }

    @Test
    void aTaskThatSpinsDoesNotStopTheClock() {
        assertThatThrownBy(() -> Simulation.run(
                        1,
                        scope -> Weft.timeout(Duration.ofMillis(100), () -> {
                            for (int i = 0; i < Integer.MAX_VALUE; i++) {
                                Weft.yieldNow();
                            }
                        })))
                .isInstanceOf(TimedOutException.class);
    }

    @Test
    void theBodysExceptionComesOutAsItIs() {
        IOException failure = new IOException();
        assertThatThrownBy(() -> Simulation.run(1, scope -> {
                    Weft.sleep(ofDays(1));
                    throw failure;
                }))
                .isSameAs(failure);
    }

    @Test
    void tasksLeftOverAreCancelledAndUnwound() {
        List<String> ended = new ArrayList<>();
        Simulation.run(1, scope -> {
            Scope service = Scope.open(Dispatchers.cpu(), failure -> ended.add("failed"));
            service.launch(() -> {
                try {
                    while (true) {
                        Weft.sleep(ofSeconds(1));
                    }
                } finally {
                    Weft.shield(() -> Weft.sleep(ofHours(1)));
                    ended.add("ticker");
                    var unused = Weft.future(() -> {
                        try {
                            Weft.sleep(ChronoUnit.FOREVER.getDuration());
                        } finally {
                            ended.add("latecomer");
                        }
                    });
                }
            });
            Weft.sleep(ofSeconds(5));
        });
        assertThat(ended).containsExactly("ticker", "latecomer");
    }

    @Test
    void anExceptionThatNobodyReceivesFailsTheSimulation() {
        IllegalStateException failure = new IllegalStateException();
        assertThatThrownBy(() -> Simulation.run(
                        1,
                        scope -> Weft.future(() -> {
                                    try {
                                        Weft.sleep(ofDays(1));
                                    } catch (Cancelled cancelled) {
                                        throw failure;
                                    }
                                })
                                .cancel(true)))
                .isSameAs(failure);
    }

    @Test
    void aScopeFollowsWhoeverUsesIt() {
        Scope older = Scope.open(Dispatchers.cpu(), Throwable::printStackTrace);
        Scope younger = Simulation.call(1, scope -> Scope.open(Dispatchers.cpu(), Throwable::printStackTrace));
        for (Scope shared : List.of(older, younger)) {
            Simulation.run(2, scope -> {
                shared.launch(() -> Weft.sleep(ofDays(1))).await();
                assertThat(Simulation.elapsed()).isEqualTo(ofDays(1));
            });
            assertThat(shared.async(() -> Thread.currentThread().getName())
                            .toFuture()
                            .join())
                    .startsWith("weft-cpu");
            shared.close();
        }
    }

    @Test
    void anInterruptCancelsIt() {
        AtomicBoolean unwound = new AtomicBoolean();
        assertThatThrownBy(() -> Simulation.explore(5, scope -> {
                    try {
                        Thread.currentThread().interrupt();
                        Weft.sleep(ofDays(1));
                    } finally {
                        unwound.set(true);
                    }
                }))
                .isInstanceOf(CancellationException.class);
        assertThat(Thread.interrupted()).isTrue();
        assertThat(unwound).isTrue();
    }

    @Test
    void simulationsInParallelDoNotDisturbEachOther() {
        SuspendingFunction<Scope, String, RuntimeException> body = scope -> {
            StringBuilder log = new StringBuilder();
            Weft.scope(inner -> "abcde"
                    .chars()
                    .forEach(name -> inner.launch(() -> {
                        for (int i = 0; i < 20; i++) {
                            Weft.sleep(ofSeconds(1));
                            log.append((char) name).append(Weft.dump().tasks().size());
                        }
                    })));
            return log + " " + Simulation.elapsed();
        };
        List<String> alone = LongStream.range(0, 100)
                .mapToObj(seed -> Simulation.call(seed, body))
                .toList();
        var threads = LongStream.range(0, 4)
                .mapToObj(thread -> CompletableFuture.supplyAsync(
                        () -> LongStream.range(0, 100)
                                .mapToObj(seed -> Simulation.call(seed, body))
                                .toList(),
                        work -> new Thread(work).start()))
                .toList();
        assertThat(alone).doesNotHaveDuplicates();
        assertThat(threads).allSatisfy(each -> assertThat(each.join()).isEqualTo(alone));
    }

    @Test
    void badArgumentsAreNamed() {
        assertThatThrownBy(() -> Simulation.explore(0, scope -> {})).hasMessageContaining("seeds");
        assertThatThrownBy(() -> Simulation.options().realTimeLimit(Duration.ZERO))
                .hasMessageContaining("duration");
        assertThatThrownBy(Simulation::clock).hasMessageContaining("not in a simulation");
    }

    @Test
    void whatIsLeftOverKeepsItsShields() {
        AtomicBoolean flushed = new AtomicBoolean();
        Simulation.run(1, scope -> {
            Scope.open(Dispatchers.cpu(), Throwable::printStackTrace)
                    .launch(() -> Weft.shield(() -> Weft.scope(inner -> inner.launch(() -> {
                        Weft.sleep(ofHours(1));
                        flushed.set(true);
                    }))));
            Weft.sleep(ofSeconds(1));
        });
        assertThat(flushed).isTrue();
    }
}
