package dev.weft.internal.generator;

import dev.weft.runtime.Frame;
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
 * while (pusher.advance(unshared)) consumer.accept(generator.next());
 * </pre>
 *
 * <p>A yield still suspends in two cases. If the consumer throws, the body must not see that; so it suspends, and {@code
 * next()} throws. And a body that yields on its way down a recursion relies on yields to empty the stack; so every so often
 * one suspends, and once the body has turned out to be deep, they all do.
 */
public final class Pusher {
    private static final int FIRST_RUN = 4;
    private static final int GROWTH = 8;
    private static final int LONGEST_RUN = 256;
    private static final int MAX_FRAMES = 128;

    private final Stepper stepper;

    /** A {@link Consumer}, or its kin for the generator's primitive type. */
    private final Object consumer;

    /** How many yields in a row may call the consumer. */
    private int run = FIRST_RUN;

    private int left;

    public Pusher(Stepper stepper, Object consumer) {
        this.stepper = stepper;
        this.consumer = consumer;
    }

    /** Runs the body until a yield suspends, and returns true; or until it ends. It pushes only if it is allowed to. */
    public boolean advance(boolean allowed) {
        if (!allowed || run == 0) {
            return stepper.advance();
        }
        left = run;
        stepper.pusher = this;
        try {
            if (!stepper.advance()) {
                return false;
            }
        } finally {
            stepper.pusher = null;
        }
        run = isDeep(stepper.top()) ? 0 : Math.min(run * GROWTH, LONGEST_RUN);
        return true;
    }

    private static boolean isDeep(@Nullable Frame innermost) {
        Frame frame = innermost;
        for (int i = 0; frame != null && i < MAX_FRAMES; i++) {
            frame = frame.caller();
        }
        return frame != null;
    }

    /** The consumer, if this is the port that may yield; otherwise null. */
    public @Nullable Object consumerFor(@Nullable Object port) {
        return stepper.port == port ? consumer : null;
    }

    // Each of these is given the consumer again. It returns false if the yield must suspend after all.

    public boolean push(@Nullable Object element, Consumer<@Nullable Object> action) {
        try {
            action.accept(element);
            return count();
        } catch (Throwable thrown) {
            return fail(thrown);
        }
    }

    public boolean push(int element, IntConsumer action) {
        try {
            action.accept(element);
            return count();
        } catch (Throwable thrown) {
            return fail(thrown);
        }
    }

    public boolean push(long element, LongConsumer action) {
        try {
            action.accept(element);
            return count();
        } catch (Throwable thrown) {
            return fail(thrown);
        }
    }

    public boolean push(double element, DoubleConsumer action) {
        try {
            action.accept(element);
            return count();
        } catch (Throwable thrown) {
            return fail(thrown);
        }
    }

    private boolean count() {
        if (--left == 0) {
            stepper.pusher = null;
        }
        return true;
    }

    private boolean fail(Throwable thrown) {
        stepper.failElement(thrown);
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
