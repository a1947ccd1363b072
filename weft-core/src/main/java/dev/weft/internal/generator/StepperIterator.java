package dev.weft.internal.generator;

/** What the iterators of all generators share. Making one uses up the generator's single traversal. */
public abstract class StepperIterator {
    public final Stepper stepper;

    /** Whether nothing but its own caller can reach the generator, so that a {@link Pusher} may be used. */
    protected final boolean unshared;

    protected StepperIterator(Stepper stepper, boolean unshared) {
        stepper.traverseOnce();
        this.stepper = stepper;
        this.unshared = unshared;
    }

    public final boolean hasNext() {
        return stepper.advance();
    }
}
