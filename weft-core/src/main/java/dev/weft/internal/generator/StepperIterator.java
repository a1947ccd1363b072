package dev.weft.internal.generator;

/** What the iterators of all generators share. Making one uses up the generator's single traversal. */
public abstract class StepperIterator {
    public final Stepper stepper;

    protected StepperIterator(Stepper stepper) {
        stepper.traverseOnce();
        this.stepper = stepper;
    }

    public final boolean hasNext() {
        return stepper.advance();
    }
}
