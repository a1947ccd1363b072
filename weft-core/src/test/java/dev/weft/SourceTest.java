package dev.weft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What needs no clock. The timed operators, and how far the others run ahead, are tested in the simulation. */
@ExtendWith(NoLeaks.class)
class SourceTest {
    private static final Duration LONG = Duration.ofHours(1);

    private final AtomicInteger produced = new AtomicInteger();
    private final AtomicInteger cleanUps = new AtomicInteger();

    private final Source<Integer> naturals = Source.of(out -> {
        try {
            while (true) {
                out.yield(produced.incrementAndGet());
            }
        } finally {
            cleanUps.incrementAndGet();
        }
    });

    @Suspends
    private static <T> T afterYielding(T value) {
        Weft.yieldNow();
        return value;
    }

    /** Each leaves the elements as they are, and runs no further ahead than it must. */
    static Stream<Named<UnaryOperator<Source<Integer>>>> inStep() {
        return Stream.of(
                Named.of("of", source -> source),
                Named.of("map", source -> source.map(n -> n)),
                Named.of("filter", source -> source.filter(n -> true)),
                Named.of("take", source -> source.take(Long.MAX_VALUE)),
                Named.of("yieldAll", source -> Source.of(out -> out.yieldAll(source))),
                Named.of("flatMap", source -> source.flatMap(n -> Source.from(List.of(n)))),
                Named.of("flatMap(1)", source -> source.flatMap(1, n -> Source.from(List.of(n)))),
                Named.of("flatMap(1, 0)", source -> Source.just(source).flatMap(1, 0, inner -> inner)),
                Named.of("map that suspends", source -> source.map(SourceTest::afterYielding)),
                Named.of("filter that suspends", source -> source.filter(n -> afterYielding(true))),
                Named.of("onEach", source -> source.onEach(n -> {})),
                Named.of("takeWhile", source -> source.takeWhile(n -> true)),
                Named.of("drop", source -> source.drop(0)),
                Named.of("dropWhile", source -> source.dropWhile(n -> false)),
                Named.of("distinctUntilChanged", Source::distinctUntilChanged),
                Named.of("scan", source -> source.scan(-1, (last, n) -> n).drop(1)),
                Named.of(
                        "scan that suspends",
                        source -> source.scan(-1, (last, n) -> afterYielding(n)).drop(1)),
                Named.of("transform", source -> source.transform((n, out) -> out.yield(n))),
                Named.of("concat", source -> Source.concat(Source.empty(), source, Source.empty())),
                Named.of("onCompletion", source -> source.onCompletion(cause -> {})),
                Named.of("retry", source -> source.retry(RetryPolicy.attempts(3).when(e -> false))),
                Named.of("recover", source -> source.recover(ArithmeticException.class, e -> Source.empty())),
                Named.of("timeout", source -> source.timeout(LONG)),
                Named.of("rateLimit", source -> source.rateLimit(Integer.MAX_VALUE, LONG)),
                Named.of("untimed batch", source -> source.batch(1).map(batch -> batch.get(0))),
                Named.of("mapParallel(1)", source -> source.mapParallel(1, n -> n)),
                Named.of("batch", source -> source.batch(1, LONG).map(batch -> batch.get(0))));
    }

    static Stream<Named<UnaryOperator<Source<Integer>>>> all() {
        return Stream.concat(
                inStep(),
                Stream.of(
                        Named.of("merge", source -> Source.merge(source)),
                        Named.of("runOn", source -> source.runOn(Dispatchers.io())),
                        Named.of("zip", source -> Source.zip(source, Source.range(0, Integer.MAX_VALUE), (n, i) -> n)),
                        Named.of("buffer", source -> source.buffer(3)),
                        Named.of("mapParallel", source -> source.mapParallel(4, n -> n))));
    }

    @ParameterizedTest
    @MethodSource("inStep")
    void takeNeverAsksForOneMore(UnaryOperator<Source<Integer>> operator) {
        assertThat(Weft.call(() -> operator.apply(naturals).take(3).toList())).containsExactly(1, 2, 3);
        assertThat(produced).hasValue(3);
        assertThat(cleanUps).hasValue(1);
    }

    @ParameterizedTest
    @MethodSource("all")
    void keepsOrderAndRunsAfresh(UnaryOperator<Source<Integer>> operator) {
        List<Integer> numbers = IntStream.range(0, 2_000).boxed().toList();
        Source<Integer> source = operator.apply(Source.from(numbers));
        assertThat(Weft.call(() -> source.toList())).isEqualTo(numbers);
        assertThat(Weft.call(() -> source.toList())).isEqualTo(numbers);
    }

    @ParameterizedTest
    @MethodSource("all")
    void failureComesAfterTheElementsBeforeIt(UnaryOperator<Source<Integer>> operator) {
        IOException broken = new IOException("broken");
        Source<Integer> source = operator.apply(Source.of(out -> {
            out.yieldAll(List.of(1, 2));
            throw broken;
        }));
        List<Integer> seen = new ArrayList<>();
        assertThatThrownBy(() -> Weft.run(scope -> source.forEach(seen::add)))
                .isInstanceOf(CompletionException.class)
                .cause()
                .isSameAs(broken);
        assertThatThrownBy(() -> Weft.run(scope -> source.forEach(seen::add, IOException.class)))
                .isSameAs(broken);
        assertThat(seen).containsExactly(1, 2, 1, 2);
    }

    @ParameterizedTest
    @MethodSource("all")
    void consumersFailurePassesUnwrappedAndUnwindsTheBody(UnaryOperator<Source<Integer>> operator) {
        IOException full = new IOException("full");
        assertThatThrownBy(() -> Weft.run(scope -> operator.apply(naturals).forEach(n -> {
                    throw full;
                })))
                .isSameAs(full);
        assertThat(cleanUps).hasValue(1);
    }

    @ParameterizedTest
    @MethodSource("all")
    void cancellationEndsABodyThatNeverWaits(UnaryOperator<Source<Integer>> operator) {
        Weft.run(scope -> operator.apply(naturals).forEach(n -> scope.cancel()));
        assertThat(cleanUps).hasValue(1);
    }

    @ParameterizedTest
    @MethodSource("all")
    void failedCleanUpIsNotDroppedByTake(UnaryOperator<Source<Integer>> operator) {
        AutoCloseable faulty = () -> {
            throw new IllegalStateException("cannot close");
        };
        Source<Integer> source = Source.of(out -> {
            try (faulty) {
                out.yieldAll(naturals);
            }
        });
        assertThatThrownBy(() -> Weft.call(() -> operator.apply(source).take(1).toList()))
                .hasMessage("cannot close");
    }

    @Test
    void nothingRunsUntilAsked() {
        assertThat(Weft.call(() -> naturals.buffer(8).take(0).toList())).isEmpty();
        assertThat(produced).hasValue(0);
    }

    @Test
    void nullIsAnElement() {
        List<String> elements = Arrays.asList(null, "a", null);
        assertThat(Weft.call(() -> Source.from(elements)
                        .buffer(1)
                        .mapParallel(2, s -> s)
                        .batch(3, LONG)
                        .toList()))
                .containsExactly(elements);
    }

    @Test
    void bodyCannotSwallowTheConsumersFailure() {
        Source<Integer> stubborn = Source.of(out -> {
            for (int i = 0; i < 3; i++) {
                try {
                    out.yield(i);
                } catch (RuntimeException swallowed) {
                    cleanUps.incrementAndGet();
                }
            }
        });
        assertThatThrownBy(() -> Weft.run(scope -> stubborn.forEach(n -> {
                    throw new IllegalStateException("call " + produced.incrementAndGet());
                })))
                .hasMessage("call 1");
        assertThat(produced).hasValue(1);
    }

    @Test
    void takeStopsABodyThatRetriesOrShields() {
        Source<Integer> stubborn = Source.of(out -> {
            Weft.shield(() -> Weft.scope(inner -> out.yieldAll(naturals)));
            Weft.shield(() -> out.yield(-1));
        });
        assertThat(Weft.call(() -> stubborn.take(2).toList())).containsExactly(1, 2);
    }

    @Suspends
    private void yieldTwice(Source.Out<Integer> out) {
        out.yield(produced.incrementAndGet());
        out.yield(produced.incrementAndGet());
    }

    @Test
    void takeEndsABodyWithNoHandlerAtItsYield() {
        Source<Integer> source = Source.of(out -> {
            while (true) {
                yieldTwice(out);
            }
        });
        Source<Integer> twice = Source.concat(source.take(3), source.take(1).map(SourceTest::afterYielding));
        assertThat(Weft.call(() -> afterYielding(twice.toList()))).containsExactly(1, 2, 3, 4);
        assertThat(produced).hasValue(4);
    }

    @Test
    void takeCancelsABodyWhoseHandlerIsFurtherOut() {
        Source<Integer> source = Source.of(out -> {
            try {
                yieldTwice(out);
            } catch (Cancelled stopped) {
                cleanUps.incrementAndGet();
                Weft.sleep(LONG);
            }
        });
        assertThat(Weft.call(() -> afterYielding(source.first()))).isEqualTo(1);
        assertThat(produced).hasValue(1);
        assertThat(cleanUps).hasValue(1);
    }

    @Test
    void timeoutThatRacesItsElementsEndsInOneOfTwoWays() {
        Source<Integer> jittery = Source.of(out -> {
            for (int n = 0; n < 8; n++) {
                LockSupport.parkNanos(n * 10_000L);
                out.yield(n);
            }
        });
        Weft.run(scope -> {
            for (int micros = 1; micros < 300; micros++) {
                List<Integer> seen = new ArrayList<>();
                jittery.timeout(Duration.ofNanos(micros * 1_000L))
                        .recover(TimedOutException.class, late -> Source.just(-1))
                        .forEach(n -> seen.add(afterYielding(n)));
                boolean timedOut = seen.remove(Integer.valueOf(-1));
                assertThat(seen)
                        .isEqualTo(IntStream.range(0, timedOut ? seen.size() : 8)
                                .boxed()
                                .toList());
            }
        });
    }

    @Test
    void yieldingFromElsewhereIsRefused() {
        Source<Integer> fromTask = Source.of(out -> Weft.scope(scope -> scope.launch(() -> out.yield(1))));
        Source<Integer> fromThread = Source.of(out -> Weft.blocking(() -> out.yield(1)));
        assertThatThrownBy(() -> Weft.call(() -> fromTask.toList())).hasMessageContaining("send to a Channel");
        assertThatThrownBy(() -> Weft.call(() -> fromThread.toList())).hasMessageContaining("send to a Channel");
    }

    @Test
    void yieldingAfterTheEndIsRefused() {
        AtomicReference<Source.Out<Integer>> leaked = new AtomicReference<>();
        assertThatThrownBy(() -> Weft.run(scope -> {
                    Source.<Integer>of(leaked::set).toList();
                    leaked.get().yield(1);
                }))
                .hasMessageContaining("has returned");
    }

    @Test
    void consumerStaysOnItsDispatcherWhileTheBodyMoves() {
        try (var home = Dispatchers.single("home");
                var away = Dispatchers.single("away")) {
            Source<String> source = Source.of(out -> Weft.on(away, () -> {
                out.yield(Thread.currentThread().getName());
                out.yield(Thread.currentThread().getName());
            }));
            assertThat(Weft.call(
                            home,
                            () -> source.map(name ->
                                            name + ">" + Thread.currentThread().getName())
                                    .toList()))
                    .containsExactly("away>home", "away>home");
        }
    }

    @Test
    @Blocking
    void threadCanConsume() {
        assertThat(naturals.map(n -> n * n).buffer(2).take(3).toList()).containsExactly(1, 4, 9);
    }

    @Test
    void badArgumentsAreNamed() {
        assertThatThrownBy(() -> naturals.buffer(0)).hasMessage("capacity must be at least 1, but is 0");
        assertThatThrownBy(() -> naturals.take(-1)).hasMessageContaining("count");
        assertThatThrownBy(() -> naturals.batch(1, Duration.ZERO)).hasMessageContaining("maxWait");
    }

    @Test
    void consumerKeepsItsLocalsWhileTheBodyBindsOthers() {
        ThreadLocal<String> mirror = new ThreadLocal<>();
        CoroutineLocal<String> user = CoroutineLocal.mirroring(mirror);
        Source<String> source = Source.of(out -> user.with("body", () -> {
            out.yield(user.get());
            out.yield(mirror.get());
        }));
        Source<String> both = source.map(name -> {
            Weft.yieldNow();
            return name + ">" + user.get() + ">" + mirror.get();
        });
        assertThat(Weft.call(() -> user.with("consumer", () -> both.toList())))
                .containsExactly("body>consumer>consumer", "body>consumer>consumer");
    }

    @Test
    void primitiveGeneratorIsClosedLikeAnyOther() {
        IntGenerator ones = IntGenerator.of(out -> {
            try {
                out.yield(1);
            } finally {
                cleanUps.incrementAndGet();
            }
        });
        assertThat(Weft.call(() -> Source.from(ones).take(1).toList())).containsExactly(1);
        assertThat(cleanUps).hasValue(1);
    }

    @Test
    void uncheckedFailureIsNotUnwrapped() {
        CompletionException fromJoin = new CompletionException(new IllegalStateException());
        Source<Integer> source = Source.of(out -> {
            throw fromJoin;
        });
        assertThatThrownBy(() -> Weft.call(() -> source.toList())).isSameAs(fromJoin);
    }

    @Test
    void namingACheckedFailureKeepsWhatWasSuppressedOnIt() {
        CompletionException wrapper = new CompletionException(new IOException("first"));
        CompletionException second = new CompletionException(new IOException("second"));
        wrapper.addSuppressed(second);
        Source<Integer> source = Source.of(out -> {
            throw wrapper;
        });
        for (int times = 0; times < 2; times++) {
            assertThatThrownBy(() -> Weft.run(scope -> source.forEach(n -> {}, IOException.class)))
                    .isSameAs(wrapper.getCause());
            assertThat(wrapper.getCause().getSuppressed()).containsExactly(second);
        }
    }

    private static Source<Integer> nested(int depth, Source<Integer> innermost) {
        return depth == 0
                ? innermost
                : Source.of(out -> out.yieldAll(nested(depth - 1, innermost).map(n -> n + 1)));
    }

    @Test
    void deepYieldAllUsesConstantStack() {
        Source<Integer> finite = nested(20_000, Source.from(List.of(1, 2)));
        assertThat(Weft.call(() -> finite.toList())).containsExactly(20_001, 20_002);
        assertThat(Weft.call(() -> nested(20_000, naturals).take(2).toList())).containsExactly(20_001, 20_002);
        assertThat(cleanUps).hasValue(1);
    }

    @Test
    void consumersFailureUnwindsADeepYieldAll() {
        IOException full = new IOException("full");
        assertThatThrownBy(() -> Weft.run(scope -> nested(5_000, naturals).forEach(n -> {
                    throw full;
                })))
                .isSameAs(full);
        assertThat(cleanUps).hasValue(1);
    }

    @Test
    @Blocking
    void threadCanConsumeANestedSource() {
        assertThat(nested(40, naturals).take(2).toList()).containsExactly(41, 42);
    }
}
