package dev.weft.runtime;

import dev.weft.runtime.Frame.R10P6;
import dev.weft.runtime.Frame.R2;
import dev.weft.runtime.Frame.R2P1;
import dev.weft.runtime.Frame.R4P2;
import dev.weft.runtime.Frame.R6P3;
import dev.weft.runtime.Frame.Wide;
import org.jspecify.annotations.Nullable;

/** Duplicates chains of suspended frames. The objects that they refer to are shared, except loops' iterators. */
public final class Copies {
    private static final int MAX_RECURSION = 16;

    private Copies() {}

    /**
     * Copies the frames from {@code innermost} outwards, ready to run.
     *
     * @throws IllegalStateException if one is inside a for-each loop over something other than a collection
     */
    public static @Nullable Frame toRun(@Nullable Frame innermost) {
        return copy(innermost, true, 0);
    }

    /** Copies frames that will only ever be passed to {@link #toRun}. That never fails, and advances no iterator. */
    public static @Nullable Frame toKeep(@Nullable Frame innermost) {
        return copy(innermost, false, 0);
    }

    /** Recursion makes each caller first, so that the link to it initialises a new object and takes no barrier. */
    private static @Nullable Frame copy(@Nullable Frame frame, boolean renewLoops, int depth) {
        if (frame == null) {
            return null;
        }
        if (depth == MAX_RECURSION) {
            return copyInLoop(frame, renewLoops);
        }
        return renew(frame, duplicate(frame, copy(frame.caller, renewLoops, depth + 1)), renewLoops);
    }

    private static Frame copyInLoop(Frame innermost, boolean renewLoops) {
        Frame first = renew(innermost, duplicate(innermost, null), renewLoops);
        Frame last = first;
        for (Frame frame = innermost.caller; frame != null; frame = frame.caller) {
            Frame copy = renew(frame, duplicate(frame, null), renewLoops);
            last.caller = copy;
            last = copy;
        }
        return first;
    }

    private static Frame renew(Frame original, Frame copy, boolean renewLoops) {
        if (renewLoops && original.code.loops != null) {
            original.code.loops.renew(original, copy);
        }
        return copy;
    }

    /** Spelt out, so that each case compiles to an allocation and a few stores with no barriers. */
    private static Frame duplicate(Frame frame, @Nullable Frame caller) {
        Class<?> type = frame.getClass();
        if (type == R2P1.class) {
            return fill(new R2P1(frame.code), (R2P1) frame, caller);
        }
        if (type == R4P2.class) {
            return fill(new R4P2(frame.code), (R4P2) frame, caller);
        }
        if (type == R2.class) {
            return fill(new R2(frame.code), (R2) frame, caller);
        }
        if (type == Frame.class) {
            return fill(new Frame(frame.code), frame, caller);
        }
        if (type == R6P3.class) {
            return fill(new R6P3(frame.code), (R6P3) frame, caller);
        }
        if (type == R10P6.class) {
            return fill(new R10P6(frame.code), (R10P6) frame, caller);
        }
        Wide from = (Wide) frame;
        Wide to = new Wide(from.code, from.references.length, from.primitives.length);
        System.arraycopy(from.references, 0, to.references, 0, from.references.length);
        System.arraycopy(from.primitives, 0, to.primitives, 0, from.primitives.length);
        return fill(to, from, caller);
    }

    private static Frame fill(Frame to, Frame from, @Nullable Frame caller) {
        to.point = from.point;
        to.caller = caller;
        return to;
    }

    private static Frame fill(R2 to, R2 from, @Nullable Frame caller) {
        to.r0 = from.r0;
        to.r1 = from.r1;
        return fill((Frame) to, from, caller);
    }

    private static Frame fill(R2P1 to, R2P1 from, @Nullable Frame caller) {
        to.p0 = from.p0;
        return fill((R2) to, from, caller);
    }

    private static Frame fill(R4P2 to, R4P2 from, @Nullable Frame caller) {
        to.r2 = from.r2;
        to.r3 = from.r3;
        to.p1 = from.p1;
        return fill((R2P1) to, from, caller);
    }

    private static Frame fill(R6P3 to, R6P3 from, @Nullable Frame caller) {
        to.r4 = from.r4;
        to.r5 = from.r5;
        to.p2 = from.p2;
        return fill((R4P2) to, from, caller);
    }

    private static Frame fill(R10P6 to, R10P6 from, @Nullable Frame caller) {
        to.r6 = from.r6;
        to.r7 = from.r7;
        to.r8 = from.r8;
        to.r9 = from.r9;
        to.p3 = from.p3;
        to.p4 = from.p4;
        to.p5 = from.p5;
        return fill((R6P3) to, from, caller);
    }
}
