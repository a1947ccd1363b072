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
 * Lets {@code yield} call the consumer and go on, so that no frame is built. It is for a generator that the consumer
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
    private final Consumer<@Nullable Object> objects;
    private final IntConsumer ints;
    private final LongConsumer longs;
    private final DoubleConsumer doubles;

    /** How many yields in a row may call the consumer. */
    private int run = FIRST_RUN;

    private int left;

    /** Only the consumer of the generator's own element type is called. */
    @SuppressWarnings({"unchecked", "NullAway"})
    private Pusher(
            Stepper stepper,
            @Nullable Consumer<?> objects,
            @Nullable IntConsumer ints,
            @Nullable LongConsumer longs,
            @Nullable DoubleConsumer doubles) {
        this.stepper = stepper;
        this.objects = (Consumer<@Nullable Object>) objects;
        this.ints = ints;
        this.longs = longs;
        this.doubles = doubles;
    }

    public static Pusher ofObjects(Stepper stepper, Consumer<?> consumer) {
        return new Pusher(stepper, consumer, null, null, null);
    }

    public static Pusher ofInts(Stepper stepper, IntConsumer consumer) {
        return new Pusher(stepper, null, consumer, null, null);
    }

    public static Pusher ofLongs(Stepper stepper, LongConsumer consumer) {
        return new Pusher(stepper, null, null, consumer, null);
    }

    public static Pusher ofDoubles(Stepper stepper, DoubleConsumer consumer) {
        return new Pusher(stepper, null, null, null, consumer);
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

    // Each of these returns false if the yield must suspend with its element after all.

    boolean push(@Nullable Object element) {
        if (--left < 0) {
            return false;
        }
        try {
            objects.accept(element);
        } catch (Throwable thrown) {
            fail(thrown);
        }
        return true;
    }

    boolean push(int element) {
        if (--left < 0) {
            return false;
        }
        try {
            ints.accept(element);
        } catch (Throwable thrown) {
            fail(thrown);
        }
        return true;
    }

    boolean push(long element) {
        if (--left < 0) {
            return false;
        }
        try {
            longs.accept(element);
        } catch (Throwable thrown) {
            fail(thrown);
        }
        return true;
    }

    boolean push(double element) {
        if (--left < 0) {
            return false;
        }
        try {
            doubles.accept(element);
        } catch (Throwable thrown) {
            fail(thrown);
        }
        return true;
    }

    private void fail(Throwable thrown) {
        stepper.yieldFailure(thrown);
        try {
            removeBodyFromTrace(thrown);
        } catch (RuntimeException | VirtualMachineError overriddenOrExhausted) {
            // The exception matters more than its trace.
        }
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
