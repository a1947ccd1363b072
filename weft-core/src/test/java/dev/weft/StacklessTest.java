package dev.weft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** What only stackless generators and coroutines do. */
class StacklessTest {
    private final List<String> log = new ArrayList<>();

    private Generator<Integer> endless() {
        return Generator.of(out -> {
            try {
                for (int i = 0; ; i++) {
                    out.yield(i);
                }
            } finally {
                log.add("closed");
            }
        });
    }

    @Test
    void yieldAllIsLazyAndClosesAGenerator() {
        try (Generator<Number> all = Generator.of(out -> {
            out.yieldAll(List.of(1.5));
            out.yieldAll(List.of());
            out.yieldAll(endless());
        })) {
            assertThat(List.of(all.next(), all.next(), all.next())).containsExactly(1.5, 0, 1);
        }
        assertThat(log).containsExactly("closed");
    }

    @Test
    void waitingPointsToSourceAndScope() {
        Generator<Integer> sleeper = Generator.of(out -> Weft.sleep(Duration.ZERO));
        assertThatIllegalStateException()
                .isThrownBy(() -> Weft.call(() -> sleeper.hasNext()))
                .withMessageContainingAll("Source", "Scope");
        Coroutine<Void, Integer> waiter =
                Coroutine.of((self, first) -> Weft.await(CompletableFuture.completedFuture(1)));
        assertThatIllegalStateException().isThrownBy(() -> waiter.resume(null)).withMessageContaining("Source");
    }

    @Blocking
    private static void plainHelper(Generator.Out<Integer> out) {
        out.yield(1);
    }

    @Test
    void yieldingThroughAPlainFrameNamesIt() {
        assertThatIllegalStateException()
                .isThrownBy(Generator.<Integer>of(out -> plainHelper(out))::next)
                .withMessageContainingAll("plainHelper", "stackful");
    }

    @Suspends
    private static int descend(int depth, Generator.Out<Integer> out) {
        out.yield(depth);
        return depth == 0 ? 0 : 1 + descend(depth - 1, out);
    }

    @Test
    void recursionThatYieldsOnTheWayDownIsLimitedOnlyByTheHeap() {
        Generator<Integer> deep = Generator.of(out -> out.yield(descend(300_000, out)));
        assertThat(deep.stream().skip(300_000)).containsExactly(0, 300_000);
    }

    @Test
    void aChainOfTransfersUsesNoStack() {
        Coroutine<Integer, Integer> head = Coroutine.of((self, count) -> count);
        for (int i = 0; i < 300_000; i++) {
            Coroutine<Integer, Integer> next = head;
            head = Coroutine.of((self, count) -> self.transferTo(next, count + 1));
        }
        assertThat(head.resume(0)).isEqualTo(300_000);
    }

    private static Generator<Integer> using(Object captured) {
        return Generator.of(out -> {
            out.yield(0);
            out.yield(captured.hashCode());
            out.yield(2);
        });
    }

    @Test
    void whatTheBodyCapturedDiesAfterItsLastUse() {
        Object[] holder = {new Object()};
        WeakReference<Object> captured = new WeakReference<>(holder[0]);
        Generator<Integer> generator = using(holder[0]);
        holder[0] = null;
        generator.next();
        generator.next();
        Garbage.collectUntil(() -> captured.refersTo(null));
        assertThat(generator.next()).isEqualTo(2);
    }

    @Test
    void aThreadKeepsNoAbandonedGeneratorAlive() {
        Object[] holder = {new Object()};
        WeakReference<Object> captured = new WeakReference<>(holder[0]);
        assertThat(using(holder[0]).next()).isZero();
        holder[0] = null;
        Garbage.collectUntil(() -> captured.refersTo(null));
    }

    @Test
    void keepsNothingAliveThatTheBodyAndTheConsumerHaveFinishedWith() {
        List<WeakReference<Object>> dead = new ArrayList<>();
        try (Generator<Object> objects = Generator.of(out -> {
            Object local = new Object();
            out.yield(new Object());
            dead.add(new WeakReference<>(local));
            out.yield("second");
            out.yield("third");
        })) {
            dead.add(new WeakReference<>(objects.next()));
            assertThat(objects.next()).isEqualTo("second");
            Garbage.collectUntil(() -> dead.stream().allMatch(reference -> reference.refersTo(null)));
            assertThat(objects.next()).isEqualTo("third");
        }
    }
}
