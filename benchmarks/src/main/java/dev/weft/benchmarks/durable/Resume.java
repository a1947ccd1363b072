package dev.weft.benchmarks.durable;

import dev.weft.Blocking;
import dev.weft.Suspends;
import dev.weft.durable.Durable;
import dev.weft.durable.Engine;
import dev.weft.durable.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;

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

    /** Takes the folder to measure in, and one to make the pasts in, which is not timed and so may be in memory. */
    @Blocking
    public static void main(String[] args) throws InterruptedException, IOException {
        List<Integer> pasts = List.of(10, 100_000);
        for (int past : pasts) {
            Path file = Path.of(args[1], "past.db");
            reply(file, past, engine -> engine.start("echo", "run", past));
            Files.move(file, Path.of(args[0], past + ".db"));
        }
        double[][] millis = new double[pasts.size()][SAMPLES];
        for (int sample = -SAMPLES; sample < SAMPLES; sample++) {
            for (int i = 0; i < pasts.size(); i++) {
                Path file = Path.of(args[0], pasts.get(i) + ".db");
                millis[i][Math.max(0, sample)] = reply(file, pasts.get(i), engine -> engine.signal("run", "ping", ""));
            }
        }
        double few = Steps.median(millis[0]);
        double many = Steps.median(millis[1]);
        System.out.printf(
                "Resuming after 10 steps: %.2f ms; after 100,000: %.2f ms; ratio %.2f%n", few, many, many / few);
    }

    /** The milliseconds from opening the file until the run answers a prompt. */
    @Blocking
    private static double reply(Path file, int past, Consumer<Engine> prompt) throws InterruptedException {
        long start = System.nanoTime();
        try (Engine engine = Engine.sqlite(file)) {
            engine.registerDo("echo", Resume::echo);
            prompt.accept(engine);
            if (REPLIES.take() != past) {
                throw new AssertionError("The run lost count");
            }
            double millis = (System.nanoTime() - start) / 1e6;
            engine.drain();
            return millis;
        }
    }
}
