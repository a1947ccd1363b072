package dev.weft.internal.generator;

import dev.weft.runtime.Strand;
import dev.weft.runtime.port.Port;
import dev.weft.runtime.port.Ports;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Lets woven code call the consumer in place of a {@code yield}, so that no frame is built. It is for a generator that the consumer
 * cannot reach, and that is to be consumed to its end:
 *
 * <pre>
 * while (Pusher.advance(stepper, unshared ? consumer : null)) consumer.accept(generator.next());
 * </pre>
 *
 * <p>A yield still suspends in two cases. If the consumer throws, the body must not see that; so it suspends, and {@code
 * next()} throws. And a body that yields on its way down a recursion relies on yields to empty the stack; so they suspend
 * unless {@link Ports} shows that the body is shallow.
 */
public final class Pusher {
    private Pusher() {}

    /** Runs the body until a yield suspends, and returns true; or until it ends. With no consumer, it does not push. */
    public static boolean advance(Stepper stepper, @Nullable Object consumer) {
        if (consumer == null) {
            return stepper.advance();
        }
        stepper.consumer = consumer;
        try {
            return stepper.advance();
        } finally {
            stepper.consumer = null;
        }
    }

    /** The consumer, if a yield on this port may call it; otherwise null. */
    public static @Nullable Object consumerOf(@Nullable Port port, Strand running) {
        return running instanceof Stepper stepper
                        && stepper.consumer != null
                        && port != null
                        && stepper.port == port
                        && Ports.isShallow(port)
                ? stepper.consumer
                : null;
    }

    // Each of these is given the consumer again. It returns false if the yield must suspend after all.

    public static boolean push(@Nullable Object element, Consumer<@Nullable Object> action, Strand running) {
        try {
            action.accept(element);
            return true;
        } catch (Throwable thrown) {
            return fail(thrown, running);
        }
    }

    public static boolean push(int element, IntConsumer action, Strand running) {
        try {
            action.accept(element);
            return true;
        } catch (Throwable thrown) {
            return fail(thrown, running);
        }
    }

    public static boolean push(long element, LongConsumer action, Strand running) {
        try {
            action.accept(element);
            return true;
        } catch (Throwable thrown) {
            return fail(thrown, running);
        }
    }

    public static boolean push(double element, DoubleConsumer action, Strand running) {
        try {
            action.accept(element);
            return true;
        } catch (Throwable thrown) {
            return fail(thrown, running);
        }
    }

    private static boolean fail(Throwable thrown, Strand running) {
        ((Stepper) running).failElement(thrown);
        try {
            removeBodyFromTrace(thrown);
        } catch (RuntimeException | VirtualMachineError overriddenOrExhausted) {
            // The exception matters more than its trace.
        }
        return false;
    }

    /** The body is not the consumer's caller, so its frames go: those from a {@code push} down to {@code advance}. */
    private static void removeBodyFromTrace(Throwable thrown) {
        List<StackTraceElement> trace = new ArrayList<>(List.of(thrown.getStackTrace()));
        int first = indexOf("push", trace);
        if (first >= 0) {
            List<StackTraceElement> rest = trace.subList(first, trace.size());
            int last = indexOf("advance", rest);
            rest.subList(0, last < 0 ? rest.size() : last + 1).clear();
            thrown.setStackTrace(trace.toArray(StackTraceElement[]::new));
        }
    }

    private static int indexOf(String method, List<StackTraceElement> trace) {
        for (int i = 0; i < trace.size(); i++) {
            if (trace.get(i).getClassName().equals(Pusher.class.getName())
                    && trace.get(i).getMethodName().equals(method)) {
                return i;
            }
        }
        return -1;
    }
}
