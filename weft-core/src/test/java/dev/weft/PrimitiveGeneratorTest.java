package dev.weft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class PrimitiveGeneratorTest {
    private static final int[] INTS = {Integer.MIN_VALUE, -1, 0, Integer.MAX_VALUE};
    private static final long[] LONGS = {Long.MIN_VALUE, -1, 1L << 40, Long.MAX_VALUE};
    private static final double[] DOUBLES = {-0.0, Double.NaN, Double.MIN_VALUE, Double.NEGATIVE_INFINITY};

    private int closed;

    private IntGenerator ints() {
        return IntGenerator.of(out -> {
            try {
                for (int each : INTS) {
                    out.yield(each);
                }
            } finally {
                closed++;
            }
        });
    }

    private LongGenerator longs() {
        return LongGenerator.of(out -> {
            try {
                for (long each : LONGS) {
                    out.yield(each);
                }
            } finally {
                closed++;
            }
        });
    }

    private DoubleGenerator doubles() {
        return DoubleGenerator.of(out -> {
            try {
                for (double each : DOUBLES) {
                    out.yield(each);
                }
            } finally {
                closed++;
            }
        });
    }

    @Test
    void everyBitSurvivesDirectlyAndThroughYieldAll() {
        assertThat(IntGenerator.of(out -> out.yieldAll(ints())).stream().toArray())
                .isEqualTo(INTS);
        assertThat(LongGenerator.of(out -> out.yieldAll(longs())).stream().toArray())
                .isEqualTo(LONGS);
        assertThat(DoubleGenerator.of(out -> out.yieldAll(doubles())).stream().toArray())
                .isEqualTo(DOUBLES);
    }

    @Test
    void everyBitSurvivesAFiber() {
        assertThat(IntGenerator.stackful(Arrays.stream(INTS)::forEach).stream().toArray())
                .isEqualTo(INTS);
        assertThat(LongGenerator.stackful(Arrays.stream(LONGS)::forEach).stream()
                        .toArray())
                .isEqualTo(LONGS);
        assertThat(DoubleGenerator.stackful(Arrays.stream(DOUBLES)::forEach).stream()
                        .toArray())
                .isEqualTo(DOUBLES);
    }

    @Test
    void closingOneThatDelegatesClosesTheOtherWhateverTheirTypes() {
        try (IntGenerator a = IntGenerator.of(out -> out.yieldAll(ints()));
                LongGenerator b = LongGenerator.of(out -> out.yieldAll((Iterable<Long>) longs()));
                DoubleGenerator c = DoubleGenerator.of(out -> out.yieldAll(doubles()));
                Generator<Number> d = Generator.of(out -> out.yieldAll(longs()))) {
            assertThat(List.of(a.nextInt(), b.nextLong(), c.nextDouble(), d.next()))
                    .containsExactly(INTS[0], LONGS[0], DOUBLES[0], LONGS[0]);
            assertThat(closed).isZero();
        }
        assertThat(closed).isEqualTo(4);
    }

    @Test
    void theyEndAndAreConsumedOnceLikeAnyGenerator() {
        LongGenerator longs = longs();
        assertThat(longs.stream().count()).isEqualTo(4);
        assertThatThrownBy(longs::nextLong).isInstanceOf(NoSuchElementException.class);
        assertThatIllegalStateException().isThrownBy(longs::iterator);
        assertThatIllegalStateException().isThrownBy(LongGenerator.of(out -> out.yieldAll(longs))::hasNext);
    }

    @Test
    void aCopyKeepsTheHeldElementAndItsPlace() {
        IntGenerator ints = ints();
        DoubleGenerator doubles = doubles();
        LongGenerator longs = LongGenerator.of(out -> out.yieldAll(List.of(1L, 2L, 3L)));
        assertThat(ints.hasNext() && doubles.hasNext() && longs.nextLong() == 1).isTrue();
        assertThat(ints.copy().stream().toArray()).isEqualTo(INTS);
        assertThat(doubles.copy().stream().toArray()).isEqualTo(DOUBLES);
        assertThat(longs.copy().stream().toArray()).containsExactly(2, 3);
        assertThat(longs.stream().toArray()).containsExactly(2, 3);
    }

    @Test
    void aCopyIsRefusedInsideYieldAllOfAGenerator() {
        IntGenerator a = IntGenerator.of(out -> out.yieldAll(ints()));
        LongGenerator b = LongGenerator.of(out -> out.yieldAll(longs()));
        DoubleGenerator c = DoubleGenerator.of(out -> out.yieldAll(doubles()));
        assertThat(a.hasNext() && b.hasNext() && c.hasNext()).isTrue();
        for (Supplier<?> copy : List.<Supplier<?>>of(a::copy, b::copy, c::copy)) {
            assertThatIllegalStateException()
                    .isThrownBy(copy::get)
                    .withMessageContainingAll("yieldAll", "PrimitiveGeneratorTest.java");
        }
    }
}
