package dev.weft.runtime;

import org.jspecify.annotations.Nullable;

/**
 * One coroutine's stack of frames, and the loop that runs them. Woven methods receive it as a hidden argument.
 *
 * <p>A strand is confined to the thread that is running it; a subclass that moves between threads orders the hand-over.
 * What a frame is resumed with, and what the outermost one ends with, travels in {@code value}, {@code bits} or {@code
 * failure}, and whoever takes it clears it.
 */
public abstract class Strand {
    /**
     * Woven exception handlers test for this class. A loader's first look-up of a class allocates, which could fail while
     * handling an {@code OutOfMemoryError}, so it is looked up here.
     */
    @SuppressWarnings("UnusedVariable")
    private static final Class<?> LOOKED_UP_EARLY = StackOverflowError.class;

    /** Bounds {@link #failSuspension}, in case a loop there catches every error. */
    private static final int MAX_REFUSED_SUSPENSIONS = 1024;

    /** Set to suspend. Woven code tests it after each suspending call, and if it is set, saves its frame and returns. */
    public boolean unwinding;

    /** What the preemption clock showed when a loop last looked. */
    public byte tick;

    /** The innermost saved frame. A resumed frame stays here while it runs, so suspending again relinks nothing. */
    @Nullable
    Frame top;

    /** While unwinding, the frame that was pushed last. */
    private @Nullable Frame pushed;

    /** The carrier of the current thread, if this run has made a virtual call. */
    @Nullable
    Carrier carrier;

    protected @Nullable Object value;
    protected long bits;
    protected @Nullable Throwable failure;

    protected Strand() {}

    /** Stands for the hidden argument. The compiler replaces each call to it. */
    @SuppressWarnings("DoNotCallSuggester")
    public static Strand current() {
        throw new IllegalStateException("This copy of weft-core was built without weft-compiler");
    }

    /** Calls the coroutine's body. Overrides are marked {@link Root}. */
    protected abstract @Nullable Object start() throws Throwable;

    /** Whether the code that resumes this strand is its caller, and so belongs in its stack traces. */
    protected boolean isCalledByResumer() {
        return true;
    }

    /** Takes back what was set up for a suspension that failed, for lack of memory for a frame. */
    protected void abandonSuspension() {}

    /** Runs the body from its start. Returns true if it ended, and false if it suspended. */
    protected final boolean begin() {
        try {
            Object result = start();
            if (unwinding) {
                return suspended();
            }
            value = result;
        } catch (Throwable thrown) {
            caught(thrown, this);
            value = null;
            failure = thrown;
        }
        releaseCarrier();
        return true;
    }

    /** Continues from the suspension point. Returns true if the body ended, and false if it suspended again. */
    protected final boolean proceed() {
        for (Frame frame = top; frame != null; frame = top) {
            if (!reenter(frame, frame.code.resumer)) {
                return false;
            }
        }
        releaseCarrier();
        return true;
    }

    /** What resumes the innermost frame, if it has been resumed often. */
    protected final Code.@Nullable Resumer topResumer() {
        return top == null ? null : top.code.resumer;
    }

    /**
     * Runs the innermost frame. Returns false if the strand suspended again. Otherwise that frame has ended, and the
     * caller must go on with the next, or {@link #proceed}.
     */
    protected final boolean reenter(Frame frame, Code.@Nullable Resumer resumer) {
        Throwable delivered = failure;
        try {
            // Both calls are made from here, because Traces expects the resumed method directly above this one.
            Object result = resumer != null
                    ? resumer.resume(frame, this)
                    : (Object) frame.code.countResumption().invokeExact(frame, this);
            if (unwinding) {
                return suspended();
            }
            value = result;
        } catch (Throwable thrown) {
            passOn(thrown, thrown != delivered || unwinding, frame); // The JVM reuses one OutOfMemoryError.
            return true;
        }
        top = frame.caller;
        return true;
    }

    /**
     * Gives what a frame has thrown to the next that has a handler. Mending a trace takes longer than making and throwing
     * the exception, and the handler may never look at it. So until one does, {@code value} holds the frame under which the
     * exception arose.
     */
    private void passOn(Throwable thrown, boolean isNew, Frame frame) {
        Frame origin = isNew ? frame : takeOrigin();
        if (isNew) {
            caughtUnseen(thrown, this);
        }
        Frame next = firstWithHandler(frame.caller);
        if (origin != null && (next == null || thrown instanceof Error)) {
            mend(thrown, origin);
            origin = null;
        }
        value = origin;
        failure = thrown;
        top = next;
    }

    private @Nullable Frame takeOrigin() {
        if (value instanceof Frame origin) {
            value = null;
            return origin;
        }
        return null;
    }

    /** Throwing takes as long as hundreds of calls, so a frame that would only pass an exception on is not resumed. */
    private static @Nullable Frame firstWithHandler(@Nullable Frame innermost) {
        Frame frame = innermost;
        while (frame != null && frame.code.isOutsideTry(frame.point)) {
            frame = frame.caller;
        }
        return frame;
    }

    final boolean suspended() {
        unwinding = false;
        if (pushed != null) { // Testing is cheaper than a store, which takes the collector's write barrier.
            pushed = null;
        }
        releaseCarrier();
        return false;
    }

    final void releaseCarrier() {
        Carrier used = carrier;
        if (used != null) {
            carrier = null;
            used.clear();
        }
    }

    /** The innermost saved frame. It is stable only while the strand is suspended. */
    public final @Nullable Frame top() {
        return top;
    }

    /** Replaces the frames of a strand that is not running. It then owns the new ones. */
    protected final void adopt(@Nullable Frame innermost) {
        top = innermost;
    }

    /** Links a new frame. They arrive innermost first, and all belong above the frame that was resumed. */
    public final void push(Frame frame) {
        Frame callee = pushed;
        if (callee == null) {
            frame.caller = top;
            top = frame;
        } else {
            frame.caller = callee.caller;
            callee.caller = frame;
        }
        pushed = frame;
    }

    /**
     * Ends an unwinding where it has got to, as if an exception had passed through the methods that it has left; unless one
     * of those is inside a {@code try}. They must all be suspending for the first time. Returns true if it has ended.
     */
    public final boolean dropUnwoundFrames() {
        Frame running = pushed == null ? top : pushed.caller;
        for (Frame frame = top; frame != null && frame != running; frame = frame.caller) {
            if (!frame.code.isOutsideTry(frame.point)) {
                return false;
            }
        }
        top = running;
        pushed = null;
        unwinding = false;
        abandonSuspension();
        return true;
    }

    /** Called on entry to each exception handler in woven code that may see the exception's trace, or pass it on. */
    public static void caught(Throwable thrown, Strand strand) {
        Frame origin = strand.takeOrigin();
        caughtUnseen(thrown, strand);
        strand.mend(thrown, origin != null ? origin : strand.top);
    }

    /** Called on entry to every other handler. */
    public static void caughtUnseen(Throwable thrown, Strand strand) {
        strand.takeOrigin();
        if (strand.unwinding) {
            strand.failSuspension(thrown);
        }
        if (strand.carrier != null) {
            // The call may have failed before its callee could claim the offer.
            strand.carrier.clear();
        }
    }

    private void mend(Throwable thrown, @Nullable Frame origin) {
        try {
            Traces.mend(thrown, this, origin);
        } catch (RuntimeException | VirtualMachineError overriddenOrExhausted) {
            // The exception matters more than its trace. Even loading Traces takes memory.
        }
    }

    /**
     * There was no memory for a frame, so the error is on its way up through the methods that had yet to save theirs.
     * Those that have saved theirs get it first, so that their {@code finally} blocks run. They have no caller to return
     * to, and cannot suspend: each attempt throws the error again.
     */
    private void failSuspension(Throwable error) {
        Frame outermost = pushed;
        unwinding = false;
        pushed = null;
        if (outermost == null) {
            abandonSuspension();
            return;
        }
        Frame running = outermost.caller;
        outermost.caller = null;
        // Dropping the frames that have nothing to run comes first, since taking a wait back may need their memory.
        top = firstWithHandler(top);
        abandonSuspension();
        for (int attempt = 0; attempt < MAX_REFUSED_SUSPENSIONS && top != null; attempt++) {
            value = null;
            failure = error;
            if (!proceed()) {
                abandonSuspension();
            }
        }
        top = running;
        value = null;
        failure = null;
    }

    // A resumed frame collects the outcome of the call that it was suspended in with one of these.

    public final void takeVoid() {
        Throwable thrown = failure;
        if (thrown != null) {
            failure = null;
            throw Strand.<RuntimeException>rethrow(thrown);
        }
    }

    public final @Nullable Object takeObject() {
        takeVoid();
        Object result = value;
        value = null;
        return result;
    }

    public final long takeBits() {
        takeVoid();
        return bits;
    }

    /** What {@link #takeObject} will return, if {@code frame} is suspended at {@code point}; otherwise null. */
    public final @Nullable Object peek(Frame frame, int point) {
        return frame.point == point && failure == null ? value : null;
    }

    /** Records the primitive result of a resumed frame. */
    public static @Nullable Object returnBits(long result, Strand strand) {
        if (!strand.unwinding) {
            strand.bits = result;
        }
        return null;
    }

    /** Throws any exception undeclared; the frames that it passes through declared it when they were compiled. */
    @SuppressWarnings("unchecked")
    public static <T extends Throwable> RuntimeException rethrow(Throwable thrown) throws T {
        throw (T) thrown;
    }
}
