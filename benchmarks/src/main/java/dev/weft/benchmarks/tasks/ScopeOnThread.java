package dev.weft.benchmarks.tasks;

import dev.weft.Blocking;
import dev.weft.Weft;
import dev.weft.benchmarks.KotlinEverydayTasks;
import dev.weft.benchmarks.report.Goal;
import org.openjdk.jmh.annotations.Benchmark;

/** A plain thread opens a scope and runs a small body in it, without leaving the thread. */
public class ScopeOnThread extends EverydayRow {
    private int input;

    @Benchmark
    @Blocking
    @Goal("`Weft.scoped` on a plain thread")
    public int weft() {
        int n = input++;
        return Weft.scoped(scope -> n + 1);
    }

    @Benchmark
    public int kotlin() {
        return KotlinEverydayTasks.callInPlace(input++);
    }
}
