package dev.weft.benchmarks.control;

import dev.weft.LongGenerator;
import dev.weft.Suspends;
import dev.weft.benchmarks.report.Goal;
import dev.weft.benchmarks.report.Reference;
import dev.weft.benchmarks.report.Row;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;

/** A generator that is suspended ten frames deep: copied, or made anew and run to the same place. */
public class CopyOfTenFrames extends Row {
    private final LongGenerator suspended = tenDeep();

    @Benchmark
    @Goal(value = "`copy()` of ten frames", over = "afresh")
    public LongGenerator weft() {
        return suspended.copy();
    }

    @Benchmark
    public LongGenerator afresh() {
        return tenDeep();
    }

    /** The limit: ten linked objects of the same size, and nothing else. */
    @Benchmark
    @Reference
    public Object bareObjects() {
        Link link = new Link(this, null, this, this, 0, 0, 0, 0);
        for (int i = 1; i < 10; i++) {
            link = new Link(this, link, this, this, i, i, i, i);
        }
        return link;
    }

    private record Link(
            Object code, @Nullable Link caller, Object first, Object second, int point, long a, long b, long c) {}

    private static LongGenerator tenDeep() {
        LongGenerator generator = LongGenerator.of(out -> out.yield(descend(9, out)));
        expect(1, generator.nextLong());
        return generator;
    }

    @Suspends
    private static int descend(int depth, LongGenerator.Out out) {
        int below = depth == 1 ? 0 : descend(depth - 1, out);
        out.yield(depth);
        return below + depth;
    }
}
