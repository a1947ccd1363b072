package dev.weft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.weft.Coroutine.State;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What only stackful generators and coroutines do. */
@ExtendWith(NoLeaks.class)
class FiberTest {
    @Test
    void yieldsFromUnderALibrarysFrames() {
        Generator<Integer> squares = Generator.stackful(out ->
                IntStream.iterate(1, i -> i + 1).forEach(i -> Fiber.current().yield(i * i)));
        try (squares) {
            assertThat(squares.stream().limit(3)).containsExactly(1, 4, 9);
        }
    }

    @Test
    void thereIsNoCurrentFiberElsewhere() {
        assertThatIllegalStateException().isThrownBy(Fiber::current).withMessageContaining("stackful");
    }

    @Test
    void anotherThreadCannotYieldForIt() {
        Generator<Consumer<Object>> leaking = Generator.stackful(out -> out.accept(ignored -> out.accept(null)));
        Consumer<Object> out = leaking.next();
        assertThatIllegalStateException().isThrownBy(() -> out.accept(1));
        assertThat(leaking.hasNext()).isFalse();
    }

    @Test
    void aGeneratorCannotTransfer() {
        Coroutine<Object, Object> other = Coroutine.of((self, first) -> first);
        assertThatIllegalStateException()
                .isThrownBy(Generator.stackful(out -> Fiber.current().transferTo(other, 1))::next)
                .withMessageContaining("generator");
    }

    @Test
    void itsThreadIsVirtualWhereThatIsPossibleAndEndsWithTheBody() throws InterruptedException {
        Thread plain = Coroutine.<Void, Thread>stackful((fiber, first) -> Thread.currentThread())
                .resume(null);
        Thread sized = Coroutine.<Void, Thread>stackful(1, (fiber, first) -> Thread.currentThread())
                .resume(null);
        assertThat(plain.getClass() != Thread.class).isEqualTo(Runtime.version().feature() >= 21);
        assertThat(sized).isExactlyInstanceOf(Thread.class);
        assertThat(plain.isDaemon() && sized.isDaemon()).isTrue();
        plain.join();
        sized.join();
        assertThatIllegalArgumentException().isThrownBy(() -> Coroutine.stackful(0, (fiber, first) -> null));
    }

    private static int depth(int n) {
        return n == 0 ? 0 : 1 + depth(n - 1);
    }

    @Test
    void aLargeStackHoldsDeepRecursion() {
        assertThat(Coroutine.<Integer, Integer>stackful(256 << 20, (fiber, n) -> depth(n))
                        .resume(500_000))
                .isEqualTo(500_000);
    }

    @Test
    void anAbandonedOneUnwindsAndFreesItsThread() throws InterruptedException {
        AtomicReference<Throwable> yieldingAgain = new AtomicReference<>();
        Thread thread = Generator.<Thread>stackful(out -> {
                    try {
                        out.accept(Thread.currentThread());
                    } finally {
                        yieldingAgain.set(catchThrowable(() -> out.accept(null)));
                    }
                })
                .next();
        Garbage.collectUntil(() -> yieldingAgain.get() != null);
        thread.join();
        assertThat(yieldingAgain.get()).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void oneThatOnlyItsIteratorRefersToIsNotAbandoned() {
        Iterator<Integer> iterator =
                Generator.<Integer>stackful(List.of(1, 2)::forEach).iterator();
        iterator.next();
        WeakReference<Object> canary = new WeakReference<>(new Object());
        Garbage.collectUntil(() -> canary.refersTo(null));
        assertThat(iterator).toIterable().containsExactly(2);
    }

    @Test
    void anIdleOneParksEvenIfItIsInterrupted() {
        try (Generator<Object> generator = Generator.stackful(out -> {
            out.accept(Thread.currentThread());
            out.accept("awake");
        })) {
            Thread thread = (Thread) generator.next();
            thread.interrupt();
            while (thread.isInterrupted() || thread.getState() != Thread.State.WAITING) {
                Thread.yield();
            }
            assertThat(generator.next()).isEqualTo("awake");
        }
    }

    @Test
    void anInterruptOfTheResumerReachesABodyThatIsBlocked() {
        Thread resumer = Thread.currentThread();
        Generator<Object> blocked = Generator.stackful(out -> {
            resumer.interrupt();
            new CountDownLatch(1).await();
        });
        Throwable thrown = catchThrowable(blocked::next);
        assertThat(Thread.interrupted()).isTrue();
        assertThat(thrown).isInstanceOf(CompletionException.class).hasCauseInstanceOf(InterruptedException.class);
    }

    @Test
    void interruptsThatRaceWithYieldsLoseNoElementAndNoInterrupt() {
        Thread resumer = Thread.currentThread();
        try (Generator<Integer> numbers = Generator.stackful(out -> {
            for (int i = 0; ; i++) {
                assertThat(Thread.currentThread().isInterrupted()).isFalse();
                if (i % 3 == 0) {
                    resumer.interrupt();
                }
                out.accept(i);
            }
        })) {
            for (int i = 0; i < 20_000; i++) {
                assertThat(numbers.next()).isEqualTo(i);
                assertThat(Thread.interrupted()).isEqualTo(i % 3 == 0);
            }
        }
    }

    /** Runs the action at the very end of the stack, and again one frame further back until it has succeeded enough. */
    @SuppressWarnings("InfiniteRecursion")
    private static int atTheBrink(Runnable action, int[] wanted) {
        try {
            return atTheBrink(action, wanted) + 1;
        } catch (StackOverflowError overflow) {
            action.run();
            if (--wanted[0] > 0) {
                throw overflow;
            }
            return 0;
        }
    }

    @Test
    void aYieldWithNoStackLeftEitherHappensOrThrows() {
        int[] counter = {0};
        Coroutine<Void, Integer> brink = Coroutine.stackful(256 << 10, (fiber, first) -> {
            fiber.yield(0);
            atTheBrink(() -> fiber.yield(counter[0]), new int[] {300});
            return -1;
        });
        brink.resume(null);
        while (brink.state() != State.DONE) {
            int sent = ++counter[0];
            assertThat(brink.resume(null)).isIn(sent, -1);
        }
        assertThat(counter[0]).isGreaterThan(300);
    }

    @Test
    void manyTakeTurns() {
        List<Generator<Integer>> all = new ArrayList<>();
        int[] unguarded = {0};
        for (int i = 0; i < 200; i++) {
            all.add(Generator.stackful(out -> IntStream.range(0, 20).forEach(round -> out.accept(unguarded[0]++))));
        }
        for (int i = 0; i < 4000; i++) {
            assertThat(all.get(i % 200).next()).isEqualTo(i);
        }
        all.forEach(Generator::close);
    }

    @Test
    void theBodyMayWaitAsBlockingCodeDoes() {
        assertThat(
                        Generator.<Integer>stackful(
                                out -> out.accept(Weft.await(CompletableFuture.supplyAsync(() -> 7))))
                                .stream())
                .containsExactly(7);
    }

    @Test
    @Blocking
    void aLocalThatTheBodyBindsOutlastsAChangeOfResumer() {
        CoroutineLocal<String> local = CoroutineLocal.create();
        try (Generator<String> seen = Generator.stackful(out -> {
            local.with("own", () -> {
                out.accept(local.get());
                out.accept(local.get());
            });
            out.accept("unbound");
            out.accept(local.get());
        })) {
            assertThat(seen.next()).isEqualTo("own");
            local.with("resumer's", () -> {
                assertThat(seen.stream()).containsExactly("own", "unbound", "resumer's");
            });
        }
    }
}
