package dev.weft.runtime;

import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One woven method: how to resume its frames, and what they hold. Woven code has one instance for each method.
 *
 * <p>The JIT can inline a resumption only through a {@link Resumer}, which needs a class generated for that one method.
 * Most methods are resumed too seldom to repay that, so the first resumptions go through a method handle.
 */
public final class Code {
    /** Re-enters a method. A reference result is returned; a primitive one goes to {@link Strand#returnBits}. */
    public interface Resumer {
        @Nullable
        Object resume(Frame frame, Strand strand) throws Throwable;
    }

    /** Low enough that a hot method has its resumer before the JIT profiles the loop that calls it. */
    private static final int RESUMPTIONS_BY_HANDLE = 32;

    /** Null until the method has been resumed often. It has no state, so threads may race to set it. */
    @Nullable
    Resumer resumer;

    final String resumerName;
    final @Nullable Loops loops;
    final @Nullable DeadReferences deadReferences;
    private final Lookup lookup;
    private final MethodHandle resume;
    private final String name;
    private final String descriptor;
    private final String sourceFile;
    private final List<String> points;
    private final Code origin;

    /** A bit for each of the first 64 points. It is worked out early, since the exception may be that memory has run out. */
    private final long outsideTry;

    /** Its field is final, so threads may race to fill the array below. */
    private record Shown(@Nullable StackTraceElement element) {}

    private Shown @Nullable [] shown;

    /** Threads may lose each other's counts, which only delays the resumer. */
    private int resumptions;

    Code(
            Lookup lookup,
            MethodHandle resume,
            String resumerName,
            String name,
            String descriptor,
            String sourceFile,
            List<String> points,
            @Nullable DeadReferences deadReferences) {
        this.lookup = lookup;
        this.resume = resume;
        this.resumerName = resumerName;
        this.name = name;
        this.descriptor = descriptor;
        this.sourceFile = sourceFile;
        this.points = points;
        this.outsideTry = outsideTry(points);
        this.loops = Loops.of(points);
        this.deadReferences = deadReferences;
        this.origin = this;
    }

    private Code(Code origin) {
        this.lookup = origin.lookup;
        this.resume = origin.resume;
        this.resumerName = origin.resumerName;
        this.name = origin.name;
        this.descriptor = origin.descriptor;
        this.sourceFile = origin.sourceFile;
        this.points = origin.points;
        this.outsideTry = origin.outsideTry;
        this.loops = origin.loops;
        this.deadReferences = origin.deadReferences;
        this.origin = origin;
    }

    private static long outsideTry(List<String> points) {
        long bits = 0;
        for (int i = 0; i < Math.min(points.size(), Long.SIZE); i++) {
            bits |= points.get(i).charAt(0) == Point.OUTSIDE_TRY ? 1L << i : 0;
        }
        return bits;
    }

    /** Counts a resumption that found no {@link #resumer}, and returns the handle to make it with. */
    MethodHandle countResumption() {
        if (origin.resumer == null && ++origin.resumptions > RESUMPTIONS_BY_HANDLE) {
            origin.generateResumer();
        }
        Resumer generated = origin.resumer;
        if (generated != null) {
            resumer = generated;
        }
        return resume;
    }

    private void generateResumer() {
        resumptions = 0;
        try {
            MethodType factory = MethodType.methodType(Resumer.class);
            resumer = (Resumer)
                    LambdaMetafactory.metafactory(lookup, "resume", factory, resume.type(), resume, resume.type())
                            .getTarget()
                            .invokeExact();
        } catch (Throwable outOfMemoryOrStack) {
            // The frame must be resumed all the same, or its finally blocks would not run.
            // A later resumption tries again.
        }
    }

    /** The same method under a new identity. Given to one frame, it tells that frame and its copies from all others. */
    public Code alias() {
        return new Code(origin);
    }

    /** The instance that woven code has, of which this may be an alias. */
    public Code origin() {
        return origin;
    }

    public Class<?> owner() {
        return lookup.lookupClass();
    }

    public String name() {
        return name;
    }

    /** The descriptor of the method as it was written. */
    public String descriptor() {
        return descriptor;
    }

    public int pointCount() {
        return points.size();
    }

    public Point point(int index) {
        return Point.parse(points.get(index));
    }

    public StackTraceElement element(int index) {
        String file = sourceFile.isEmpty() ? null : sourceFile;
        return new StackTraceElement(owner().getName(), name, file, Point.parseLine(points.get(index)));
    }

    /** The {@link #element} of a point, or null if stack traces leave this method out. */
    @Nullable
    StackTraceElement shownElement(int index) {
        Shown[] known = origin.shown;
        if (known == null) {
            origin.shown = known = new Shown[points.size()];
        }
        Shown found = known[index];
        if (found == null) {
            StackTraceElement element = element(index);
            known[index] = found = new Shown(Traces.isShown(element) ? element : null);
        }
        return found.element;
    }

    /** Whether an exception at this point leaves the method, with no handler or {@code finally} block to run. */
    boolean isOutsideTry(int index) {
        return index < Long.SIZE && (outsideTry >>> index & 1) != 0;
    }
}
