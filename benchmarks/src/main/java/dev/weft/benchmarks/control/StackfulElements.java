package dev.weft.benchmarks.control;

import dev.weft.Generator;
import dev.weft.benchmarks.report.Goal;
import dev.weft.benchmarks.report.Reference;
import dev.weft.benchmarks.report.Row;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** An element that is pulled from code which can only push. Go's runtime switches stacks for this on one thread. */
@OperationsPerInvocation(StackfulElements.COUNT)
public class StackfulElements extends Row {
    static final int COUNT = 20_000;

    private volatile boolean asked;

    @Benchmark
    @Goal("An element of a stackful generator")
    public long weft() {
        Generator<Object> elements = Generator.stackful(out -> {
            for (int n = 0; n < COUNT; n++) {
                out.accept(this);
            }
        });
        long count = 0;
        for (Object element : elements) {
            count += element == this ? 1 : 0;
        }
        return expect(COUNT, count);
    }

    /** The least that two threads need: one flag goes to the other core and comes back. */
    @Benchmark
    @Reference
    public void bareFlag() throws InterruptedException {
        Thread other = new Thread(() -> flip(true));
        other.start();
        flip(false);
        other.join();
    }

    private void flip(boolean from) {
        for (int n = 0; n < COUNT; n++) {
            while (asked != from) {
                Thread.onSpinWait();
            }
            asked = !from;
        }
    }
}
