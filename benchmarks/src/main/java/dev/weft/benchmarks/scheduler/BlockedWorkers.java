package dev.weft.benchmarks.scheduler;

import dev.weft.Weft;
import dev.weft.benchmarks.report.Goal;
import dev.weft.benchmarks.report.Row;
import org.openjdk.jmh.annotations.Benchmark;

/** A hundred tasks that each block their thread for 50 ms, where Weft cannot see it. */
public class BlockedWorkers extends Row {
    @Benchmark
    @Goal(value = "100 tasks that each call `Thread.sleep(50)`", atMost = 300_000_000)
    public void weft() {
        Weft.run(scope -> {
            for (int n = 0; n < 100; n++) {
                scope.launch(() -> Thread.sleep(50));
            }
        });
    }
}
