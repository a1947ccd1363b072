package dev.weft.durable.engine;

import dev.weft.durable.RunFailedException;
import dev.weft.durable.store.Rows.Status;
import dev.weft.durable.store.Rows.Summary;
import java.util.concurrent.CancellationException;

/** What a run's end means to whoever waits for it: a caller of {@code result}, or its parent. */
public final class Endings {
    private Endings() {}

    public static boolean hasEnded(Summary run) {
        return switch (run.status()) {
            case DONE, FAILED, CANCELLED, TERMINATED -> true;
            case READY, RUNNING, WAITING, STUCK -> false;
        };
    }

    /** The exception for a run that has ended with no result. */
    public static RuntimeException failureOf(Summary run) {
        String name = "Run " + run.id();
        if (run.status() == Status.CANCELLED) {
            return new CancellationException(name + " was cancelled" + (run.error() == null ? "" : ": " + run.error()));
        }
        return run.status() == Status.TERMINATED
                ? new CancellationException(name + " was terminated: " + run.error())
                : new RunFailedException(name + " failed: " + run.error());
    }
}
