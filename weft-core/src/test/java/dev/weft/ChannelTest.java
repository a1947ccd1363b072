package dev.weft;

import static dev.weft.Manual.FOREVER;
import static dev.weft.Manual.inOrder;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Channels and select. Outside a task, the test's own thread does the waiting. */
@ExtendWith(NoLeaks.class)
@Blocking
class ChannelTest {
    private final Manual manual = new Manual();
    private final List<Object> log = new ArrayList<>();
    private final Scope tasks = Scope.open(manual, log::add);
    private final Channel<Integer> a = Channel.rendezvous();
    private final Channel<Integer> b = Channel.unbounded();

    @Test
    void eachKindHoldsWhatItShould() {
        Channel<Integer> one = Channel.buffered(1);
        Channel<Integer> latest = Channel.conflated();
        assertThat(a.trySend(1)).isEqualTo(SendResult.FULL);
        assertThat(List.of(one.trySend(1), one.trySend(2))).containsExactly(SendResult.SENT, SendResult.FULL);
        for (int i = 0; i < 10_000; i++) {
            latest.send(i);
            b.send(i);
        }
        b.close();
        b.forEach(log::add);
        assertThat(log).isEqualTo(IntStream.range(0, 10_000).boxed().toList());
        assertThat(latest.receive()).isEqualTo(9999);
        assertThat(latest.tryReceive().isEmpty()).isTrue();
        assertThatThrownBy(() -> Channel.buffered(-1)).hasMessageContaining("capacity");
        assertThatThrownBy(() -> one.send(null)).hasMessage("element");
    }

    @Test
    void closeKeepsTheBufferAndFailsWaitingSenders() {
        Channel<Integer> one = Channel.buffered(1);
        IOException cause = new IOException();
        one.send(1);
        tasks.launch(() -> one.send(2));
        manual.drain();
        assertThat(List.of(one.close(cause), one.close())).containsExactly(true, false);
        manual.drain();
        assertThat(log).singleElement().isInstanceOf(ChannelClosedException.class);
        assertThat(one.receive()).isEqualTo(1);
        assertThatThrownBy(() -> one.receiveOrNull()).hasCause(cause);
        assertThat(one.tryReceive().cause()).isSameAs(cause);
        assertThat(one.trySend(3)).isEqualTo(SendResult.CLOSED);
    }

    @Test
    void cancellationLosesNoElement() {
        Task<?> early = tasks.launch(() -> log.add("early " + b.receive()));
        Task<?> late = tasks.launch(() -> log.add("late " + b.receive()));
        Task<?> sender = tasks.launch(() -> a.send(0));
        manual.drain();
        early.cancel();
        sender.cancel();
        b.send(1);
        late.cancel();
        manual.drain();
        assertThat(log).containsExactly("late 1");
        assertThat(a.tryReceive().isEmpty()).isTrue();
    }

    @Test
    void interruptLeavesTheElement() {
        b.send(1);
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> b.receive()).isInstanceOf(CancellationException.class);
        assertThat(Thread.interrupted()).isTrue();
        assertThat(b.receive()).isEqualTo(1);
    }

    /** The io dispatcher's threads are virtual from JDK 21. */
    @Test
    void threadsAndCoroutinesShareAChannel() {
        CompletableFuture<?> relay = Weft.future(() -> {
            a.forEach(b::send);
            b.close();
        });
        CompletableFuture<?> source = Weft.future(() -> Weft.blocking(() -> {
            for (int i = 0; i < 1000; i++) {
                Select.of(a.onSendDo(i, () -> {}));
            }
            a.close();
        }));
        b.forEach(log::add);
        CompletableFuture.allOf(relay, source).join();
        assertThat(log).isEqualTo(IntStream.range(0, 1000).boxed().toList());
    }

    @Test
    void channelThatIsAlwaysReadyLetsOthersRun() {
        b.close();
        inOrder(scope -> {
            Task<?> other = scope.launch(() -> log.add("ran"));
            for (int i = 0; i < 1000; i++) {
                Select.of(b.onReceiveOrNullDo(v -> {}), Select.onTimeoutDo(FOREVER, () -> log.add("timeout")));
            }
            assertThat(other.isDone()).isTrue();
        });
        assertThat(log).containsExactly("ran");
    }

    @Test
    void selectIsFairAndInOrderIsNot() {
        a.close();
        b.close();
        Channel<Integer> idle = Channel.rendezvous();
        List<Clause<Integer, RuntimeException>> clauses = List.of(
                Select.orElse(() -> -1), a.onReceiveOrNull(v -> 0), idle.onReceive(v -> -1), b.onReceiveOrNull(v -> 1));
        int second = 0;
        for (int i = 0; i < 10_000; i++) {
            second += Select.of(clauses);
            assertThat((int) Select.inOrder(clauses)).isZero();
        }
        assertThat(second).isBetween(4500, 5500);
    }

    @Test
    void selectNeverMatchesItselfAndOneClauseTakesEffect() {
        tasks.launch(() ->
                Select.of(a.onSendDo(1, () -> log.add("sent")), a.onReceiveDo(log::add), a.onReceiveDo(log::add)));
        manual.drain();
        assertThat(log).isEmpty();
        assertThat(List.of(a.trySend(2), a.trySend(3))).containsExactly(SendResult.SENT, SendResult.FULL);
        assertThat(a.tryReceive().isEmpty()).isTrue();
        manual.drain();
        assertThat(log).containsExactly(2);
    }

    @Test
    void selectWaitsForTasksAndTime() {
        String result = Weft.call(scope -> {
            Task<String> lazy = scope.lazy(() -> "task " + a.receive());
            String first = Select.of(
                    lazy.onAwait(v -> v),
                    Select.onTimeout(FOREVER, () -> "never"),
                    Select.onTimeout(Duration.ofMillis(1), () -> "timeout"));
            scope.launch(() -> a.send(7));
            return first + ", " + Select.of(lazy.onAwait(v -> v), b.onReceive(v -> "element"));
        });
        assertThat(result).isEqualTo("timeout, task 7");
        assertThatThrownBy(() -> Select.of(List.of())).hasMessageContaining("clauses is empty");
    }

    @Test
    void handlersNeedNoResult() {
        Task<Integer> task = tasks.async(() -> a.receive());
        manual.drain();
        Select.of(task.onAwaitDo(log::add), Select.orElseDo(() -> log.add("not yet")));
        a.send(7);
        manual.drain();
        Select.of(task.onAwaitDo(log::add), Select.orElseDo(() -> log.add("not yet")));
        assertThat(log).containsExactly("not yet", 7);
    }

    @Test
    void selectLetsGoOfTheLosers() {
        Channel<Object> loser = Channel.rendezvous();
        var elements = new ArrayList<WeakReference<Object>>();
        for (int i = 0; i < 2; i++) {
            Task<?> task = tasks.launch(() -> {
                Object element = new Object();
                elements.add(new WeakReference<>(element));
                Select.of(
                        loser.onSendDo(element, () -> {}),
                        a.onReceiveDo(v -> {}),
                        Select.onTimeoutDo(FOREVER, () -> {}));
            });
            manual.drain();
            if (i == 0) {
                task.cancel();
            } else {
                a.send(1);
            }
            manual.drain();
        }
        System.gc();
        assertThat(elements).hasSize(2).allMatch(element -> element.refersTo(null));
        assertThat(loser.tryReceive().isEmpty()).isTrue();
    }
}
