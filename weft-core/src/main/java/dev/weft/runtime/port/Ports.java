package dev.weft.runtime.port;

import dev.weft.runtime.Strand;
import java.lang.reflect.Proxy;
import org.jspecify.annotations.Nullable;

/**
 * What woven code keeps in a generator's {@code out}.
 *
 * <p>It passes the strand to the body there. The thread's carrier would do, but finding it and storing new objects in it
 * takes a third of the time of a short generator.
 *
 * <p>It also counts the depth of the body's calls. One that passes {@code out} on weighs 1, and its callee counts in turn.
 * Any other suspending call weighs {@link #DEEP}, since nothing counts beneath it. A call that throws stays counted, so
 * the count may be too high but never too low.
 */
public final class Ports {
    /** The compiler's {@code DepthCounter} has the same number. */
    private static final int DEEP = 128;

    private Ports() {}

    /** Whether a body claims what is offered before anything else can. A proxy may have taken a lambda's interfaces. */
    public static boolean claims(Object body) {
        return body instanceof GeneratorLambda && !(body instanceof Proxy);
    }

    /** Precedes a suspending call with its weight, and follows it with the opposite. */
    public static void descend(@Nullable Port port, int weight) {
        if (port != null) {
            port.depth += weight;
        }
    }

    public static boolean isShallow(Port port) {
        return port.depth >= 0 && port.depth < DEEP;
    }

    /** The body of {@code inner} is about to be called by that of {@code outer}. */
    public static void nest(Port inner, Port outer) {
        inner.depth = outer.depth;
    }

    public static void offer(Port port, Strand strand) {
        port.offered = strand;
    }

    /** Returns null if the body was called in some other way. */
    public static @Nullable Strand claim(@Nullable Port port) {
        if (port == null || port.offered == null) {
            return null;
        }
        Strand strand = port.offered;
        port.offered = null;
        return strand;
    }
}
