package dev.weft.runtime.generator;

import dev.weft.internal.generator.StepperIterator;
import dev.weft.internal.job.Failures;
import java.util.Iterator;

/** Closes the generator of a for-each that is left early. {@code where} names the loop, as a stack trace would. */
public final class GeneratorLoops {
    private GeneratorLoops() {}

    /** The loop is left by a {@code break}, a {@code return} or the like. */
    public static void leave(String where, Iterator<?> elements) {
        // A mock of a generator has an iterator of another kind.
        if (elements instanceof StepperIterator iterator) {
            iterator.stepper.closeByLoop(where);
        }
    }

    /** The loop is left by an exception, which is returned. A failure to close is suppressed on it. */
    public static Throwable fail(Throwable thrown, String where, Iterator<?> elements) {
        try {
            leave(where, elements);
        } catch (Throwable closing) {
            return Failures.merge(thrown, closing);
        }
        return thrown;
    }
}
