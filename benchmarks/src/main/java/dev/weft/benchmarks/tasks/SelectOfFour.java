package dev.weft.benchmarks.tasks;

import dev.weft.benchmarks.KotlinTasks;
import dev.weft.benchmarks.report.Row;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** An element taken by a select over four buffered channels, each with a producer of its own. */
@OperationsPerInvocation(4 * SelectOfFour.EACH)
public class SelectOfFour extends Row {
    static final int EACH = 50_000;

    @Benchmark
    public void kotlin() {
        KotlinTasks.selectOver(4, EACH, Pipes.CAPACITY);
    }

    @Benchmark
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
