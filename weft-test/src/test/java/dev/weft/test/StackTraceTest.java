package dev.weft.test;

import static dev.weft.test.CoroutineAssertions.assertThrows;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.weft.Awaitable;
import dev.weft.Channel;
import dev.weft.ChannelClosedException;
import dev.weft.Dispatchers;
import dev.weft.Generator;
import dev.weft.Handle;
import dev.weft.Scope;
import dev.weft.SuspendingRunnable;
import dev.weft.Suspends;
import dev.weft.Task;
import dev.weft.TimedOutException;
import dev.weft.Weft;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** A trace must be the same whatever has suspended, so most of these run under many schedules. */
class StackTraceTest {
    private static final String SELF = StackTraceTest.class.getName();

    /** The methods of this class and the boundaries, in order. Anything else must be Weft's public API. */
    private static String path(Throwable thrown) {
        List<StackTraceElement> trace = Arrays.asList(thrown.getStackTrace());
        assertThat(trace.subList(1, trace.size()))
                .extracting(StackTraceElement::getClassName)
                .allMatch(
                        name -> name.startsWith(SELF)
                                || name.matches(
                                        "<async>|dev.weft.(Weft|Task|Channel|Generator|internal\\..*|test.CoroutineAssertions)"));
        return trace.stream()
                .filter(element -> element.getClassName().startsWith(SELF) || element.getLineNumber() < 0)
                .map(element -> element.getLineNumber() < 0
                        ? element.getMethodName() + "(" + element.getFileName() + ")"
                        : element.getMethodName())
                .filter(name -> !name.startsWith("lambda$"))
                .collect(Collectors.joining(" "));
    }

    private static int line() {
        return new Throwable().getStackTrace()[1].getLineNumber();
    }

    @Suspends
    private static void outer(SuspendingRunnable<?> body) throws Throwable {
        inner(body);
    }

    @Suspends
    private static void inner(SuspendingRunnable<?> body) throws Throwable {
        body.run();
    }

    @Suspends
    private static Object fail() {
        Weft.sleep(ofSeconds(1));
        throw new IllegalStateException();
    }

    @Suspends
    private void first(StringBuilder lines, int line) {
        second(lines.insert(0, line + " "), line());
    }

    @Suspends
    private void second(StringBuilder lines, int line) {
        Weft.yieldNow();
        throw new IllegalStateException(line() + " " + line + " " + lines);
    }

    @CoroutineTest(seeds = 1)
    @Suspends
    void showsEachSuspendedCallerWithItsLine() {
        var thrown = assertThrows(IllegalStateException.class, () -> first(new StringBuilder(), line()));
        assertThat(Arrays.stream(thrown.getStackTrace())
                        .limit(3)
                        .map(element -> element.getLineNumber() + " ")
                        .collect(Collectors.joining()))
                .isEqualTo(thrown.getMessage());
        assertThat(path(thrown)).isEqualTo("second first showsEachSuspendedCallerWithItsLine");
    }

    @CoroutineTest
    @Suspends
    void regions() {
        var thrown = assertThrows(
                IllegalStateException.class,
                () -> Weft.scope(scope -> outer(() -> Weft.timeout(
                        ofSeconds(9), () -> Weft.on(Dispatchers.io(), () -> Weft.shield(() -> inner(() -> fail())))))));
        assertThat(path(thrown)).isEqualTo("fail inner inner outer regions");
        var late = assertThrows(
                TimedOutException.class,
                () -> outer(() -> Weft.timeout(ofSeconds(0), () -> {
                    fail();
                })));
        assertThat(path(late)).isEqualTo("inner outer regions");
    }

    private static void plainWrapper() {
        try (AutoCloseable resource = () -> {
            throw new IOException();
        }) {
            throw new ArithmeticException();
        } catch (Exception cause) {
            throw new IllegalStateException(cause);
        }
    }

    @CoroutineTest(seeds = 1)
    @Suspends
    void causes() {
        var thrown = assertThrows(
                IllegalStateException.class,
                () -> outer(() -> {
                    Weft.yieldNow();
                    plainWrapper();
                }));
        assertThat(List.of(thrown, thrown.getCause(), thrown.getCause().getSuppressed()[0]))
                .extracting(StackTraceTest::path)
                .containsOnly("plainWrapper inner outer causes");
    }

    @CoroutineTest(seeds = 1)
    @Suspends
    void cleanUp() {
        var thrown = assertThrows(
                IllegalArgumentException.class,
                () -> outer(() -> {
                    try {
                        try {
                            inner(() -> fail());
                        } finally {
                            Weft.yieldNow();
                        }
                    } catch (IllegalStateException cause) {
                        Weft.yieldNow();
                        throw new IllegalArgumentException(cause);
                    } finally {
                        outer(Weft::yieldNow);
                    }
                }));
        assertThat(path(thrown)).isEqualTo("inner outer cleanUp");
        assertThat(path(thrown.getCause())).isEqualTo("fail inner inner outer cleanUp");
    }

    @Suspends
    private static void produce(Generator.Out<Integer> out, int depth) {
        out.yield(0);
        if (depth == 0) {
            throw new IllegalStateException();
        }
        Generator<Integer> nested = Generator.of(more -> produce(more, depth - 1));
        out.yield(nested.next());
        nested.next();
    }

    @CoroutineTest(seeds = 1)
    @Suspends
    void generators() {
        var thrown = assertThrows(
                IllegalStateException.class,
                () -> outer(() -> {
                    Generator<Integer> numbers = Generator.of(out -> produce(out, 1));
                    while (numbers.hasNext()) {
                        numbers.next();
                        Weft.yieldNow();
                    }
                }));
        assertThat(path(thrown)).isEqualTo("produce produce inner outer generators");
    }

    @Suspends
    private static RuntimeException build() {
        Weft.yieldNow();
        return new IllegalStateException();
    }

    @CoroutineTest(seeds = 1)
    @Suspends
    void madeElsewhere() {
        var thrown = assertThrows(
                IllegalStateException.class,
                () -> outer(() -> {
                    throw build();
                }));
        assertThat(path(thrown)).isEqualTo("build thrownBy(task \"main\") inner outer madeElsewhere");
    }

    @CoroutineTest(seeds = 30)
    @Suspends
    void awaits() {
        Weft.supervise(failure -> {}, scope -> {
            Task<Object> source = scope.async(() -> fail());
            Task<Object> relay = scope.async("relay", () -> {
                inner(source::await);
                return null;
            });
            Weft.sleep(ofSeconds(1));
            assertThat(path(assertThrows(IllegalStateException.class, () -> outer(relay::await))))
                    .isEqualTo("fail awaitedBy(task \"relay\") inner awaitedBy(task \"main\") inner outer awaits");
        });
    }

    @CoroutineTest
    @Suspends
    void scopes() {
        var thrown = assertThrows(
                IllegalStateException.class, () -> outer(() -> Weft.scope(scope -> scope.launch(() -> fail()))));
        assertThat(path(thrown)).isEqualTo("fail awaitedBy(task \"main\") inner outer scopes");
    }

    private static void reject(CompletableFuture<?> future) {
        future.completeExceptionally(new IOException());
    }

    @CoroutineTest
    @Suspends
    void futures(Scope scope) {
        CompletableFuture<Object> future = new CompletableFuture<>();
        scope.launch(() -> reject(future));
        var thrown = assertThrows(CompletionException.class, () -> outer(() -> Weft.await(future)));
        assertThat(path(thrown)).isEqualTo("inner outer futures");
        assertThat(path(thrown.getCause())).isEqualTo("reject awaitedBy(task \"main\") inner outer futures");
    }

    @CoroutineTest(seeds = 1)
    @Suspends
    void closedChannel(Scope scope) {
        Channel<String> channel = Channel.rendezvous();
        scope.launch(() -> {
            Weft.sleep(ofSeconds(1));
            channel.close();
        });
        var thrown = assertThrows(ChannelClosedException.class, () -> outer(channel::receive));
        assertThat(path(thrown)).isEqualTo("inner outer closedChannel");
    }

    private record Failing(boolean isReady) implements Awaitable<Object> {
        @Override
        public void onSuspend(Handle handle) {
            handle.resume();
        }

        @Override
        public Object onResume() {
            throw new IllegalStateException();
        }
    }

    @CoroutineTest(seeds = 1)
    @Suspends
    void awaitables() {
        var thrown = assertThrows(IllegalStateException.class, () -> outer(() -> Weft.await(new Failing(false))));
        assertThat(path(thrown)).isEqualTo("onResume inner outer awaitables");
        thrown = assertThrows(IllegalStateException.class, () -> outer(() -> Weft.await(new Failing(true))));
        assertThat(path(thrown)).isEqualTo("onResume inner outer awaitables");
    }

    @CoroutineTest(seeds = 1)
    @Suspends
    void blocking() {
        var thrown = assertThrows(
                IllegalStateException.class, () -> outer(() -> Weft.blocking(StackTraceTest::plainWrapper)));
        assertThat(List.of(thrown, thrown.getCause()))
                .extracting(StackTraceTest::path)
                .containsOnly("plainWrapper inner outer blocking");
    }

    @Test
    void theThreadThatRanTheScopeComesLast() {
        Throwable real = catchThrowable(() -> Weft.run(scope -> scope.launch(() -> first(new StringBuilder(), 0))));
        Throwable simulated = catchThrowable(() -> Simulation.run(1, scope -> first(new StringBuilder(), 0)));
        for (Throwable thrown : List.of(real, simulated)) {
            assertThat(Arrays.toString(thrown.getStackTrace()))
                    .containsSubsequence(
                            ".second(", ".first(", "awaitedBy(thread", ".theThreadThatRanTheScopeComesLast(")
                    .doesNotContain("Strand", "Worker");
        }
    }

    @Suspends
    private static void awaitAtDepth(CompletableFuture<?> future, int depth) {
        if (depth == 0) {
            Weft.await(future);
        } else if (depth % 2 == 0) {
            awaitAtDepth(future, depth / 2);
        } else {
            awaitAtDepth(future, depth - 1);
        }
    }

    @Test
    void manyWaitersOfOneFailureLeaveABoundedTrace() {
        IllegalStateException failure = new IllegalStateException();
        List<StackTraceElement> original = Arrays.asList(failure.getStackTrace());
        CompletableFuture<Object> future = new CompletableFuture<>();
        Weft.run(scope -> {
            for (int i = 0; i < 5_000; i++) {
                int depth = i;
                scope.launch(() -> assertThat(assertThrows(Exception.class, () -> awaitAtDepth(future, depth)))
                        .isSameAs(failure));
            }
            future.completeExceptionally(failure);
        });
        List<StackTraceElement> trace = Arrays.asList(failure.getStackTrace());
        assertThat(trace.get(0)).isEqualTo(original.get(0));
        assertThat(trace)
                .filteredOn(each -> each.getClassName().equals("<async>"))
                .hasSize(16);
        assertThat(failure.getSuppressed()).isEmpty();
    }

    @CoroutineTest(seeds = 1)
    @Suspends
    void oddExceptionsComeThroughWhole() {
        @SuppressWarnings("serial")
        RuntimeException secretive = new RuntimeException() {
            @Override
            public StackTraceElement[] getStackTrace() {
                throw new UnsupportedOperationException();
            }
        };
        RuntimeException cyclic = new RuntimeException();
        cyclic.initCause(new RuntimeException(cyclic));
        for (RuntimeException odd : List.of(secretive, cyclic)) {
            boolean same = odd == assertThrows(Exception.class, () -> Weft.await(CompletableFuture.failedFuture(odd)));
            assertThat(same).isTrue();
        }
    }
}
