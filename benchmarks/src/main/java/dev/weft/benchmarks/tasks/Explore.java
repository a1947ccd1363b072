package dev.weft.benchmarks.tasks;

import dev.weft.Channel;
import dev.weft.Weft;
import dev.weft.benchmarks.report.Goal;
import dev.weft.benchmarks.report.Row;
import dev.weft.sync.Mutex;
import dev.weft.test.Simulation;
import java.time.Duration;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** One schedule of a test with ten tasks: five sleep and send, and five receive and add up under a mutex. */
@OperationsPerInvocation(Explore.SEEDS)
public class Explore extends Row {
    static final int SEEDS = 1_000;
    private static final int PAIRS = 5;
    private static final int MESSAGES = 4;

    @Benchmark
    @Goal(value = "Explore one schedule of a ten-task test", atMost = 100_000)
    public void weft() {
        Simulation.explore(SEEDS, root -> {
            Channel<Integer> channel = Channel.buffered(2);
            Mutex mutex = new Mutex();
            long[] total = {0};
            Weft.scope(scope -> {
                for (int pair = 0; pair < PAIRS; pair++) {
                    scope.launch(() -> {
                        for (int i = 0; i < MESSAGES; i++) {
                            Weft.sleep(Duration.ofSeconds(1));
                            channel.send(1);
                        }
                    });
                    scope.launch(() -> {
                        for (int i = 0; i < MESSAGES; i++) {
                            int received = channel.receive();
                            mutex.withLock(() -> total[0] += received);
                        }
                    });
                }
            });
            expect(PAIRS * MESSAGES, total[0]);
        });
    }
}
