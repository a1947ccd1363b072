package dev.weft.internal.job;

import dev.weft.runtime.Strand;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * The part of a {@link Job} that threads race on: suspending, against resuming, against cancelling.
 *
 * <p>At any time a job is either PARKED, or <em>owned</em> by one thread or queue, which alone may touch its other
 * fields. Whoever clears PARKED becomes the owner. Whoever finds it clear leaves a note, and the owner reads the notes
 * before it parks:
 *
 * <pre>
 *             parked                                   owned
 * resume()    take ownership, dispatch                 set RESUMED
 * poke()      take ownership, settle(), maybe dispatch set POKED
 * </pre>
 */
public abstract class Parking extends Strand {
    private static final AtomicIntegerFieldUpdater<Parking> STATE =
            AtomicIntegerFieldUpdater.newUpdater(Parking.class, "state");

    private static final int PARKED = 1;
    private static final int RESUMED = 1 << 1;
    private static final int POKED = 1 << 2;

    // These are set once and never cleared.
    public static final int CANCELLED = 1 << 3;
    protected static final int STARTED = 1 << 4;
    public static final int DONE = 1 << 5;

    private volatile int state;

    /** Whether the current wait has been asked to withdraw. */
    private boolean asked;

    /** The current wait; null while the job runs. */
    public @Nullable Wait<?> waiting;

    Parking(int state) {
        STATE.lazySet(this, state);
    }

    /** Whether a waiting operation must throw {@code Cancelled} now. */
    abstract boolean isCancelled();

    /** Has the job go on after its wait. The caller owns it, and gives it up. */
    public abstract void wake();

    public final boolean has(int flag) {
        return (state & flag) != 0;
    }

    /** Sets one of the lasting flags. Returns true if this call was the first to. */
    public final boolean set(int flag) {
        for (int seen = state; (seen & flag) == 0; seen = state) {
            if (STATE.compareAndSet(this, seen, seen | flag)) {
                return true;
            }
        }
        return false;
    }

    public final boolean isParked() {
        return has(PARKED);
    }

    protected final void beginWait(Wait<?> wait) {
        waiting = wait;
        asked = false;
    }

    /** Calls {@link Wait#register}. Returns false if there was no room for that, and the wait is to throw the error. */
    protected final boolean registerWait(Wait<?> wait) {
        try {
            wait.register((Job) this);
            return true;
        } catch (VirtualMachineError exhausted) {
            if (wait.abandon()) {
                return true;
            }
            failWait(exhausted);
            return false;
        }
    }

    /** Has the suspension point throw, in place of a wait that nobody else knows of. */
    final void failWait(Throwable thrown) {
        waiting = null;
        failure = thrown;
    }

    /** Has a job that is unwinding for a {@link Pause} throw where it paused. */
    public final void throwOnResuming(Throwable thrown) {
        failure = thrown;
    }

    @Override
    protected final void abandonSuspension() {
        Wait<?> wait = waiting;
        waiting = null;
        if (wait != null && wait.abandon()) {
            // A partner has served it, and resumes it on unlocking. That note must not end the next wait.
            while (!has(RESUMED)) {
                Thread.yield();
            }
            settle(); // This clears the note.
        }
    }

    /** Ends the current wait. Any thread may call it, once for each wait, with no lock held. */
    public final void resume() {
        if (takeOrNote(RESUMED)) {
            wake();
        }
    }

    /**
     * Ends the current wait without waking the job. Returns true if it was parked, and so the caller must now run it.
     */
    public final boolean resumeHere() {
        return takeOrNote(RESUMED);
    }

    /** Tells the job that it may have been cancelled. Any thread may call it, at any time, with no lock held. */
    final void poke() {
        if (takeOrNote(POKED) && settle()) {
            wake();
        }
    }

    private boolean takeOrNote(int note) {
        while (true) {
            int seen = state;
            boolean parked = (seen & PARKED) != 0;
            if (STATE.compareAndSet(this, seen, parked ? seen & ~PARKED : seen | note)) {
                return parked;
            }
        }
    }

    /** Parks the job, unless its wait is over. Returns true if it is over, in which case the caller still owns the job. */
    protected final boolean settle() {
        while (true) {
            int seen = state;
            Wait<?> wait = waiting;
            if ((seen & RESUMED) != 0) {
                if (STATE.compareAndSet(this, seen, seen & ~RESUMED)) {
                    return true;
                }
            } else if ((seen & POKED) != 0) {
                // Clear it before looking, so that a later poke changes the state and fails the attempt to park.
                STATE.compareAndSet(this, seen, seen & ~POKED);
            } else if (!asked && wait != null && isCancelled()) {
                asked = true;
                if (wait.withdraw()) {
                    failWait(cancellationOf(wait));
                    return true;
                }
            } else if (STATE.compareAndSet(this, seen, seen | PARKED)) {
                return false;
            }
        }
    }

    private static Throwable cancellationOf(Wait<?> withdrawn) {
        try {
            return withdrawn.cancelled();
        } catch (VirtualMachineError exhausted) {
            return exhausted;
        }
    }

    /** Turns a wait that was resumed into what the suspension point returns or throws. */
    protected final void collect() {
        Wait<?> wait = waiting;
        if (wait != null) {
            waiting = null;
            try {
                // Both branches do the same. QueuedWait explains why the first is faster.
                value = wait instanceof QueuedWait queued ? queued.result() : wait.result();
            } catch (Throwable thrown) {
                failure = thrown;
                try {
                    AsyncTraces.resumed(thrown, this);
                } catch (VirtualMachineError exhausted) {
                    // The exception matters more than its trace. Even loading that class takes memory.
                }
            }
        }
    }
}
