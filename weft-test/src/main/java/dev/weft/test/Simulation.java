package dev.weft.test;

import dev.weft.Scope;
import dev.weft.SuspendingConsumer;
import dev.weft.SuspendingFunction;
import dev.weft.Weft;
import dev.weft.internal.env.Environment;
import dev.weft.internal.env.FollowingClock;
import dev.weft.test.internal.engine.SeedRun;
import dev.weft.test.internal.engine.SimulatedEnvironment;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * Runs unchanged code on the calling thread, under a schedule that a seed fixes, and on a clock that jumps whenever
 * every task waits. Dispatchers, timers and select all follow it. Simulations on different threads are independent.
 *
 * <pre>{@code
 * Simulation.explore(100, scope -> {
 *     Task<Integer> answer = scope.async(() -> {
 *         Weft.sleep(Duration.ofHours(1)); // takes no real time
 *         return 42;
 *     });
 *     assert answer.await() == 42;
 * });
 * }</pre>
 *
 * <p>While a task waits for something that the simulation cannot see into, such as a future that is not a task's, the
 * clock keeps to real time, and there is no deadlock. {@link Options#isolated} turns that off. A wait for a channel or
 * lock is not of that kind, unless a thread that the test started is alive: to have the clock wait for an older pool that
 * uses one, let a task await a future of that pool's work.
 *
 * <p>When the body's scope has ended, any tasks left in {@link Scope#open} or {@link Weft#future} are cancelled and run to
 * their end. An exception that would have gone to the uncaught-exception handler fails the simulation. An interrupt
 * cancels it; once it has unwound, the call throws {@link CancellationException} with the interrupt flag set.
 */
public final class Simulation {
    private static final Options DEFAULTS =
            new Options(Instant.parse("2000-01-01T00:00:00Z"), Duration.ofSeconds(30), false);

    private Simulation() {}

    /**
     * Runs the body as {@link Weft#run} would, and throws what it throws.
     *
     * @throws DeadlockException if no task can ever run again
     * @throws TimeLimitException after 30 seconds of real time
     */
    public static <E extends Throwable> void run(long seed, SuspendingConsumer<Scope, E> body) throws E {
        DEFAULTS.run(seed, body);
    }

    /**
     * Runs the body in a simulation as {@link Weft#call} would, and returns its result or throws what it throws.
     *
     * @throws DeadlockException if no task can ever run again
     * @throws TimeLimitException after 30 seconds of real time
     */
    public static <T extends @Nullable Object, E extends Throwable> T call(
            long seed, SuspendingFunction<Scope, T, E> body) throws E {
        return DEFAULTS.call(seed, body);
    }

    /**
     * Runs the body with each seed from 1 to {@code seeds}. It should make the state that it changes anew each time.
     *
     * @throws ScheduleFailure for the first seed that fails
     */
    public static void explore(int seeds, SuspendingConsumer<Scope, ?> body) {
        DEFAULTS.explore(seeds, body);
    }

    /** The default options, from which others are derived. */
    public static Options options() {
        return DEFAULTS;
    }

    /**
     * The clock of the simulation that the caller is in. Unlike {@link Weft#clock}, it tells that time to any thread.
     *
     * @throws IllegalStateException outside a simulation
     */
    public static Clock clock() {
        return new FollowingClock(current(), ZoneOffset.UTC);
    }

    /**
     * The virtual time that has passed in the simulation that the caller is in.
     *
     * @throws IllegalStateException outside a simulation
     */
    public static Duration elapsed() {
        return current().elapsed();
    }

    private static SimulatedEnvironment current() {
        if (Environment.current() instanceof SimulatedEnvironment simulation) {
            return simulation;
        }
        throw new IllegalStateException("This thread is not in a simulation");
    }

    /** How to run simulations. It is immutable. */
    public static final class Options {
        private final Instant start;
        private final Duration limit;
        private final boolean isolated;

        private Options(Instant start, Duration limit, boolean isolated) {
            this.start = start;
            this.limit = limit;
            this.isolated = isolated;
        }

        private SeedRun.Settings settings() {
            return new SeedRun.Settings(start, limit, isolated, DeadlockException::new, TimeLimitException::new);
        }

        /** Sets the clock's first reading, which is otherwise the start of the year 2000 in UTC. */
        public Options startingAt(Instant instant) {
            return new Options(Objects.requireNonNull(instant, "instant"), limit, isolated);
        }

        /** Sets how much real time each seed may take. There is no limit under a debugger. */
        public Options realTimeLimit(Duration duration) {
            if (Objects.requireNonNull(duration, "duration").isNegative() || duration.isZero()) {
                throw new IllegalArgumentException("duration must be positive, but is " + duration);
            }
            return new Options(start, duration, isolated);
        }

        /**
         * Promises that only simulated code completes futures, callbacks and awaitables, and uses channels and locks. The
         * clock then jumps over those waits too, and a deadlock among them is reported.
         */
        public Options isolated() {
            return new Options(start, limit, true);
        }

        /**
         * Runs the body in a simulation with these options, as {@link Weft#run} would, and throws what it throws.
         *
         * @throws DeadlockException if no task can ever run again
         * @throws TimeLimitException once the limit in real time has passed
         */
        public <E extends Throwable> void run(long seed, SuspendingConsumer<Scope, E> body) throws E {
            run(seed, body, Objects.requireNonNull(body, "body").getClass());
        }

        /** The class is that of the test, whose own threads count as outside work. */
        void run(long seed, SuspendingConsumer<Scope, ?> body, Class<?> test) {
            new SeedRun<@Nullable Void>(seed, settings(), test).run(() -> {
                Weft.scope(body);
                return null;
            });
        }

        /**
         * Runs the body in a simulation with these options, as {@link Weft#call} would, and returns its result.
         *
         * @throws DeadlockException if no task can ever run again
         * @throws TimeLimitException once the limit in real time has passed
         */
        public <T extends @Nullable Object, E extends Throwable> T call(long seed, SuspendingFunction<Scope, T, E> body)
                throws E {
            Objects.requireNonNull(body, "body");
            return new SeedRun<T>(seed, settings(), body.getClass()).run(() -> Weft.scoped(body));
        }

        /**
         * Runs the body with these options, and each seed from 1 to {@code seeds}. It should make the state that it
         * changes anew each time.
         *
         * @throws ScheduleFailure for the first seed that fails
         */
        public void explore(int seeds, SuspendingConsumer<Scope, ?> body) {
            Objects.requireNonNull(body, "body");
            if (seeds < 1) {
                throw new IllegalArgumentException("seeds must be at least 1, but is " + seeds);
            }
            for (long seed = 1; seed <= seeds; seed++) {
                try {
                    run(seed, body);
                } catch (Throwable failure) {
                    if (failure instanceof CancellationException interrupt
                            && Thread.currentThread().isInterrupted()) {
                        throw interrupt;
                    }
                    throw new ScheduleFailure(seed, failure);
                }
            }
        }
    }
}
