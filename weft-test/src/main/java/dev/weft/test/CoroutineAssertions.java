package dev.weft.test;

import dev.weft.Cancelled;
import dev.weft.SuspendingRunnable;
import dev.weft.Suspends;
import dev.weft.internal.util.Bodies;
import java.util.Objects;

/**
 * Assertions whose bodies may suspend, which those of JUnit and AssertJ may not. They work outside a simulation too.
 *
 * <pre>{@code
 * CoroutineAssertions.assertThrows(
 *         TimedOutException.class, () -> Weft.timeout(Duration.ofMillis(1), () -> Weft.sleep(Duration.ofDays(1))));
 * }</pre>
 */
public final class CoroutineAssertions {
    private CoroutineAssertions() {}

    /**
     * Runs the body, and returns the exception of the given type, or of a subtype, that it throws. Cancelling the caller
     * cancels the body; the {@link Cancelled} passes through, unless that very class is expected.
     *
     * @throws AssertionError if the body returns, or throws something else, which is then the cause
     */
    @Suspends
    public static <X extends Throwable> X assertThrows(Class<X> expected, SuspendingRunnable<?> body) {
        Objects.requireNonNull(expected, "expected");
        Bodies.requireWoven(body);
        try {
            body.run();
        } catch (Throwable thrown) {
            if (thrown instanceof Cancelled cancelled && expected != Cancelled.class) {
                throw cancelled;
            }
            if (expected.isInstance(thrown)) {
                return expected.cast(thrown);
            }
            throw new AssertionError("Expected " + expected.getName() + ", but the body threw " + thrown, thrown);
        }
        throw new AssertionError("Expected " + expected.getName() + ", but the body threw nothing");
    }
}
