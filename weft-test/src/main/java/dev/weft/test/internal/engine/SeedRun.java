package dev.weft.test.internal.engine;

import dev.weft.Cancelled;
import dev.weft.Dispatchers;
import dev.weft.Dump;
import dev.weft.Scope;
import dev.weft.SuspendingSupplier;
import dev.weft.Task;
import dev.weft.Weft;
import dev.weft.internal.env.Environment;
import dev.weft.internal.simulation.SimulationAccess;
import dev.weft.runtime.Strand;
import dev.weft.test.internal.threads.ForeignThreads;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One run of one seed: the body, then the unwinding of whatever is left, then the outcome. */
public final class SeedRun<T extends @Nullable Object> {
    /** Makes the exception for a deadlock, whose class is in the API above this package. */
    public interface DeadlockReport {
        RuntimeException make(String message, Dump dump, String threads);
    }

    /** The options of a simulation, and how to make the exceptions that cut one short. */
    public record Settings(
            Instant start,
            Duration limit,
            boolean isolated,
            DeadlockReport onDeadlock,
            Function<String, RuntimeException> onTimeLimit) {}

    /**
     * A stretch of the run: first the body, and then each round of unwinding.
     *
     * @param isLastChance whether the run ends if this phase does not get to {@code done}
     */
    private record Phase(BooleanSupplier done, Watchdog watchdog, boolean isLastChance) {}

    /** How long tasks get to unwind once the simulation has failed to end by itself. */
    private static final Duration AFTERMATH = Duration.ofSeconds(2);

    private final long seed;
    private final Settings settings;
    private final SimulatedEnvironment environment;
    private final SimulationLoop driver;
    private final Set<Task<?>> cancelled = new HashSet<>();

    /** Why the simulation was cut short, if it was. */
    private @Nullable RuntimeException abort;

    /** Null once the run is over. */
    private @Nullable Phase phase;

    private boolean interrupted;
    private @Nullable T result;
    private @Nullable Throwable failure;

    public SeedRun(long seed, Settings settings, Class<?> test) {
        this.seed = seed;
        this.settings = settings;

        this.environment = new SimulatedEnvironment(seed, settings.start, test, this::runUntil);
        this.driver = new SimulationLoop(environment, settings.isolated);
    }

    @SuppressWarnings("NullAway")
    public T run(SuspendingSupplier<T, ?> body) {
        Environment outer = Environment.enter(environment);
        ForeignThreads.watch();
        try (Scope root = Scope.open(Dispatchers.cpu(), environment::uncaught)) {
            Task<?> main = root.launch("main", () -> {
                try {
                    result = body.get();
                } catch (Throwable thrown) {
                    failure = thrown;
                }
            });
            phase = new Phase(main::isDone, new Watchdog(environment, settings.limit), false);
            runUntil(() -> false);
        } finally {
            if (phase != null) {
                phase.watchdog.close();
            }
            environment.end();
            Environment.enter(outer);
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        throwFailures();
        return result;
    }

    /**
     * Runs until {@code stop}, or until the run is over. A turn that waits on this thread calls it again from inside a
     * step, so all that it knows of the run's progress is in {@link #phase}.
     */
    private void runUntil(BooleanSupplier stop) {
        for (Phase current = phase; current != null && !stop.getAsBoolean(); current = phase) {
            SimulationLoop.Verdict verdict = driver.step(current.done, current.watchdog);
            if (verdict != null) {
                end(current, verdict);
                boolean givesUp = current.isLastChance && verdict != SimulationLoop.Verdict.DONE;
                phase = givesUp || isEmpty() ? null : unwind();
            }
        }
    }

    /** Cancels what is left. Later rounds cancel what those tasks start as they unwind, and interrupt any plain work. */
    private Phase unwind() {
        List<Task<?>> left;
        synchronized (environment) {
            left = toCancel();
        }
        left.stream().filter(cancelled::add).forEach(Task::cancel);
        Watchdog watchdog = new Watchdog(environment, abort == null ? settings.limit : AFTERMATH);
        return new Phase(() -> haveEnded(left), watchdog, abort != null);
    }

    /** Unless the simulation was cut short, cancellation spreads from the roots as it would in production, up to any shield. */
    private List<Task<?>> toCancel() {
        List<Task<?>> tasks = environment.waits.tasks();
        if (abort == null) {
            tasks.removeIf(task -> !SimulationAccess.isRoot(task));
        }
        return tasks;
    }

    private boolean isEmpty() {
        synchronized (environment) {
            return environment.waits.size() == 0 && environment.readySteps.isEmpty() && environment.arrivals.isEmpty();
        }
    }

    /** Drops the tasks that have ended. Returns true if that was all of them, and the next round is due. */
    private boolean haveEnded(List<Task<?>> round) {
        while (!round.isEmpty() && round.get(round.size() - 1).isDone()) {
            round.remove(round.size() - 1);
        }
        if (!round.isEmpty()) {
            return false;
        }
        List<Task<?>> left = toCancel();
        if (left.isEmpty()) {
            environment.offThreadTurns.values().forEach(OffThreadTurn::dismiss);
        }
        return isEmpty() || !cancelled.containsAll(left);
    }

    private void end(Phase ended, SimulationLoop.Verdict verdict) {
        ended.watchdog.close();
        String stuckAt = ended.watchdog.stuckAt();
        interrupted |= verdict == SimulationLoop.Verdict.INTERRUPTED;
        if (abort == null && (verdict != SimulationLoop.Verdict.DONE || stuckAt != null)) {
            abort = explain(verdict, stuckAt);
        }
    }

    private RuntimeException explain(SimulationLoop.Verdict verdict, @Nullable String stuckAt) {
        String when = " (seed " + seed + ", virtual time " + environment.time.elapsed() + "). ";
        if (verdict == SimulationLoop.Verdict.INTERRUPTED) {
            return new CancellationException("The simulation was interrupted" + when + Weft.dump());
        }
        if (verdict == SimulationLoop.Verdict.DEADLOCK && stuckAt == null) {
            String phase = cancelled.isEmpty() ? "" : " after the body ended and they were cancelled";
            return settings.onDeadlock.make("No task can ever run again" + phase + when, Weft.dump(), threads());
        }
        String advice = !driver.paced
                ? ""
                : "Its clock was keeping to real time, because something outside might have ended a wait. If only tasks"
                        + " complete the futures and callbacks in this test, make the simulation isolated. ";
        return settings.onTimeLimit.apply("The simulation did not end within " + settings.limit + " of real time" + when
                + (stuckAt != null ? stuckAt : advice + Weft.dump() + threads()));
    }

    private String threads() {
        List<OffThreadTurn> offThreadTurns;
        synchronized (environment) {
            offThreadTurns = List.copyOf(environment.offThreadTurns.values());
        }
        return offThreadTurns.stream().map(OffThreadTurn::describe).collect(Collectors.joining());
    }

    private void throwFailures() {
        List<Throwable> failures = new ArrayList<>();
        if (abort != null) {
            failures.add(abort);
        }
        if (failure instanceof Cancelled) {
            Collections.addAll(failures, failure.getSuppressed());
        } else if (failure != null) {
            failures.add(failure);
        }
        failures.addAll(environment.uncaught);
        if (!failures.isEmpty()) {
            Throwable first = SimulationAccess.combine(failures);
            throw Strand.<RuntimeException>rethrow(first == abort ? first : SimulationAccess.awaitedByThread(first));
        }
    }
}
