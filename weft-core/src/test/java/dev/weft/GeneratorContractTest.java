package dev.weft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Kind.class)
@ExtendWith(NoLeaks.class)
class GeneratorContractTest {
    private final Kind kind;
    private final List<String> log = new ArrayList<>();

    GeneratorContractTest(Kind kind) {
        this.kind = kind;
    }

    private Generator<Integer> logged(int count) {
        return kind.generator(out -> {
            try {
                for (int i = 0; i < count; i++) {
                    log.add("making " + i);
                    out.yield(i);
                }
            } finally {
                log.add("finally");
            }
        });
    }

    @Test
    void runsNothingBeforeItIsAskedAndNothingAhead() {
        try (Generator<Integer> numbers = logged(5)) {
            Iterator<Integer> iterator = numbers.iterator();
            assertThat(log).isEmpty();
            assertThat(iterator.hasNext() && numbers.hasNext()).isTrue();
            assertThat(iterator.next()).isZero();
            assertThat(log).containsExactly("making 0");
            assertThat(numbers.next()).isOne();
            assertThat(log).containsExactly("making 0", "making 1");
        }
    }

    @Test
    void nullIsAnElementAndTheEndIsFinal() {
        Generator<String> one = kind.generator(out -> out.yield(null));
        assertThat(one.next()).isNull();
        assertThat(one.hasNext()).isFalse();
        assertThatThrownBy(one::next).isInstanceOf(NoSuchElementException.class);
        assertThat(one.hasNext()).isFalse();
    }

    @Suspends
    private static int inOrder(int depth, int next, Kind.Sink<Integer> out) {
        if (depth == 0) {
            return next;
        }
        int middle = inOrder(depth - 1, next, out);
        out.yield(middle);
        return inOrder(depth - 1, middle + 1, out);
    }

    @Test
    void helpersYieldFromAnyDepthAndReturnResults() {
        Generator<Integer> walk = kind.generator(out -> out.yield(inOrder(8, 0, out)));
        assertThat(walk.stream()).isEqualTo(IntStream.range(0, 256).boxed().toList());
    }

    @Test
    void isConsumedOnce() {
        Generator<Integer> numbers = logged(1);
        assertThat(numbers.iterator()).hasNext();
        assertThatIllegalStateException().isThrownBy(numbers::iterator).withMessageContaining("consumed once");
        assertThatIllegalStateException().isThrownBy(numbers::stream);
        numbers.close();
    }

    @Test
    void aLimitedStreamPullsNoMoreAndClosingItRunsFinally() {
        try (var stream = logged(9).stream()) {
            assertThat(stream.limit(2).toList()).containsExactly(0, 1);
        }
        assertThat(log).containsExactly("making 0", "making 1", "finally");
    }

    @Test
    void closingDropsAHeldElementAndMayBeRepeated() {
        Generator<Integer> numbers = logged(9);
        assertThat(numbers.hasNext()).isTrue();
        numbers.close();
        numbers.close();
        assertThat(numbers.hasNext()).isFalse();
        assertThat(log).containsExactly("making 0", "finally");
    }

    @Test
    void closingBeforeTheStartRunsNothing() {
        Generator<Integer> numbers = logged(9);
        numbers.close();
        assertThat(numbers.hasNext()).isFalse();
        assertThat(log).isEmpty();
    }

    @Test
    void yieldingWhileBeingClosedThrows() {
        Generator<Integer> stubborn = kind.generator(out -> {
            try {
                out.yield(1);
            } catch (Cancelled closed) {
                out.yield(2);
            }
        });
        stubborn.next();
        assertThatIllegalStateException().isThrownBy(stubborn::close).withMessageContaining("being closed");
        assertThat(stubborn.hasNext()).isFalse();
    }

    @Test
    void closeReportsAResourceThatFailsToClose() {
        IOException failure = new IOException("disk");
        Generator<Integer> reader = kind.generator(out -> {
            try (AutoCloseable unused = () -> {
                throw failure;
            }) {
                out.yield(1);
            }
        });
        reader.next();
        assertThatThrownBy(reader::close)
                .isInstanceOf(CompletionException.class)
                .hasCause(failure);
    }

    @Test
    void uncheckedFailuresArriveAsTheyAreAndCheckedOnesWrapped() {
        for (Exception failure : List.of(new ArithmeticException(), new IOException())) {
            Generator<Integer> failing = kind.generator(out -> {
                out.yield(1);
                throw failure;
            });
            failing.next();
            Throwable seen = catchThrowable(failing::hasNext);
            assertThat(failure instanceof IOException ? ((CompletionException) seen).getCause() : seen)
                    .isSameAs(failure);
            assertThat(failing.hasNext()).isFalse();
        }
    }

    @Test
    void cannotAdvanceOrCloseItself() {
        AtomicReference<Generator<Throwable>> self = new AtomicReference<>();
        self.set(kind.generator(out -> {
            out.yield(catchThrowable(self.get()::next));
            out.yield(catchThrowable(self.get()::close));
        }));
        assertThat(self.get().stream())
                .hasSize(2)
                .allSatisfy(thrown -> assertThat(thrown).hasMessageContaining("running"));
    }

    @Test
    void nestsInEitherKindAndClosesInnermostFirst() {
        for (Kind outer : Kind.values()) {
            log.clear();
            try (Generator<Integer> doubled = outer.generator(out -> {
                try (Generator<Integer> inner = logged(9)) {
                    for (int each : inner) {
                        out.yield(2 * each);
                    }
                } finally {
                    log.add("outer finally");
                }
            })) {
                assertThat(List.of(doubled.next(), doubled.next())).containsExactly(0, 2);
            }
            assertThat(log).containsExactly("making 0", "making 1", "finally", "outer finally");
        }
    }

    @Test
    void closingOneThatNeverStartedReleasesItsBody() {
        var captured = new AtomicReference<WeakReference<Object>>();
        Generator<Object> unstarted = capturing(captured);
        unstarted.close();
        Garbage.collectUntil(() -> captured.get().get() == null);
        assertThat(unstarted.hasNext()).isFalse();
    }

    private Generator<Object> capturing(AtomicReference<WeakReference<Object>> captured) {
        Object large = new Object();
        captured.set(new WeakReference<>(large));
        return kind.generator(out -> out.yield(large));
    }

    @Test
    void mayMoveBetweenThreads() {
        Generator<Integer> numbers = logged(3);
        assertThat(numbers.next()).isZero();
        assertThat(CompletableFuture.supplyAsync(numbers::next).join()).isOne();
        assertThat(numbers.stream()).containsExactly(2);
    }
}
