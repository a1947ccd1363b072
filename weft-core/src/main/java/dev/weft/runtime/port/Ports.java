package dev.weft.runtime.port;

import dev.weft.runtime.Strand;
import java.lang.reflect.Proxy;
import org.jspecify.annotations.Nullable;

/**
 * Passes the strand to a generator's body in its {@code out}. The thread's carrier would do, but finding it and storing
 * new objects in it takes a third of the time of a short generator.
 */
public final class Ports {
    private Ports() {}

    /** Whether a body claims what is offered before anything else can. A proxy may have taken a lambda's interfaces. */
    public static boolean claims(Object body) {
        return body instanceof GeneratorLambda && !(body instanceof Proxy);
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
