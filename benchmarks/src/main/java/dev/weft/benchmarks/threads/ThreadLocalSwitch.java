package dev.weft.benchmarks.threads;

import dev.weft.Weft;
import dev.weft.benchmarks.KotlinLocals;
import dev.weft.benchmarks.report.Goal;
import dev.weft.benchmarks.report.OnVirtualThreads;
import dev.weft.benchmarks.report.Row;
import dev.weft.benchmarks.tasks.VirtualThreads;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** Giving way to other tasks, by a task that has set a thread-local and reads it after each turn. */
@OperationsPerInvocation(ThreadLocalSwitch.TURNS)
public class ThreadLocalSwitch extends Row {
    static final int TURNS = 50_000;

    private static final ThreadLocal<String> LOCAL = new ThreadLocal<>();

    @Benchmark
    @Goal("A switch with a thread-local")
    public long weft() {
        return Weft.call(() -> {
            LOCAL.set("x");
            long length = 0;
            for (int n = 0; n < TURNS; n++) {
                Weft.yieldNow();
                length += LOCAL.get().length();
            }
            return expect(TURNS, length);
        });
    }

    @Benchmark
    public long kotlin() {
        return expect(TURNS, KotlinLocals.yieldWith(LOCAL, TURNS));
    }

    @Benchmark
    @OnVirtualThreads
    public void virtualThreads() throws Exception {
        VirtualThreads.runAll(1, () -> {
            LOCAL.set("x");
            long length = 0;
            for (int n = 0; n < TURNS; n++) {
                Thread.yield();
                length += LOCAL.get().length();
            }
            expect(TURNS, length);
        });
    }
}
