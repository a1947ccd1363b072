package dev.weft.benchmarks.threads;

import dev.weft.Blocking;
import dev.weft.SuspendingRunnable;

/** Stands for a proxy or a library's callback. */
final class Plain {
    private Plain() {}

    @Blocking
    static void run(SuspendingRunnable<RuntimeException> body) {
        body.run();
    }
}
