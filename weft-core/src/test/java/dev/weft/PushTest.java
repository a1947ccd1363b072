package dev.weft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A generator that nothing shares is pushed, or runs on the strand of its {@code yieldAll}. No program may tell. */
class PushTest {
    private final List<Object> log = new ArrayList<>();
    private Generator<Integer> kept;

    private Generator<Integer> keep(Generator<Integer> generator) {
        kept = generator;
        return generator;
    }

    /** Runs a body that its seed chooses, for a consumer that may throw. */
    private final class Script {
        private final Random random;
        private final boolean share;
        private int count;

        Script(long seed, boolean share) {
            this.random = new Random(seed);
            this.share = share;
        }

        Generator<Integer> generator(int depth) {
            return Generator.of(out -> play(out, depth));
        }

        @Suspends
        void play(Generator.Out<Integer> out, int depth) throws IOException {
            for (int steps = 1 + random.nextInt(6); steps > 0; steps--) {
                switch (random.nextInt(depth == 0 ? 2 : 7)) {
                    case 0, 1 -> out.yield(count++);
                    case 2 -> play(out, depth - 1);
                    case 3 -> delegate(out, depth - 1);
                    case 4 -> guard(out, depth - 1);
                    case 5 -> cleanUp(out, depth - 1);
                    default -> maybeFail();
                }
                log.add("step");
            }
        }

        @Suspends
        void delegate(Generator.Out<Integer> out, int depth) {
            if (share) {
                out.yieldAll(keep(generator(depth)));
            } else {
                out.yieldAll(generator(depth));
            }
        }

        @Suspends
        void guard(Generator.Out<Integer> out, int depth) throws IOException {
            try {
                play(out, depth);
            } catch (IOException | RuntimeException | Cancelled thrown) {
                log.add("caught " + thrown);
                if (random.nextBoolean()) {
                    throw thrown;
                }
            }
        }

        @Suspends
        void cleanUp(Generator.Out<Integer> out, int depth) throws IOException {
            try {
                play(out, depth);
            } finally {
                log.add("finally");
                maybeFail();
            }
        }

        void maybeFail() throws IOException {
            switch (random.nextInt(12)) {
                case 0 -> throw new IOException("checked");
                case 1 -> throw new ArithmeticException("unchecked");
                default -> {}
            }
        }

        List<Object> run() {
            log.clear();
            int last = random.nextInt(30);
            Consumer<Integer> consumer = n -> {
                log.add(n);
                if (n == last) {
                    throw new UnsupportedOperationException("consumer");
                }
            };
            try {
                if (share) {
                    consumeShared(consumer);
                } else {
                    consume(consumer);
                }
            } catch (RuntimeException thrown) {
                log.add(thrown + Arrays.toString(thrown.getSuppressed()));
            }
            return List.copyOf(log);
        }

        void consume(Consumer<Integer> consumer) {
            try (Generator<Integer> all = generator(5)) {
                try {
                    all.forEach(consumer);
                } catch (UnsupportedOperationException stopped) {
                    log.add(all.hasNext() ? all.next() : "no more");
                }
            }
        }

        void consumeShared(Consumer<Integer> consumer) {
            try (Generator<Integer> all = keep(generator(5))) {
                try {
                    all.forEach(consumer);
                } catch (UnsupportedOperationException stopped) {
                    log.add(all.hasNext() ? all.next() : "no more");
                }
            }
        }
    }

    @Test
    void randomBodiesDoTheSameWhetherPushedOrPulled() {
        List<Object> all = new ArrayList<>();
        for (long seed = 0; seed < 1500; seed++) {
            List<Object> pulled = new Script(seed, true).run();
            assertThat(new Script(seed, false).run()).as("seed " + seed).isEqualTo(pulled);
            all.addAll(pulled);
        }
        assertThat(all.toString())
                .contains("caught dev.weft.Cancelled", "CompletionException", "while being closed", "no more")
                .doesNotContain("consumer");
    }

    private static Generator<Integer> numbers() {
        return Generator.of(out -> out.yieldAll(List.of(1, 2, 3)));
    }

    private static Generator<Integer> passedOn() {
        return numbers();
    }

    private static class Factory {
        Generator<Integer> make(long unused) {
            return numbers();
        }
    }

    private void logWhetherPushed(Object element) {
        log.add(StackWalker.getInstance()
                .walk(frames -> frames.anyMatch(frame -> frame.getMethodName().equals("push"))));
    }

    @Test
    void whatNothingSharesIsPushed() {
        passedOn().forEach(this::logWhetherPushed);
        new Factory().make(0).stream().map(n -> -n).forEach(this::logWhetherPushed);
        try (Stream<Integer> stream = numbers().stream()) {
            stream.forEach(this::logWhetherPushed);
        }
        IntGenerator.of(out -> out.yield(1)).forEach(this::logWhetherPushed);
        LongGenerator.of(out -> out.yield(1)).stream().forEach(this::logWhetherPushed);
        DoubleGenerator.of(out -> out.yield(1)).stream().forEach(this::logWhetherPushed);

        assertThat(log).hasSize(12).containsOnly(true);

        log.clear();
        keep(numbers()).forEach(this::logWhetherPushed);
        assertThat(log).containsExactly(false, false, false);
    }

    @Test
    void primitivesKeepTheirValues() {
        assertThat(IntGenerator.of(out -> out.yieldAll(IntGenerator.of(inner -> inner.yield(-7)))).stream()
                        .sum())
                .isEqualTo(-7);
        assertThat(LongGenerator.of(out -> out.yieldAll(LongGenerator.of(inner -> inner.yield(1L << 40)))).stream()
                        .sum())
                .isEqualTo(1L << 40);
        assertThat(DoubleGenerator.of(out -> out.yieldAll(DoubleGenerator.of(inner -> inner.yield(0.5)))).stream()
                        .sum())
                .isEqualTo(0.5);
    }

    private Generator<Integer> cached() {
        if (kept != null) {
            return kept;
        }
        return numbers();
    }

    private void skipOne(Integer element) {
        log.add(element);
        if (kept.hasNext()) {
            kept.next();
        }
    }

    @Test
    void aConsumerThatCanReachTheGeneratorMayUseIt() {
        Generator<Integer> captured = numbers();
        captured.forEach(n -> log.add(n + (captured.hasNext() ? captured.next() : 0)));

        kept = cached();
        cached().forEach(this::skipOne);

        Factory keeping = new Factory() {
            @Override
            Generator<Integer> make(long unused) {
                return keep(super.make(unused));
            }
        };
        keeping.make(0).forEach(this::skipOne);

        Stream<Integer> stream = numbers().stream().map(n -> -n);
        stream.forEach(n -> {
            log.add(n);
            stream.close();
        });

        assertThat(log).containsExactly(3, 3, 1, 3, 1, 3, -1);
    }

    @Suspends
    private static void descend(Generator.Out<Integer> out, int left, int stride) {
        if (left % stride == 0) {
            out.yield(left);
        }
        if (left > 0) {
            descend(out, left - 1, stride);
        }
    }

    private static Generator<Integer> countDown(int from) {
        return Generator.of(out -> {
            out.yield(from);
            if (from > 0) {
                out.yieldAll(countDown(from - 1));
            }
        });
    }

    @Test
    void recursionThatYieldsOnItsWayDownNeedsLittleStack() {
        assertThat(Generator.<Integer>of(out -> descend(out, 300_000, 1)).stream()
                        .count())
                .isEqualTo(300_001);
        assertThat(Generator.<Integer>of(out -> descend(out, 300_000, 500)).stream()
                        .count())
                .isEqualTo(601);
        assertThat(countDown(100_000).stream().count()).isEqualTo(100_001);
    }

    @Suspends
    private static void descend(SuspendingConsumer<Integer, RuntimeException> action, int left) {
        if (left % 500 == 0) {
            action.accept(left);
        }
        if (left > 0) {
            descend(action, left - 1);
        }
    }

    @Test
    void soDoesRecursionThatBeginsAfterManyShallowYields() {
        List<Integer> shallow = Collections.nCopies(1_000, 0);

        assertThat(Generator.<Integer>of(out -> {
                            out.yieldAll(shallow);
                            descend(out, 300_000, 500);
                        })
                        .stream()
                        .count())
                .isEqualTo(1_601);
        assertThat(Generator.<Integer>of(out -> {
                            out.yieldAll(shallow);
                            descend(n -> out.yield(n), 300_000);
                        })
                        .stream()
                        .count())
                .isEqualTo(1_601);
    }

    @Test
    void aConsumersTraceDoesNotShowTheBody() {
        Throwable thrown = catchThrowable(() -> numbers().forEach(n -> {
            throw new IllegalStateException();
        }));

        assertThat(Arrays.toString(thrown.getStackTrace()))
                .contains("Generator.forEach")
                .doesNotContain("yield", "push");
    }

    @Test
    void aDelegateKeepsItsOwnOutAndCannotBeCopied() {
        Generator<Integer> borrowing = Generator.of(out -> out.yieldAll(Generator.of(inner -> out.yield(1))));
        assertThatThrownBy(borrowing::next).hasMessageContaining("outside its own body");

        Generator<Integer> outer = Generator.of(out -> {
            out.yieldAll(numbers());
            out.yield(4);
        });
        outer.next();
        assertThatThrownBy(outer::copy).hasMessageContainingAll("Cannot copy the yieldAll at", "PushTest.java");
        assertThat(List.of(outer.next(), outer.next(), outer.next())).containsExactly(2, 3, 4);
        assertThat(outer.copy().hasNext()).isFalse();
    }

    /** Woven code takes a quicker way to a body that has been resumed often. */
    @Test
    void aHotBodyFailsTransfersAndEndsAsAColdOneDoes() {
        for (int round = 0; round < 100; round++) {
            Coroutine<Integer, Integer> other = Coroutine.of((self, first) -> first * 10);
            Coroutine<Integer, Integer> last = Coroutine.of((self, first) -> -first);
            Coroutine<Integer, Integer> hot = Coroutine.<Integer, Integer>of(
                            (self, first) -> 1 + self.transferTo(other, self.yield(self.yield(first))))
                    .then(last);
            assertThat(List.of(hot.resume(1), hot.resume(2), hot.resume(3), hot.resume(4)))
                    .containsExactly(1, 2, 30, -5);

            Generator<Integer> failing = Generator.of(out -> {
                out.yield(1);
                throw new IOException();
            });
            failing.next();
            assertThatThrownBy(() -> failing.hasNext()).hasCauseInstanceOf(IOException.class);
            assertThat(failing.hasNext()).isFalse();
        }
    }
}
