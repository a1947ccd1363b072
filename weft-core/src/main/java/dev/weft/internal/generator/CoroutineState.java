package dev.weft.internal.generator;

import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The inside of a {@code Coroutine}: its stepper, and the loop that follows transfers and successors in constant stack. */
public final class CoroutineState {
    private static final AtomicLong IDS = new AtomicLong();

    public final long id = IDS.incrementAndGet();
    public final Stepper stepper;

    /** The coroutine to resume with this one's result. */
    public @Nullable CoroutineState successor;

    public CoroutineState(Stepper stepper) {
        this.stepper = stepper;
    }

    /** Like {@link #drive}, but woven code may have run the first step already. */
    public @Nullable Object resume(@Nullable Object passed) {
        if (!stepper.ranAhead) {
            return drive(passed, null);
        }
        stepper.ranAhead = false;
        Object value = stepper.takeObject();
        CoroutineState next = stepper.state == Stepper.DONE ? takeSuccessor() : takeTransferee();
        return next == null ? value : next.drive(value, null);
    }

    /** Resumes this coroutine, and each that it leads to, until one yields or ends with nowhere else to go. */
    public @Nullable Object drive(@Nullable Object firstValue, @Nullable Throwable firstException) {
        CoroutineState current = this;
        Object value = firstValue;
        Throwable exception = firstException;
        while (current != null) {
            current.requireResumable();
            Stepper running = current.stepper;
            running.deliver(value, exception);
            exception = null;
            boolean yielded = running.step();
            value = running.takeObject();
            current = yielded ? current.takeTransferee() : current.takeSuccessor();
        }
        return value;
    }

    private @Nullable CoroutineState takeTransferee() {
        CoroutineState next = stepper.transferee;
        if (next != null) { // Testing is cheaper than a store, which takes the collector's write barrier.
            stepper.transferee = null;
        }
        return next;
    }

    private @Nullable CoroutineState takeSuccessor() {
        CoroutineState next = successor;
        successor = null;
        return next;
    }

    void requireResumable() {
        if (stepper.state == Stepper.RUNNING || stepper.state == Stepper.DONE) {
            throw new IllegalStateException("Cannot resume coroutine " + id + ", which is "
                    + (stepper.state == Stepper.DONE ? "DONE" : "RUNNING"));
        }
    }
}
