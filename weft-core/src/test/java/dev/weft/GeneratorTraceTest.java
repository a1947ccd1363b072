package dev.weft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class GeneratorTraceTest {
    private final List<String> expected = new ArrayList<>();

    /** Notes the caller's name and line, which a trace through that line must show. */
    private int here() {
        expected.add(0, describe(new Throwable().getStackTrace()[1]));
        return 0;
    }

    private static String describe(StackTraceElement element) {
        return element.getMethodName() + ":" + element.getLineNumber();
    }

    private static List<String> ownFrames(Throwable thrown) {
        return Arrays.stream(thrown.getStackTrace())
                .filter(element -> element.getClassName().equals(GeneratorTraceTest.class.getName()))
                .map(GeneratorTraceTest::describe)
                .toList();
    }

    @Suspends
    private void outer(Generator.Out<Integer> out, int zero) {
        inner(out, zero + here());
    }

    @Suspends
    private void inner(Generator.Out<Integer> out, int zero) {
        out.yield(zero);
        throw new IllegalArgumentException("" + here());
    }

    private static int drain(Generator<Integer> generator, int zero) {
        return zero + generator.stream().mapToInt(each -> each).sum();
    }

    private List<String> traceOfDraining(Generator<Integer> generator) {
        List<String> frames = ownFrames(catchThrowable(() -> drain(generator, 0)));
        assertThat(frames).as("the consumer").anyMatch(frame -> frame.startsWith("traceOfDraining:"));
        assertThat(frames.get(expected.size())).startsWith("drain:");
        return frames.subList(0, expected.size());
    }

    @Test
    void showsSuspendedCallersWithTheirLinesAndThenTheConsumer() {
        assertThat(traceOfDraining(Generator.of(out -> outer(out, here()))))
                .hasSize(3)
                .isEqualTo(expected);
    }

    @Suspends
    private void relay(Generator<Integer> source, Generator.Out<Integer> out, int zero) {
        out.yield(source.next() + zero);
        expected.add(3, "relay:" + (new Throwable().getStackTrace()[0].getLineNumber() + 1));
        source.next();
    }

    @Test
    void continuesThroughNestedGenerators() {
        Generator<Integer> source = Generator.of(out -> outer(out, here()));
        expected.clear();
        Generator<Integer> relayed = Generator.of(out -> relay(source, out, here()));
        List<String> frames = traceOfDraining(relayed);
        assertThat(frames).hasSize(5).containsExactlyInAnyOrderElementsOf(expected);
        assertThat(frames.stream().map(frame -> frame.replaceAll("[$:].*", "")))
                .containsExactly("inner", "outer", "lambda", "relay", "lambda");
    }

    @Test
    void aHandlerInsideTheBodySeesTheSame() {
        Generator<Integer> generator = Generator.of(out -> {
            try {
                outer(out, here());
            } catch (IllegalArgumentException e) {
                assertThat(ownFrames(e).subList(0, 3)).isEqualTo(expected);
                out.yield(7);
            }
        });
        assertThat(drain(generator, 0)).isEqualTo(7);
    }

    @Suspends
    private void catchAnotherType(Generator.Out<Integer> out, int zero) {
        try {
            outer(out, zero + here());
        } catch (ArithmeticException other) {
            out.yield(0);
        }
    }

    @Test
    void aHandlerOfAnotherTypeOnTheWayChangesNothing() {
        assertThat(traceOfDraining(Generator.of(out -> catchAnotherType(out, here()))))
                .hasSize(4)
                .isEqualTo(expected);
    }

    /** Counts the reads of its trace. */
    private static final class Watched extends RuntimeException {
        private static final long serialVersionUID = 1;
        private int reads;

        @Override
        public StackTraceElement[] getStackTrace() {
            reads++;
            return super.getStackTrace();
        }

        int reads() {
            return reads;
        }
    }

    @Suspends
    private static void yieldAndThrow(Generator.Out<Integer> out) {
        out.yield(0);
        throw new Watched();
    }

    @Test
    void aTraceIsReadOnlyForAHandlerThatMaySeeIt() {
        Generator<Integer> generator = Generator.of(out -> {
            try {
                yieldAndThrow(out);
            } catch (Watched unseen) {
                out.yield(unseen.getMessage() == null ? unseen.reads() : -1);
            }
            try {
                yieldAndThrow(out);
            } catch (Watched seen) {
                out.yield(Math.min(1, List.of(seen).get(0).reads()));
            }
        });
        assertThat(generator.stream().toList()).containsExactly(0, 0, 0, 1);
    }

    @Test
    void anExceptionThatWasDroppedLeavesNoMarkOnTheNext() {
        Generator<Integer> generator = Generator.of(out -> {
            try {
                yieldAndThrow(out);
            } catch (Watched dropped) {
                throw new IllegalArgumentException("" + here());
            }
        });
        assertThat(traceOfDraining(generator)).hasSize(1).isEqualTo(expected);
    }

    @Test
    void aFibersTraceGoesOnWithItsResumer() {
        Generator<Integer> generator = Generator.stackful(out -> {
            out.accept(1);
            throw new IllegalArgumentException("" + here());
        });
        assertThat(traceOfDraining(generator)).hasSize(1).isEqualTo(expected);
    }
}
