package dev.weft.runtime;

import org.jspecify.annotations.Nullable;

/** Takes the place of {@link PlainStrand} in the output of {@code weft weave --stress}, and really unwinds. */
public final class StressStrand extends Strand {
    /** Frames move to the heap, so runaway recursion must be stopped by a count, to fail as it did before. */
    private static final int MAX_DEPTH = 50_000;

    private int pauses;

    public StressStrand(int abi) {
        AbiVersion.require(abi);
    }

    /** Refuses a class that release 0.1.0 wove. */
    public StressStrand() {
        this(AbiVersion.UNVERSIONED);
    }

    @Override
    protected Object start() {
        throw new AssertionError("A stressed method starts on its caller's stack");
    }

    /** Suspends for no reason. One of these precedes every call. */
    public static void pause(Strand strand) {
        if (++((StressStrand) strand).pauses % MAX_DEPTH == 0) {
            int depth = 0;
            for (Frame frame = strand.top; frame != null; frame = frame.caller) {
                if (++depth > MAX_DEPTH) {
                    throw new StackOverflowError();
                }
            }
        }
        strand.unwinding = true;
    }

    /** Drives the frames that the first run left to their end. */
    public void finish() {
        suspended();
        while (!proceed()) {
            // Each pause is over at once.
        }
    }

    public void exit() {
        releaseCarrier();
    }

    public static @Nullable Throwable exit(Throwable thrown, StressStrand strand) {
        strand.releaseCarrier();
        return thrown;
    }
}
