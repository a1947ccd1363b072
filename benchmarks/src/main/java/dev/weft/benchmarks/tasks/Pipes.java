package dev.weft.benchmarks.tasks;

import dev.weft.Channel;
import dev.weft.Weft;
import dev.weft.benchmarks.KotlinTasks;
import java.util.concurrent.BlockingQueue;

/** Pairs of producers and consumers that share one buffered channel. */
final class Pipes {
    static final int ELEMENTS = 400_000;
    static final int CAPACITY = 64;

    private static final Object TOKEN = new Object();

    private Pipes() {}

    static void weft(int pairs) {
        int each = ELEMENTS / pairs;
        Channel<Object> channel = Channel.buffered(CAPACITY);
        Weft.run(scope -> {
            for (int pair = 0; pair < pairs; pair++) {
                scope.launch(() -> {
                    for (int n = 0; n < each; n++) {
                        channel.send(TOKEN);
                    }
                });
                scope.launch(() -> {
                    for (int n = 0; n < each; n++) {
                        channel.receive();
                    }
                });
            }
        });
    }

    static void kotlin(int pairs) {
        KotlinTasks.pipe(pairs, ELEMENTS / pairs, CAPACITY);
    }

    static void virtualThreads(int pairs, BlockingQueue<Object> queue) throws Exception {
        int each = ELEMENTS / pairs;
        VirtualThreads.runAll(
                pairs,
                () -> {
                    for (int n = 0; n < each; n++) {
                        queue.put(TOKEN);
                    }
                },
                () -> {
                    for (int n = 0; n < each; n++) {
                        queue.take();
                    }
                });
    }

    static void jox(int pairs) throws Exception {
        int each = ELEMENTS / pairs;
        var channel = com.softwaremill.jox.Channel.newBufferedChannel(CAPACITY);
        VirtualThreads.runAll(
                pairs,
                () -> {
                    for (int n = 0; n < each; n++) {
                        channel.send(TOKEN);
                    }
                },
                () -> {
                    for (int n = 0; n < each; n++) {
                        channel.receive();
                    }
                });
    }
}
