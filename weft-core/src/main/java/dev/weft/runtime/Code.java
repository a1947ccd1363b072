package dev.weft.runtime;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One woven method: how to resume its frames, and what they hold. Woven code has one instance for each method. */
public final class Code {
    /** Re-enters a method. A reference result is returned; a primitive one goes to {@link Strand#returnBits}. */
    public interface Resumer {
        @Nullable
        Object resume(Frame frame, Strand strand) throws Throwable;
    }

    final Resumer resumer;
    final String resumerName;
    final @Nullable Loops loops;
    private final Class<?> owner;
    private final String name;
    private final String descriptor;
    private final String sourceFile;
    private final List<String> points;
    private final Code origin;

    Code(
            Resumer resumer,
            String resumerName,
            Class<?> owner,
            String name,
            String descriptor,
            String sourceFile,
            List<String> points) {
        this.resumer = resumer;
        this.resumerName = resumerName;
        this.owner = owner;
        this.name = name;
        this.descriptor = descriptor;
        this.sourceFile = sourceFile;
        this.points = points;
        this.loops = Loops.of(points);
        this.origin = this;
    }

    private Code(Code origin) {
        this.resumer = origin.resumer;
        this.resumerName = origin.resumerName;
        this.owner = origin.owner;
        this.name = origin.name;
        this.descriptor = origin.descriptor;
        this.sourceFile = origin.sourceFile;
        this.points = origin.points;
        this.loops = origin.loops;
        this.origin = origin;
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
        return owner;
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
        return new StackTraceElement(owner.getName(), name, file, Point.parseLine(points.get(index)));
    }
}
