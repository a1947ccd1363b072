package dev.weft.benchmarks.durable;

import dev.weft.Blocking;
import dev.weft.Suspends;
import dev.weft.durable.Durable;
import dev.weft.durable.Engine;
import dev.weft.durable.Run;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * What it costs to resume a run with a short past and one with a long one: the time from opening a new engine on its
 * SQLite file, through a signal, until the run has been loaded and has taken its next step.
 */
public final class Resume {
    private static final int SAMPLES = 201;
    private static final BlockingQueue<Integer> REPLIES = new LinkedBlockingQueue<>();

    private Resume() {}

    @Durable("echo")
    @Suspends
    static void echo(Run run, int steps) {
        int total = Steps.count(run, steps);
        while (true) {
            run.stepDo("reply", key -> REPLIES.add(total));
            run.awaitSignal("ping", String.class);
        }
    }

    @Blocking
    public static void main(String[] args) throws InterruptedException {
        List<Integer> pasts = List.of(10, 100_000);
        double[][] millis = new double[pasts.size()][SAMPLES];
        for (int sample = -SAMPLES; sample < SAMPLES; sample++) {
            for (int i = 0; i < pasts.size(); i++) {
                long start = System.nanoTime();
                try (Engine engine = Engine.sqlite(Path.of(args[0], pasts.get(i) + ".db"))) {
                    engine.registerDo("echo", Resume::echo);
                    boolean unused = sample == -SAMPLES
                            ? engine.start("echo", "run", pasts.get(i))
                            : engine.signal("run", "ping", "");
                    if (!REPLIES.take().equals(pasts.get(i))) {
                        throw new AssertionError("The run lost count");
                    }
                    millis[i][Math.max(0, sample)] = (System.nanoTime() - start) / 1e6;
                    engine.drain();
                }
            }
        }
        double few = Steps.median(millis[0]);
        double many = Steps.median(millis[1]);
        System.out.printf(
                "Resuming after 10 steps: %.2f ms; after 100,000: %.2f ms; ratio %.2f%n", few, many, many / few);
    }
}
