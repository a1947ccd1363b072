package dev.weft.compiler.weave;

import dev.weft.compiler.weave.code.Types;
import dev.weft.compiler.weave.machine.FrameLayout;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.MethodNode;

/** The outcome of weaving one class. */
public final class WeaveResult {
    private final String className;
    private final byte[] bytes;
    private final boolean changed;
    private final List<Method> methods;
    private final List<Warning> warnings;

    WeaveResult(String className, byte[] bytes, boolean changed, List<Method> methods, List<Warning> warnings) {
        this.className = className;
        this.bytes = bytes;
        this.changed = changed;
        this.methods = List.copyOf(methods);
        this.warnings = List.copyOf(warnings);
    }

    /** The internal name of the class. */
    public String className() {
        return className;
    }

    /** The class file: the input itself, unless {@link #changed()}. */
    public byte[] bytes() {
        return bytes;
    }

    public boolean changed() {
        return changed;
    }

    /** The suspending methods; under stress, every method. */
    public List<Method> methods() {
        return methods;
    }

    public List<Warning> warnings() {
        return warnings;
    }

    /**
     * Something that works, but that the author should change.
     *
     * @param line the source line, or 0 if none is known
     */
    public record Warning(int line, String message) {}

    /**
     * One method.
     *
     * @param skipped under stress, why the method is no state machine; otherwise null
     */
    public record Method(
            String name,
            String descriptor,
            List<Point> points,
            @Nullable String skipped) {
        static Method woven(MethodNode method, List<FrameLayout.Point> points) {
            return new Method(
                    method.name, method.desc, points.stream().map(Point::of).toList(), null);
        }

        static Method skipped(MethodNode method, String reason) {
            return new Method(method.name, method.desc, List.of(), reason);
        }
    }

    /**
     * One suspension point.
     *
     * @param callee such as {@code Generator.Out.yield}
     * @param saved what the frame holds there, each as a type and a name
     */
    public record Point(int line, String callee, List<String> saved) {
        static Point of(FrameLayout.Point point) {
            return new Point(
                    point.line(),
                    point.callee(),
                    point.values().stream().map(Point::describe).toList());
        }

        private static String describe(FrameLayout.Value value) {
            String name = switch (value.role()) {
                case LOCAL -> value.name().isEmpty() ? "(slot " + value.position() + ")" : value.name();
                case OPERAND -> "(pending operand)";
                case ITERATOR -> "(loop iterator)";
                case SOURCE -> "(loop source)";
                case COUNT -> "(loop position)";
            };
            return Types.simpleName(value.declared()) + " " + name;
        }
    }
}
