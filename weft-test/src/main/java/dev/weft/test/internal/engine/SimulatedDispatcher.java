package dev.weft.test.internal.engine;

import dev.weft.Dispatchers;
import dev.weft.internal.env.StandInDispatcher;
import dev.weft.internal.pool.LimitedExecutor;
import dev.weft.internal.pool.SingleThreadExecutor;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for one dispatcher, and allows only the orders that it could produce: of the work that is queued, the oldest
 * {@code width} pieces may run next. So a single thread stays first in, first out. Its state is under the environment's lock.
 */
final class SimulatedDispatcher implements StandInDispatcher {
    private static final int UNBOUNDED = Integer.MAX_VALUE;

    final Executor dispatcher;
    private final SimulatedEnvironment environment;
    private final @Nullable SimulatedDispatcher underlying;
    private final int width;
    private final Queue<Runnable> queued = new ArrayDeque<>(0);
    private int admitted;

    SimulatedDispatcher(SimulatedEnvironment environment, Executor dispatcher) {
        this.environment = environment;
        this.dispatcher = dispatcher;
        this.underlying =
                dispatcher instanceof LimitedExecutor limited ? environment.resolve(limited.underlying) : null;
        this.width = widthOf(dispatcher);
    }

    /** An executor of unknown kind may promise an order, so it is given one piece at a time. */
    private static int widthOf(Executor dispatcher) {
        if (dispatcher instanceof LimitedExecutor limited) {
            return limited.limit;
        }
        if (dispatcher instanceof ThreadPoolExecutor pool) {
            boolean grows = pool.getQueue().remainingCapacity() == 0;
            return Math.max(1, grows ? pool.getMaximumPoolSize() : pool.getCorePoolSize());
        }
        return dispatcher == Dispatchers.cpu() || dispatcher == Dispatchers.io() || dispatcher instanceof ForkJoinPool
                ? UNBOUNDED
                : 1;
    }

    @Override
    public void execute(Runnable work) {
        Objects.requireNonNull(work, "task");
        if (base() instanceof SingleThreadExecutor single && single.isClosed()) {
            throw new RejectedExecutionException("The dispatcher has been closed");
        }
        environment.submit(
                new Turn(environment, this, work, base() instanceof ExecutorService service && !service.isShutdown()));
    }

    @Override
    public Executor dispatcher() {
        return dispatcher;
    }

    boolean isIn(SimulatedEnvironment other) {
        return environment == other;
    }

    /** The executor whose threads would do the work. */
    Executor base() {
        return underlying == null ? dispatcher : underlying.base();
    }

    void admit(Runnable turn) {
        if (admitted < width) {
            admitted++;
            forward(turn);
        } else {
            queued.add(turn);
        }
    }

    /** A turn that this dispatcher admitted is over. */
    void release() {
        if (underlying != null) {
            underlying.release();
        }
        Runnable next = queued.poll();
        if (next != null) {
            forward(next);
        } else {
            admitted--;
        }
    }

    private void forward(Runnable turn) {
        if (underlying != null) {
            underlying.admit(turn);
        } else {
            environment.makeReady(turn);
        }
    }
}
