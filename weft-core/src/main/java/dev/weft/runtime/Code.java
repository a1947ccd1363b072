package dev.weft.runtime;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One woven method: how to resume its frames, and what they hold. There is one instance for each method. */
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
