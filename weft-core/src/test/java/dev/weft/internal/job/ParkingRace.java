package dev.weft.internal.job;

import dev.weft.Cancelled;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** One wait of a bare {@link Parking}, for threads to suspend, resume and cancel. */
public final class ParkingRace extends Parking {
    /** Making an exception would dwarf the race. */
    @SuppressWarnings("StaticAssignmentOfThrowable")
    private static final Cancelled WITHDRAWN = new Cancelled();

    private final AtomicBoolean claimed = new AtomicBoolean();
    private final AtomicInteger wakes = new AtomicInteger();

    // Plain fields, so that only Parking orders them.
    private String delivered = "a stale result";
    private Object seen;

    public ParkingRace() {
        super(STARTED);
    }

    public void suspend() {
        beginWait(new Wait<String>() {
            @Override
            public String result() {
                return delivered;
            }

            @Override
            public boolean withdraw() {
                return claimed.compareAndSet(false, true);
            }

            @Override
            public Cancelled cancelled() {
                return WITHDRAWN;
            }

            @Override
            public String toString() {
                return "a race";
            }
        });
        if (settle()) {
            wake();
        }
    }

    public void deliver() {
        if (claimed.compareAndSet(false, true)) {
            delivered = "resumed";
            resume();
        }
    }

    public void cancel() {
        set(CANCELLED);
        poke();
    }

    /** Once all is quiet: "resumed" or "cancelled", if the wait ended exactly once. */
    public String ending() {
        return wakes.get() == 1 && !isParked() ? String.valueOf(seen) : "woken " + wakes + " times";
    }

    @Override
    public void wake() {
        collect();
        seen = failure == WITHDRAWN && !delivered.equals("resumed") ? "cancelled" : value;
        wakes.incrementAndGet();
    }

    @Override
    public boolean isCancelled() {
        return has(CANCELLED);
    }

    @Override
    protected Object start() {
        throw new AssertionError("Never driven");
    }
}
