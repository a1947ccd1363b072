package dev.weft.test.internal.engine;

import dev.weft.Weft;
import dev.weft.internal.env.Environment;
import dev.weft.internal.env.Timer;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Holds a simulation to a limit in real time. The simulation looks at it between steps. If a step does not return, this
 * prints where it is, in case it never does, and interrupts it.
 */
final class Watchdog implements AutoCloseable {
    private static final long STUCK_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Thread thread = Thread.currentThread();
    private final SimulatedEnvironment environment;
    private final Duration limit;
    private final Timer expiry = new Timer(this::expire);
    private final Timer rescue = new Timer(this::rescue);
    private volatile boolean overdue;
    private boolean closed;
    private @Nullable String stuckAt;

    Watchdog(SimulatedEnvironment environment, Duration limit) {
        this.environment = environment;
        this.limit = limit;
        Environment.REAL.schedule(expiry, TimeUnit.NANOSECONDS.convert(limit));
    }

    boolean isOverdue() {
        return overdue;
    }

    /** The stack of the simulation's thread and a dump, if it had to be interrupted. */
    synchronized @Nullable String stuckAt() {
        return stuckAt;
    }

    private synchronized void expire() {
        if (!closed && !isDebugging()) {
            overdue = true;
            Environment.REAL.schedule(rescue, STUCK_NANOS);
        }
    }

    private synchronized void rescue() {
        if (closed) {
            return;
        }
        Environment outer = Environment.enter(environment);
        try {
            stuckAt = Arrays.stream(thread.getStackTrace())
                    .map(element -> "    at " + element + "\n")
                    .collect(Collectors.joining("", "A task is holding the simulation's thread:\n", "" + Weft.dump()));
        } finally {
            Environment.enter(outer);
        }
        System.err.println("A simulation has not ended within " + limit + " of real time. " + stuckAt);
        thread.interrupt();
    }

    private static boolean isDebugging() {
        return ProcessHandle.current().info().arguments().stream()
                .flatMap(Arrays::stream)
                .anyMatch(argument -> argument.startsWith("-agentlib:jdwp"));
    }

    @Override
    public synchronized void close() {
        closed = true;
        Environment.REAL.cancel(overdue ? rescue : expiry);
        if (stuckAt != null) {
            Thread.interrupted();
        }
    }
}
