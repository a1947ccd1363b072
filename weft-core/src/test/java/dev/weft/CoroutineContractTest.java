package dev.weft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.weft.Coroutine.State;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Kind.class)
@ExtendWith(NoLeaks.class)
class CoroutineContractTest {
    private final Kind kind;
    private final List<Object> log = new ArrayList<>();

    CoroutineContractTest(Kind kind) {
        this.kind = kind;
    }

    /** Yields its tag and what it was given, twice, and then returns likewise. */
    private static Coroutine<String, String> echo(Kind kind, String tag) {
        return kind.coroutine((port, first) -> tag + port.yield(tag + port.yield(tag + first)));
    }

    @Test
    void valuesPassBothWays() {
        Coroutine<String, String> echo = echo(kind, "e");
        assertThat(List.of(echo.resume("1"), echo.resume(null), echo.resume("3")))
                .containsExactly("e1", "enull", "e3");
        assertThatIllegalStateException().isThrownBy(() -> echo.resume("4")).withMessageContaining("DONE");
    }

    @Test
    void passesThroughFourStatesAndIsRunningWhileItResumesAnother() {
        AtomicReference<Coroutine<Void, State>> self = new AtomicReference<>();
        Coroutine<Void, State> inner =
                kind.coroutine((port, first) -> self.get().state());
        self.set(kind.coroutine((port, first) -> {
            port.yield(self.get().state());
            return inner.resume(null);
        }));
        Coroutine<Void, State> outer = self.get();
        assertThat(outer.state()).isEqualTo(State.NEW);
        assertThat(outer.resume(null)).isEqualTo(State.RUNNING);
        assertThat(outer.state()).isEqualTo(State.SUSPENDED);
        assertThat(outer.resume(null)).isEqualTo(State.RUNNING);
        assertThat(outer.state()).isEqualTo(State.DONE);
        assertThat(outer.id()).isNotEqualTo(inner.id());
    }

    @Test
    void cannotBeResumedWhileRunning() {
        AtomicReference<Coroutine<Void, Object>> self = new AtomicReference<>();
        self.set(kind.coroutine((port, first) -> self.get().resume(null)));
        assertThatIllegalStateException()
                .isThrownBy(() -> self.get().resume(null))
                .withMessageContaining("RUNNING");
    }

    @Test
    void anExceptionGoesInAtTheYieldAndComesOutIfItIsNotCaught() {
        Coroutine<Void, Object> catcher = kind.coroutine((port, first) -> {
            try {
                port.yield("ready");
            } catch (Exception e) {
                port.yield(e);
            }
            return "unreachable";
        });
        catcher.resume(null);
        IOException checked = new IOException();
        assertThat(catcher.resumeWithException(checked)).isSameAs(checked);
        assertThatThrownBy(() -> catcher.resumeWithException(checked))
                .isInstanceOf(CompletionException.class)
                .hasCause(checked);
        assertThat(catcher.state()).isEqualTo(State.DONE);
    }

    @Test
    void anExceptionEndsOneThatHasNotStarted() {
        Coroutine<Void, Boolean> fresh = kind.coroutine((port, first) -> log.add("ran"));
        RuntimeException failure = new RuntimeException();
        assertThatThrownBy(() -> fresh.resumeWithException(failure)).isSameAs(failure);
        assertThat(fresh.state()).isEqualTo(State.DONE);
        assertThat(log).isEmpty();
    }

    @Test
    void afterATransferTheResumerHearsFromTheOther() {
        for (Kind other : Kind.values()) {
            try (Coroutine<String, String> next = echo(other, "n")) {
                Coroutine<String, String> first = kind.coroutine((port, in) -> "f" + port.transferTo(next, in + "!"));
                assertThat(first.resume("1")).isEqualTo("n1!");
                assertThat(List.of(first.state(), next.state())).containsOnly(State.SUSPENDED);
                assertThat(first.resume("2")).isEqualTo("f2");
                assertThat(next.resume("3")).isEqualTo("n3");
            }
        }
    }

    @Test
    void aFailureAfterATransferReachesTheResumerAndSparesTheTransferor() {
        Coroutine<Integer, Integer> divider = kind.coroutine((port, by) -> 1 / by);
        Coroutine<Integer, Integer> first = kind.coroutine((port, in) -> port.transferTo(divider, in));
        assertThatThrownBy(() -> first.resume(0)).isInstanceOf(ArithmeticException.class);
        assertThat(first.resume(7)).isEqualTo(7);
    }

    @Test
    void aTransferToOneThatIsDoneThrowsAtTheCall() {
        Coroutine<String, String> done = echo(kind, "d");
        done.close();
        Coroutine<String, String> first = kind.coroutine((port, in) -> {
            try {
                return port.transferTo(done, in);
            } catch (IllegalStateException e) {
                return port.yield(e.getMessage());
            }
        });
        assertThat(first.resume("")).contains("DONE");
        assertThat(first.resume("end")).isEqualTo("end");
    }

    @Test
    void twoTransferBackAndForthInConstantStack() {
        int rounds = kind == Kind.STACKLESS ? 1_000_000 : 5_000;
        List<Coroutine<Integer, Integer>> pair = new ArrayList<>();
        for (int i = 0; i < 2; i++) {
            int other = 1 - i;
            pair.add(kind.coroutine((port, first) -> {
                int count = first;
                while (count < rounds) {
                    count = port.transferTo(pair.get(other), count + 1);
                }
                return count;
            }));
        }
        assertThat(pair.get(0).resume(0)).isEqualTo(rounds);
        pair.forEach(Coroutine::close);
    }

    @Test
    void aChainOfSuccessorsRunsInConstantStack() {
        int length = kind == Kind.STACKLESS ? 300_000 : 200;
        Coroutine<Integer, Integer> head = kind.coroutine((port, in) -> in + 1);
        for (int i = 1; i < length; i++) {
            head = kind.<Integer, Integer>coroutine((port, in) -> in + 1).then(head);
        }
        assertThat(head.resume(0)).isEqualTo(length);
    }

    @Test
    void aSuccessorGetsTheResultButNoYieldFailureOrClose() {
        try (Coroutine<String, String> next = echo(kind, "n")) {
            Coroutine<String, String> closed = echo(kind, "c").then(next);
            assertThat(closed.resume("1")).isEqualTo("c1");
            closed.close();
            Coroutine<String, String> failed = echo(kind, "f").then(next);
            failed.resume("1");
            assertThatThrownBy(() -> failed.resumeWithException(new ArithmeticException()))
                    .isInstanceOf(ArithmeticException.class);
            assertThat(next.state()).isEqualTo(State.NEW);

            Coroutine<String, String> ending = kind.coroutine((port, in) -> "r" + in);
            assertThat(ending.then(next).resume("1")).isEqualTo("nr1");
            assertThatIllegalStateException().isThrownBy(() -> ending.then(next));
            assertThatIllegalArgumentException().isThrownBy(() -> next.then(next));
        }
    }

    @Test
    void closeThrowsCancelledPastCatchExceptionAndRunsFinally() {
        Coroutine<Void, Void> coroutine = kind.coroutine((port, first) -> {
            try {
                return port.yield(null);
            } catch (Exception e) {
                log.add("swallowed");
                return null;
            } catch (Cancelled cancelled) {
                log.add("cancelled");
                throw cancelled;
            } finally {
                log.add("finally");
            }
        });
        coroutine.resume(null);
        coroutine.close();
        assertThat(log).containsExactly("cancelled", "finally");
        assertThat(coroutine.state()).isEqualTo(State.DONE);
    }

    @Test
    void cannotYieldForAnother() {
        Coroutine<Void, Object> outer = kind.coroutine((port, first) ->
                kind.coroutine((unused, nothing) -> port.yield("from inside")).resume(null));
        assertThatIllegalStateException()
                .isThrownBy(() -> outer.resume(null))
                .withMessageContaining("outside its own body");
    }

    @Test
    void aStackOverflowInTheBodyIsReported() {
        Coroutine<Void, Integer> runaway = kind.coroutine((port, first) -> forever(0));
        assertThatThrownBy(() -> runaway.resume(null)).isInstanceOf(StackOverflowError.class);
        assertThat(runaway.state()).isEqualTo(State.DONE);
    }

    private static int forever(int depth) {
        return depth < 0 ? 0 : forever(depth + 1) + 1;
    }

    @Test
    void sharesTheInterruptStatusOfItsResumer() {
        try (Coroutine<Void, Boolean> watcher = kind.coroutine((port, first) -> {
            while (true) {
                port.yield(Thread.currentThread().isInterrupted());
            }
        })) {
            for (boolean interrupted : new boolean[] {true, false, true, false}) {
                if (interrupted) {
                    Thread.currentThread().interrupt();
                }
                boolean seen = watcher.resume(null);
                assertThat(List.of(Thread.interrupted(), seen)).containsOnly(interrupted);
            }
        }
    }

    @Test
    void seesTheCoroutineLocalsOfEachResumer() {
        CoroutineLocal<String> user = CoroutineLocal.create();
        try (Coroutine<Void, String> reader = kind.coroutine((port, first) -> {
            while (true) {
                port.yield(user.get());
            }
        })) {
            assertThat(Weft.call(() -> user.with("ann", () -> reader.resume(null))))
                    .isEqualTo("ann");
            assertThat(reader.resume(null)).isNull();
        }
    }

    @Test
    void mayBlockOnlyWhereItsResumerMay() {
        try (var single = Dispatchers.single("resumer");
                Coroutine<Void, Throwable> blocker = kind.coroutine((port, first) -> {
                    while (true) {
                        port.yield(catchThrowable(() -> Weft.call(() -> 1)));
                    }
                })) {
            assertThat(blocker.resume(null)).isNull();
            assertThat(Weft.<Throwable, RuntimeException>call(single, () -> blocker.resume(null)))
                    .isInstanceOf(IllegalStateException.class);
            assertThat(blocker.resume(null)).isNull();
        }
    }
}
