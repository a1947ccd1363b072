package dev.weft.benchmarks.tasks;

import dev.weft.Channel;
import dev.weft.Weft;
import dev.weft.benchmarks.KotlinTasks;
import dev.weft.benchmarks.report.Goal;
import dev.weft.benchmarks.report.OnVirtualThreads;
import dev.weft.benchmarks.report.Row;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.SynchronousQueue;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** A round trip between two tasks over two channels without buffers. */
@OperationsPerInvocation(PingPong.TRIPS)
public class PingPong extends Row {
    static final int TRIPS = 100_000;

    @Benchmark
    @Goal(value = "Rendezvous ping-pong round trip", times = 2)
    public void weft() {
        Channel<Object> ping = Channel.rendezvous();
        Channel<Object> pong = Channel.rendezvous();
        Weft.run(scope -> {
            scope.launch(() -> {
                for (int n = 0; n < TRIPS; n++) {
                    ping.send(this);
                    pong.receive();
                }
            });
            scope.launch(() -> {
                for (int n = 0; n < TRIPS; n++) {
                    pong.send(ping.receive());
                }
            });
        });
    }

    @Benchmark
    public void kotlin() {
        KotlinTasks.pingPong(TRIPS);
    }

    @Benchmark
    @OnVirtualThreads
    public void synchronousQueue() throws Exception {
        var ping = new SynchronousQueue<Object>();
        var pong = new SynchronousQueue<Object>();
        VirtualThreads.runAll(
                1,
                () -> {
                    for (int n = 0; n < TRIPS; n++) {
                        ping.put(this);
                        pong.take();
                    }
                },
                () -> {
                    for (int n = 0; n < TRIPS; n++) {
                        pong.put(ping.take());
                    }
                });
    }

    @Benchmark
    @OnVirtualThreads
    public void linkedTransferQueue() throws Exception {
        var ping = new LinkedTransferQueue<Object>();
        var pong = new LinkedTransferQueue<Object>();
        VirtualThreads.runAll(
                1,
                () -> {
                    for (int n = 0; n < TRIPS; n++) {
                        ping.transfer(this);
                        pong.take();
                    }
                },
                () -> {
                    for (int n = 0; n < TRIPS; n++) {
                        pong.transfer(ping.take());
                    }
                });
    }

    @Benchmark
    @OnVirtualThreads
    public void jox() throws Exception {
        var ping = com.softwaremill.jox.Channel.newRendezvousChannel();
        var pong = com.softwaremill.jox.Channel.newRendezvousChannel();
        VirtualThreads.runAll(
                1,
                () -> {
                    for (int n = 0; n < TRIPS; n++) {
                        ping.send(this);
                        pong.receive();
                    }
                },
                () -> {
                    for (int n = 0; n < TRIPS; n++) {
                        pong.send(ping.receive());
                    }
                });
    }
}
