package dev.weft.benchmarks.control;

import dev.weft.Suspends;
import dev.weft.benchmarks.report.Goal;
import dev.weft.benchmarks.report.Row;
import dev.weft.control.Control;
import dev.weft.control.Prompt;
import org.openjdk.jmh.annotations.Benchmark;

/** Counting all the ways to place eight queens. */
public class EightQueens extends Row {
    private static final int SOLUTIONS = 92;

    private int size = 8;

    @Benchmark
    @Goal(value = "Eight queens with `shift`", times = 0)
    public long weft() {
        int n = size;
        return expect(SOLUTIONS, Control.<Integer>reset(prompt -> {
            int columns = 0, rising = 0, falling = 0;
            for (int row = 0; row < n; row++) {
                int queen = eachBit(prompt, ~(columns | rising | falling) & ((1 << n) - 1));
                columns |= queen;
                rising = (rising | queen) << 1;
                falling = (falling | queen) >> 1;
            }
            return 1;
        }));
    }

    @Suspends
    private static int eachBit(Prompt<Integer> prompt, int bits) {
        return prompt.<Integer>shift(k -> {
            int count = 0;
            for (int left = bits; left != 0; left &= left - 1) {
                count += k.resume(Integer.lowestOneBit(left));
            }
            return count;
        });
    }

    @Benchmark
    public long backtracking() {
        return expect(SOLUTIONS, place(size, 0, 0, 0, 0));
    }

    private static int place(int n, int row, int columns, int rising, int falling) {
        if (row == n) {
            return 1;
        }
        int count = 0;
        for (int left = ~(columns | rising | falling) & ((1 << n) - 1); left != 0; left &= left - 1) {
            int queen = Integer.lowestOneBit(left);
            count += place(n, row + 1, columns | queen, (rising | queen) << 1, (falling | queen) >> 1);
        }
        return count;
    }
}
