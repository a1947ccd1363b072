package dev.weft.benchmarks.threads;

import dev.weft.Channel;
import dev.weft.Dispatchers;
import dev.weft.Weft;
import dev.weft.benchmarks.report.Goal;
import dev.weft.benchmarks.report.OnVirtualThreads;
import dev.weft.benchmarks.report.Reference;
import dev.weft.benchmarks.report.Row;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** A round trip between two tasks that each keep their thread, beside two threads that park and unpark each other. */
@OperationsPerInvocation(KeptPingPong.TRIPS)
public class KeptPingPong extends Row {
    static final int TRIPS = 5_000;

    private volatile int turn;

    @Benchmark
    @Goal("Round trip of waits that keep a thread of cpu()")
    public void weft() {
        play(Dispatchers.cpu());
    }

    @Benchmark
    @Goal("Round trip of waits that keep a thread of io()")
    public void weftOnIo() {
        play(Dispatchers.io());
    }

    private void play(Executor dispatcher) {
        Channel<Object> ping = Channel.rendezvous();
        Channel<Object> pong = Channel.rendezvous();
        Weft.run(dispatcher, scope -> {
            scope.launch(() -> Plain.run(() -> {
                for (int n = 0; n < TRIPS; n++) {
                    ping.send(this);
                    pong.receive();
                }
            }));
            scope.launch(() -> Plain.run(() -> {
                for (int n = 0; n < TRIPS; n++) {
                    pong.send(ping.receive());
                }
            }));
        });
    }

    @Benchmark
    @OnVirtualThreads
    public void virtualThreads() throws InterruptedException {
        parkAndUnpark(body -> Thread.ofVirtual().unstarted(body));
    }

    @Benchmark
    @Reference
    public void platformThreads() throws InterruptedException {
        parkAndUnpark(Thread::new);
    }

    private void parkAndUnpark(Function<Runnable, Thread> factory) throws InterruptedException {
        Thread[] players = new Thread[2];
        turn = -1;
        for (int i = 0; i < 2; i++) {
            int me = i;
            players[me] = factory.apply(() -> {
                for (int n = 0; n < TRIPS; n++) {
                    while (turn != me) {
                        LockSupport.park();
                    }
                    turn = 1 - me;
                    LockSupport.unpark(players[1 - me]);
                }
            });
        }
        players[0].start();
        players[1].start();
        turn = 0;
        LockSupport.unpark(players[0]);
        players[0].join();
        players[1].join();
    }
}
