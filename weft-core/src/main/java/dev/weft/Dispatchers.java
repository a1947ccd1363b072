package dev.weft;

import dev.weft.internal.pool.LimitedExecutor;
import dev.weft.internal.pool.SharedPools;
import dev.weft.internal.pool.SingleThreadExecutor;
import java.util.Objects;
import java.util.concurrent.Executor;

/**
 * Where coroutines run. Any {@link Executor} is a dispatcher; these are the ones that most programs need. Their threads
 * start on first use, and none keeps the JVM alive.
 *
 * <pre>{@code
 * try (Dispatchers.Single ledger = Dispatchers.single("ledger")) {
 *     Weft.on(ledger, () -> System.out.println(Thread.currentThread().getName()));
 * }
 * }</pre>
 */
public final class Dispatchers {
    /** A dispatcher with a thread of its own. */
    public interface Single extends Executor, AutoCloseable {
        /** Lets the thread end once it has run what is queued, and rejects anything new. It does not wait. */
        @Override
        void close();
    }

    private Dispatchers() {}

    /**
     * The default: a worker for each core, which steal from one another. If a task blocks or spins while others wait,
     * another thread takes its worker's place: after about a millisecond if it is parked, and about ten if it is
     * runnable. That costs a thread, and cancellation cannot end such a call, so prefer {@link Weft#blocking}.
     */
    public static Executor cpu() {
        return SharedPools.cpu();
    }

    /**
     * For code that blocks its thread. On Java 21 and later it uses virtual threads. On 17 it uses up to 1,024 platform
     * threads and queues the rest; if that queue stands still, it grows, up to 10,000. A thread ends after ten seconds
     * without work.
     */
    public static Executor io() {
        return SharedPools.io();
    }

    /**
     * Swing's event dispatch thread.
     *
     * @throws IllegalStateException if the module {@code java.desktop} is absent
     */
    public static Executor swing() {
        return SharedPools.swing();
    }

    /** One new thread, which runs tasks in the order that they become ready. Close it when it is no longer needed. */
    public static Single single(String name) {
        return new SingleThread(Objects.requireNonNull(name, "name"));
    }

    /**
     * A view of {@code executor} that runs at most {@code parallelism} tasks at any instant. A suspended task does not
     * count, so to limit work in progress use a semaphore.
     */
    public static Executor limited(Executor executor, int parallelism) {
        Objects.requireNonNull(executor, "executor");
        if (parallelism < 1) {
            throw new IllegalArgumentException("parallelism must be at least 1, but is " + parallelism);
        }
        return new LimitedExecutor(executor, parallelism);
    }

    private static final class SingleThread extends SingleThreadExecutor implements Single {
        SingleThread(String name) {
            super(name);
        }
    }
}
