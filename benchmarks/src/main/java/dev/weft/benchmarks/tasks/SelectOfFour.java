package dev.weft.benchmarks.tasks;

import dev.weft.Channel;
import dev.weft.Select;
import dev.weft.Weft;
import dev.weft.benchmarks.KotlinTasks;
import dev.weft.benchmarks.report.Goal;
import dev.weft.benchmarks.report.OnVirtualThreads;
import dev.weft.benchmarks.report.Row;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** An element taken by a select over four buffered channels, each with a producer of its own. */
@OperationsPerInvocation(4 * SelectOfFour.EACH)
public class SelectOfFour extends Row {
    static final int EACH = 50_000;

    @Benchmark
    @Goal("Select over four channels")
    public void weft() {
        Channel<Object> a = Channel.buffered(Pipes.CAPACITY);
        Channel<Object> b = Channel.buffered(Pipes.CAPACITY);
        Channel<Object> c = Channel.buffered(Pipes.CAPACITY);
        Channel<Object> d = Channel.buffered(Pipes.CAPACITY);
        Weft.run(scope -> {
            for (Channel<Object> source : List.of(a, b, c, d)) {
                scope.launch(() -> {
                    for (int n = 0; n < EACH; n++) {
                        source.send(this);
                    }
                });
            }
            for (int n = 0; n < 4 * EACH; n++) {
                Select.of(a.onReceive(v -> v), b.onReceive(v -> v), c.onReceive(v -> v), d.onReceive(v -> v));
            }
        });
    }

    @Benchmark
    public void kotlin() {
        KotlinTasks.selectOver(4, EACH, Pipes.CAPACITY);
    }

    @Benchmark
    @OnVirtualThreads
    public void jox() throws Exception {
        var a = com.softwaremill.jox.Channel.newBufferedChannel(Pipes.CAPACITY);
        var b = com.softwaremill.jox.Channel.newBufferedChannel(Pipes.CAPACITY);
        var c = com.softwaremill.jox.Channel.newBufferedChannel(Pipes.CAPACITY);
        var d = com.softwaremill.jox.Channel.newBufferedChannel(Pipes.CAPACITY);
        VirtualThreads.runAll(1, () -> produce(a), () -> produce(b), () -> produce(c), () -> produce(d), () -> {
            for (int n = 0; n < 4 * EACH; n++) {
                com.softwaremill.jox.Select.select(
                        a.receiveClause(), b.receiveClause(), c.receiveClause(), d.receiveClause());
            }
        });
    }

    private void produce(com.softwaremill.jox.Channel<Object> channel) throws InterruptedException {
        for (int n = 0; n < EACH; n++) {
            channel.send(this);
        }
    }
}
