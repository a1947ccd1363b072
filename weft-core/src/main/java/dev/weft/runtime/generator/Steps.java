package dev.weft.runtime.generator;

import dev.weft.internal.generator.Stepper;
import dev.weft.internal.generator.StepperIterator;
import dev.weft.runtime.Code.Resumer;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * Lets the JIT inline a body where it is consumed. The one call in {@code Strand} that resumes frames sees every body of
 * the program, but a cast is profiled where it stands. So a {@code hasNext()} becomes:
 *
 * <pre>
 * Steps.advance((Resumer) Steps.resumerOf(generator), generator) || generator.hasNext()
 * </pre>
 *
 * <p>If the cast has met one class, the JIT knows the resumer. Only a plain yield is dealt with here. A first step, the
 * body's end, a mock and null are all left to the call as it was written.
 */
public final class Steps {
    private Steps() {}

    public static @Nullable Object resumerOf(@Nullable Steppable target) {
        Stepper stepper = target == null ? null : target.stepper;
        return stepper == null ? null : stepper.nextResumer();
    }

    public static @Nullable Object resumerOf(@Nullable Iterator<?> elements) {
        return elements instanceof StepperIterator iterator ? iterator.stepper.nextResumer() : null;
    }

    /** Returns true if the body has yielded. */
    public static boolean advance(@Nullable Resumer resumer, Steppable generator) {
        return resumer != null && generator.stepper.stepBy(resumer, Stepper.HOLDING);
    }

    /** Returns true if the body has yielded. */
    public static boolean advance(@Nullable Resumer resumer, Iterator<?> elements) {
        return resumer != null && ((StepperIterator) elements).stepper.stepBy(resumer, Stepper.HOLDING);
    }

    /** Returns true if the body has yielded a value to {@link #take}. */
    public static boolean resume(Steppable coroutine, @Nullable Object value, @Nullable Resumer resumer) {
        return resumer != null && coroutine.stepper.runAhead(resumer, value);
    }

    public static @Nullable Object take(Steppable coroutine) {
        return coroutine.stepper.takeObject();
    }
}
