package dev.weft.benchmarks.tasks;

import dev.weft.Weft;
import dev.weft.benchmarks.report.Goal;
import dev.weft.benchmarks.report.Row;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.infra.Blackhole;

/** Tasks that only compute, for some tens of microseconds each. */
@OperationsPerInvocation(CpuBound.TASKS)
public class CpuBound extends Row {
    static final int TASKS = 1000;

    @Benchmark
    @Fork(jvmArgsAppend = "-XX:ActiveProcessorCount=2")
    @Goal(value = "CPU-bound tasks, two workers against one", times = 1.8, over = "oneWorker")
    public void twoWorkers() {
        compute();
    }

    @Benchmark
    @Fork(jvmArgsAppend = "-XX:ActiveProcessorCount=1")
    public void oneWorker() {
        compute();
    }

    private static void compute() {
        Weft.run(scope -> {
            for (int n = 0; n < TASKS; n++) {
                scope.launch(() -> Blackhole.consumeCPU(20_000));
            }
        });
    }
}
