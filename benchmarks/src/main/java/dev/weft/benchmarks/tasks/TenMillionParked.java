package dev.weft.benchmarks.tasks;

import dev.weft.Channel;
import dev.weft.SuspendingRunnable;
import dev.weft.Weft;
import dev.weft.benchmarks.report.Goal;
import dev.weft.benchmarks.report.Row;
import dev.weft.sync.Latch;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** Starting a task, parking it in receive and ending it, when ten million are parked at once in a heap of 2 GB. */
@Fork(jvmArgsAppend = "-Xmn128m")
public class TenMillionParked extends Row {
    @Benchmark
    @OperationsPerInvocation(10_000_000)
    @Goal(value = "Ten million parked tasks, against one million", times = 1 / 1.5, over = "oneMillion")
    public void tenMillion() {
        parkAndRelease(10_000_000);
    }

    @Benchmark
    @OperationsPerInvocation(1_000_000)
    public void oneMillion() {
        parkAndRelease(1_000_000);
    }

    private static void parkAndRelease(int tasks) {
        Channel<Object> channel = Channel.rendezvous();
        var started = new Latch(tasks);
        SuspendingRunnable<RuntimeException> receive = () -> {
            started.countDown();
            channel.receive();
        };
        Weft.run(scope -> {
            for (int n = 0; n < tasks; n++) {
                scope.launch(receive);
                Weft.checkpoint();
            }
            started.await();
            for (int n = 0; n < tasks; n++) {
                channel.send(started);
            }
        });
    }
}
