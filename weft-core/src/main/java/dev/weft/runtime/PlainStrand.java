package dev.weft.runtime;

import java.lang.StackWalker.Option;
import java.lang.StackWalker.StackFrame;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The strand of a suspending method that plain code called. It never unwinds: waiting on it blocks the thread. */
public final class PlainStrand extends Strand {
    /** State that the task layer attaches to one plain call, and that must be told when the call ends. */
    public interface Guest {
        /** The call is over. Returns what its caller is to see in place of {@code thrown}. */
        @Nullable
        Throwable leave(@Nullable Throwable thrown);
    }

    private static final String TWIN_PARAMETERS = Strand.class.descriptorString() + Frame.class.descriptorString();

    public @Nullable Guest guest;

    /** The advised method that made this strand, if one did. Such a method is a plain frame itself. */
    private final @Nullable String advised;

    public PlainStrand(int abi) {
        this(abi, null);
    }

    public PlainStrand(int abi, @Nullable String advised) {
        AbiVersion.require(abi);
        this.advised = advised;
    }

    /** Refuses a class that release 0.1.0 wove. */
    public PlainStrand() {
        this(AbiVersion.UNVERSIONED);
    }

    @Override
    protected Object start() {
        throw new AssertionError("A plain strand is never driven");
    }

    /** The call returned. */
    public void exit() {
        releaseCarrier();
        if (guest != null) {
            guest.leave(null);
        }
    }

    /** The call threw; returns what to throw. */
    public static @Nullable Throwable exit(Throwable thrown, PlainStrand strand) {
        strand.releaseCarrier();
        return strand.guest == null ? thrown : strand.guest.leave(thrown);
    }

    /** Names the plain frame that made this call, which must be the innermost plain call on this thread. */
    public String caller() {
        if (advised != null) {
            return advised;
        }
        List<StackFrame> stack = StackWalker.getInstance(
                        Set.of(Option.RETAIN_CLASS_REFERENCE, Option.SHOW_REFLECT_FRAMES))
                .walk(frames -> frames.dropWhile(frame -> !isTwin(frame)).toList());
        for (int i = 1; i < stack.size(); i++) {
            StackFrame frame = stack.get(i);
            if (isWoven(frame, stack.get(i - 1)) || isAdapter(frame)) {
                continue;
            }
            // A proxy's handler says more than the reflective call that it makes.
            boolean reflective = frame.getClassName().startsWith("java.lang.reflect.");
            boolean handled = reflective && i + 1 < stack.size() && !isTwin(stack.get(i + 1));
            return handled
                    ? frame.toStackTraceElement() + ", called by "
                            + stack.get(i + 1).toStackTraceElement()
                    : frame.toStackTraceElement().toString();
        }
        return "a plain frame";
    }

    /** How to make the frame that {@link #caller} names one that can suspend. */
    public String remedy() {
        return advised != null
                ? "Take that annotation off it"
                : "Mark that method @Suspends and build it with weft-compiler";
    }

    /** Whether a frame only passes a call on, for reflection or for a collection that calls a function. */
    private static boolean isAdapter(StackFrame frame) {
        return frame.getClassName().startsWith("jdk.internal.")
                || frame.getClassName().startsWith(PlainStrand.class.getPackageName() + ".jdk.");
    }

    private static boolean isWoven(StackFrame frame, StackFrame callee) {
        boolean isStub = isTwin(callee)
                && frame.getDeclaringClass() == callee.getDeclaringClass()
                && frame.getMethodName().equals(callee.getMethodName())
                && frame.getLineNumber() < 0;
        return isStub || isTwin(frame) || frame.getMethodName().contains(Linker.MARK);
    }

    static boolean isTwin(StackFrame frame) {
        return frame.getDescriptor().contains(TWIN_PARAMETERS);
    }
}
