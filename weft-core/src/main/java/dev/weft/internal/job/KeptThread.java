package dev.weft.internal.job;

import dev.weft.Cancelled;
import dev.weft.internal.env.Environment;
import dev.weft.runtime.Frame;
import dev.weft.runtime.Traces;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One wait of a job whose stack cannot unwind, and which therefore parks its thread. The job may be a thread's own, or a
 * task that has a plain frame on its stack or holds a JDK lock.
 *
 * <p>It parks on the same {@link Wait}, by the same protocol, as a job that has suspended; so timeouts, cancellation and
 * dumps treat the two alike. The one difference is {@link Job#wake}, which finds this object in the job and unparks the
 * thread, where it would otherwise give the job to its dispatcher.
 */
public final class KeptThread implements BooleanSupplier {
    /** A hand-off from another core often comes sooner than a thread could park and wake. */
    private static final int SPINS = Runtime.getRuntime().availableProcessors() > 1 ? 128 : 0;

    private final Thread thread = Thread.currentThread();
    private final ThreadState state = ThreadState.current();
    private final Job job;
    private final Wait<?> wait;
    private final Environment environment;

    // Each side sets its flag before it reads the other's, so a thread that is still spinning is spared the unpark.
    private volatile boolean woken;
    private volatile boolean parks;

    /** Why the wait was cut short although the job is not cancelled, if it was. */
    private @Nullable RuntimeException reason;

    /** The region that was cancelled to cut it short. It holds this wait and nothing else. */
    private @Nullable Region region;

    KeptThread(Job job, Wait<?> wait) {
        this.job = job;
        this.wait = wait;
        this.environment = job.context.environment();
    }

    /** Returns once the wait is over, and this thread owns the job again. */
    void await() {
        if (wait == Pause.YIELD) {
            giveWay();
        } else if (wait instanceof InPlaceWait<?> work) {
            runInPlace(work);
        } else if (!(wait instanceof Pause) && job.registerWait(wait) && !job.settle()) {
            spin();
            if (!woken) {
                parkAside();
            }
        }
    }

    private void spin() {
        try {
            for (int left = state.maySpin() ? SPINS : 0; left > 0 && !woken; left--) {
                Thread.onSpinWait();
            }
            if (!woken && wait.isPassive()) {
                state.spinForTask(this);
            }
        } catch (VirtualMachineError exhausted) {
            // Others know of the wait by now, so it must go on.
        }
    }

    /** Whether the wait is over. */
    @Override
    public boolean getAsBoolean() {
        return woken;
    }

    /** A plain thread has nobody to give way to. Nor can a task at the limit, which simply goes on. */
    private void giveWay() {
        if (job instanceof ThreadJob) {
            return;
        }
        if (environment != Environment.REAL) {
            environment.park(wait);
            return;
        }
        try {
            if (state.stepAside()) {
                state.stepBack();
            }
        } catch (IllegalStateException atTheLimit) {
            Thread.yield();
        }
    }

    /** The job counts as parked while the work runs, so that a cancellation reaches the wait as it would any other. */
    private void runInPlace(InPlaceWait<?> work) {
        boolean aside;
        try {
            aside = state.stepAside();
        } catch (RuntimeException | Error noPlace) {
            job.failWait(noPlace);
            return;
        }
        job.settle();
        work.runInPlace();
        parkUntilWoken();
        if (aside) {
            state.stepBack();
        }
    }

    private void parkAside() {
        boolean aside;
        try {
            aside = state.stepAside();
        } catch (IllegalStateException | OutOfMemoryError noPlace) {
            // A wait that cannot be withdrawn has to go on. The pool then replaces this thread as it does any that
            // blocks.
            cutShort(noPlace instanceof RuntimeException atTheLimit ? atTheLimit : noThread(noPlace));
            state.givePermits();
            parkUntilWoken();
            state.takePermits();
            return;
        }
        parkUntilWoken();
        if (aside) {
            state.stepBack();
        }
    }

    private static RuntimeException noThread(Throwable cause) {
        return new IllegalStateException(
                "Cannot wait here: no thread could be started to take this one's place", cause);
    }

    /** An interrupt cancels a thread's job. A task may outlive the call that was interrupted, so it loses only this wait. */
    private void parkUntilWoken() {
        boolean interrupted = false;
        parks = true;
        while (!woken) {
            if (!Thread.interrupted()) {
                environment.park(wait);
                continue;
            }
            interrupted = true;
            if (job instanceof ThreadJob) {
                Cancellation.cancel(job);
            } else {
                cutShort(ThreadJob.interrupted());
            }
        }
        if (interrupted) {
            thread.interrupt();
        }
    }

    /** Has the wait throw, if it can be withdrawn. Clean-up under a shield must finish, so its waits go on. */
    private void cutShort(RuntimeException why) {
        if (reason == null && !job.isShielded()) {
            reason = why;
            region = new Region(job, false);
            region.enter(job);
            Cancellation.cancel(region);
            wait.cutShort(why);
        }
    }

    /** Turns what the wait ended with into what its caller is to see. */
    @Nullable
    Throwable finish(@Nullable Throwable failure) {
        if (region == null || reason == null) {
            return failure;
        }
        region.exit(job);
        if (!(failure instanceof Cancelled) || !region.ownsCancellation(job)) {
            return failure;
        }
        Throwable real = Failures.absorb(failure);
        return real == null ? reason : Failures.merge(reason, real);
    }

    void wake() {
        woken = true;
        if (parks || environment != Environment.REAL) {
            environment.unpark(thread);
        }
    }

    /** The job's calls, innermost first: those on the thread's stack, and then those that are suspended. */
    public List<StackTraceElement> stack() {
        List<StackTraceElement> onThread = Traces.aboveDriver(Arrays.asList(thread.getStackTrace()));
        int park =
                onThread.stream().map(StackTraceElement::getClassName).toList().indexOf(Job.class.getName());
        List<StackTraceElement> stack = Traces.tidy(onThread.stream()
                .skip(park + 1L)
                .filter(element -> !element.getClassName().startsWith("dev.weft.internal."))
                .toList());
        Frame resumed = job.top();
        stack.addAll(Traces.of(resumed == null ? null : resumed.caller()));
        return List.copyOf(stack);
    }
}
