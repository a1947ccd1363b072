package dev.weft.runtime.generator;

import dev.weft.internal.generator.Pusher;
import dev.weft.internal.generator.Stepper;
import dev.weft.internal.generator.StepperIterator;
import dev.weft.runtime.Code.Resumer;
import dev.weft.runtime.Strand;
import dev.weft.runtime.port.Port;
import java.util.Iterator;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;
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
 *
 * <p>In the same way, each {@code yield} first tries to {@code push} its element, with a cast of the consumer.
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

    /** What a yield on {@code out} may call in place of suspending; or null. */
    public static @Nullable Object consumerOf(@Nullable Port out, Strand strand) {
        return Pusher.consumerOf(out, strand);
    }

    // Each of these follows a consumerOf that was not null, and returns false if the yield must be made after all.

    public static boolean push(@Nullable Object element, Consumer<@Nullable Object> consumer, Strand strand) {
        return Pusher.push(element, consumer, strand);
    }

    public static boolean push(int element, IntConsumer consumer, Strand strand) {
        return Pusher.push(element, consumer, strand);
    }

    public static boolean push(long element, LongConsumer consumer, Strand strand) {
        return Pusher.push(element, consumer, strand);
    }

    public static boolean push(double element, DoubleConsumer consumer, Strand strand) {
        return Pusher.push(element, consumer, strand);
    }
}
