package dev.weft.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.weft.Generator;
import dev.weft.Weft;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@SuppressWarnings({"InfiniteRecursion", "UnnecessaryStringBuilder"}) // Some end by throwing; one needs a constructor.
class DeepTest {
    private static final int MILLION = 1_000_000;

    @Deep
    static long sum(int n) {
        return n == 0 ? 0 : n + sum(n - 1);
    }

    @Test
    void recursesTenMillionDeep() {
        assertThat(sum(10 * MILLION)).isEqualTo(50_000_005_000_000L);
    }

    @Deep
    private static int ackermann(int m, int n) {
        return m == 0 ? n + 1 : n == 0 ? ackermann(m - 1, 1) : ackermann(m - 1, ackermann(m, n - 1));
    }

    @Deep
    private static double fib(int n) {
        return n < 2 ? n : fib(n - 1) + fib(n - 2);
    }

    @Test
    void givesTheSameResultsAsPlainRecursion() {
        assertThat(ackermann(3, 8)).isEqualTo(2045);
        assertThat(fib(25)).isEqualTo(75_025);
        assertThat(IntStream.range(0, 1200).allMatch(n -> sum(n) == n * (n + 1L) / 2))
                .isTrue();
    }

    @Deep
    static boolean isEven(long n) {
        return n == 0 || Odd.isOdd(n - 1);
    }

    static final class Odd {
        @Deep
        static boolean isOdd(long n) {
            return n != 0 && isEven(n - 1);
        }
    }

    @Deep
    private static void countDown(long n) {
        if (n == 0) {
            throw new IllegalStateException();
        }
        sum(n % 7 == 0 ? 20 : 0); // Now and then this gives the method a frame, which its tail call must drop.
        countDown(n - 1);
    }

    @Test
    void tailCallsLeaveNoFrames() {
        assertThat(isEven(10 * MILLION)).isTrue();
        assertThat(isEven(10 * MILLION + 1)).isFalse();
        assertThat(catchThrowable(() -> countDown(MILLION)).getStackTrace())
                .filteredOn(element -> element.getMethodName().equals("countDown"))
                .hasSizeLessThan(600);
    }

    @Deep
    private static int fail(int n, boolean mutually) {
        if (n == 0) {
            throw new ArithmeticException("bottom");
        }
        return 1 + (mutually ? Elsewhere.failAgain(n - 1) : fail(n - 1, false));
    }

    /** A call to another class makes the recursion use frames. */
    private static final class Elsewhere {
        @Deep
        static int failAgain(int n) {
            return fail(n, true);
        }
    }

    @Deep
    private static int failAlone(int n) {
        return n == 0 ? 1 / n : 1 + failAlone(n - 1);
    }

    @Test
    void anExceptionCrossesTheDepthWithABoundedTraceThatEndsInTheCaller() {
        StackTraceElement[] trace = catchThrowable(() -> fail(MILLION, false)).getStackTrace();
        assertThat(trace).hasSizeBetween(1000, 3000);
        assertThat(Arrays.copyOfRange(trace, 1, 1000))
                .allMatch(element -> element.getMethodName().equals("fail")
                        && element.getLineNumber() == trace[0].getLineNumber() + 2);
        for (Throwable thrown :
                List.of(catchThrowable(() -> fail(MILLION, true)), catchThrowable(() -> failAlone(MILLION)))) {
            assertThat(thrown.getStackTrace())
                    .hasSizeLessThan(3000)
                    .anyMatch(element -> element.getMethodName().startsWith("anExceptionCrosses"));
        }
    }

    /** The methods differ in their parameters, their results and whether they have a receiver. */
    private static final class Relay {
        int visits;

        @Deep
        String text(int n, double weight) {
            return n == 0 ? "" + 1 / (int) weight : Long.toString(length(this, n) + (long) weight);
        }

        @Deep
        static long length(Relay relay, long n) {
            relay.visit((int) n, 'x');
            return relay.visits;
        }

        @Deep
        void visit(int n, char mark) {
            if (n % 2 == 0) {
                text(n - 1, 2);
            } else {
                int length = text(n - 1, mark == 'x' ? 3 : 0).length();
                visits += Integer.signum(length);
            }
        }
    }

    @Test
    void methodsThatCallOnlyEachOtherShareOneLoop() {
        assertThat(new Relay().text(MILLION, 7.5)).isEqualTo("500007");
        assertThat(Relay.length(new Relay(), MILLION + 1)).isEqualTo(500_001);
        assertThat(catchThrowable(() -> ping(MILLION)).getStackTrace()[0].getMethodName())
                .isEqualTo("ping$pong");
    }

    @Deep
    private static int ping(int n) {
        return 1 + pong(n - 1);
    }

    @Deep
    private static int pong(int n) {
        return 1 / (n - 1) + ping(n - 1);
    }

    /** Every kind of value is live across the calls. */
    @Deep
    private static String alone(int n, long wide, String tag, List<Float> steps) {
        if (n == 0) {
            return tag;
        }
        String nothing = null;
        double sum = wide / 2.0;
        try {
            sum += 6 / (n % 3) == 3 ? 3 : 6;
        } catch (ArithmeticException e) {
            sum = -sum;
        }
        if (n % 11 == 0) {
            return alone(n - 1, wide, tag + "t", steps);
        }
        for (float step : steps) {
            boolean last = step > 1;
            int[] box = {n};
            box[0] += new StringBuilder(alone(last ? n - 1 : 0, wide + n, tag, steps))
                    .toString()
                    .hashCode();
            sum += step * box[0] + alone(0, 0, "" + nothing, steps).length();
        }
        return tag.length() + ":" + sum;
    }

    private static String plainAlone(int n, long wide, String tag, List<Float> steps) {
        if (n == 0) {
            return tag;
        }
        if (n % 11 == 0) {
            return plainAlone(n - 1, wide, tag + "t", steps);
        }
        double sum = n % 3 == 0 ? -(wide / 2.0) : wide / 2.0 + 6.0 / (n % 3);
        for (float step : steps) {
            sum += step
                            * (n
                                    + plainAlone(step > 1 ? n - 1 : 0, wide + n, tag, steps)
                                            .hashCode())
                    + 4;
        }
        return tag.length() + ":" + sum;
    }

    @Test
    void everyKindOfValueSurvivesOnEitherSideOfTheSwitchToTheHeap() {
        List<Float> steps = List.of(0.5f, 1.5f, 0.25f);
        for (int n : new int[] {3, 255, 256, 257, 258, 900}) {
            assertThat(alone(n, 1L << 40, "", steps)).isEqualTo(plainAlone(n, 1L << 40, "", steps));
        }
    }

    static final class Node {
        Node left;
        Node right;

        @Deep
        void count(int[] total) {
            if (left != this) {
                left.count(total);
            }
            total[0]++;
            if (right != null) {
                right.count(total);
            }
        }
    }

    @Test
    void theReceiverChangesFromCallToCallAndMayBeNull() {
        Node bottom = new Node();
        Node root = bottom;
        for (int i = 0; i < 100_000; i++) {
            Node parent = new Node();
            parent.left = root;
            parent.right = new Node();
            parent.right.left = parent.right;
            root = parent;
        }
        Node top = root;
        assertThatThrownBy(() -> top.count(new int[1])).isInstanceOf(NullPointerException.class);
        bottom.left = bottom;
        int[] total = {0};
        top.count(total);
        assertThat(total[0]).isEqualTo(200_001);
    }

    @Test
    @Tag("stress")
    void aBillionMutualTailCallsAndTenMillionOthers() {
        assertThat(isEven(1000L * MILLION)).isTrue();
        assertThatThrownBy(() -> fail(10 * MILLION, true)).hasMessage("bottom");
    }

    private int finished;

    @Deep
    private int guarded(int n, int catchAt) throws IOException {
        if (n == 0) {
            throw new IOException();
        }
        try {
            return guarded(n - 1, catchAt);
        } catch (IOException e) {
            if (n != catchAt) {
                throw e;
            }
            return n;
        } finally {
            finished++;
        }
    }

    @Test
    void handlersAndFinallyRunAtEveryDepthAndCheckedExceptionsStayAsTheyAre() throws IOException {
        assertThat(guarded(100_000, 60_000)).isEqualTo(60_000);
        assertThat(finished).isEqualTo(100_000);
        assertThatThrownBy(() -> guarded(1000, -1)).isInstanceOf(IOException.class);
    }

    interface Expression {
        <R> R accept(Visitor<R> visitor);
    }

    interface Visitor<R> {
        R one();

        R plus(Expression left, Expression right);
    }

    record Plus(Expression left, Expression right) implements Expression {
        @Deep
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.plus(left, right);
        }
    }

    static final class One implements Expression {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.one();
        }
    }

    static class Evaluator implements Visitor<Integer> {
        @Override
        public Integer one() {
            return 1;
        }

        @Deep
        @Override
        public Integer plus(Expression left, Expression right) {
            return left.accept(this) + right.accept(this);
        }
    }

    private static Expression ones(int count) {
        Expression expression = new One();
        for (int i = 1; i < count; i++) {
            expression = i % 2 == 0 ? new Plus(expression, new One()) : new Plus(new One(), expression);
        }
        return expression;
    }

    @Test
    void passesThroughUnmarkedInterfacesBridgesAndInheritedMethods() {
        assertThat(ones(200_000).accept(new Evaluator())).isEqualTo(200_000);
        assertThat(ones(200_000).accept(new Evaluator() {})).isEqualTo(200_000);
    }

    static class Base {
        @Deep
        int count(int n) {
            return n == 0 ? 0 : 1 + count(n - 1);
        }
    }

    @Test
    void anOverrideIsAlwaysCalledWhetherOrNotItIsMarked() {
        Base marked = new Base() {
            @Deep
            @Override
            int count(int n) {
                return super.count(n) + 1;
            }
        };
        Base plain = new Base() {
            @Override
            int count(int n) {
                return super.count(n) + (int) sum(300) - 45_149;
            }
        };
        assertThat(new Base().count(200_000)).isEqualTo(200_000);
        assertThat(marked.count(200_000)).isEqualTo(400_001);
        assertThat(plain.count(600)).isEqualTo(1201);
    }

    interface Counter {
        @Deep
        default int down(int n) {
            return n == 0 ? 0 : 1 + step(n);
        }

        @Deep
        private int step(int n) {
            return down(n - 1);
        }
    }

    @Test
    void worksInAnInterface() {
        assertThat(new Counter() {}.down(100_000)).isEqualTo(100_000);
    }

    record Chain(Chain next) {
        @Deep
        static Chain of(int length) {
            return length == 0 ? null : new Chain(of(length - 1));
        }

        @Deep
        @Override
        public int hashCode() {
            Object rest = next;
            return rest == null ? 1 : 1 + rest.hashCode();
        }

        @Override
        public boolean equals(Object other) {
            return other == this;
        }
    }

    @Test
    void buildsAndHashesALongChain() {
        assertThat(Chain.of(200_000).hashCode()).isEqualTo(200_000);
    }

    @Test
    void mayBeCalledFromAnyCoroutine() {
        assertThat(Generator.<Long>of(out -> out.yield(sum(100_000))).next()).isEqualTo(5_000_050_000L);
        assertThat(Weft.<Long, RuntimeException>call(() -> sum(100_000))).isEqualTo(5_000_050_000L);
    }
}
