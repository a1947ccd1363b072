package dev.weft.internal.env;

import dev.weft.runtime.Carrier;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One of Weft's own platform threads. It never keeps the JVM alive. It outlives whichever thread happened to start it,
 * so it takes nothing from that one that could keep an application's class loader reachable.
 */
public class WeftThread extends Carrier.Host {
    /**
     * How long a shared thread waits for work before it ends. Weft has no call that shuts it down, so this is also how
     * soon after its last task an application that bundles Weft can be unloaded.
     */
    public static final long KEEP_ALIVE_NANOS = 10_000_000_000L;

    /** Before Java 24, a new thread remembers the class loaders of all the code on its maker's stack. */
    private static final int FIRST_JAVA_WITHOUT_ACCESS_CONTROL = 24;

    /** This thread's {@code ThreadState}, which is of a higher layer. A field is quicker to reach than a thread-local. */
    public @Nullable Object state;

    public WeftThread(String name, @Nullable Runnable loop) {
        super(name, loop);
        setDaemon(true);
        setPriority(NORM_PRIORITY);
        setContextClassLoader(WeftThread.class.getClassLoader());
    }

    /** Such as {@code weft-cpu-1}. A program's first {@code +} on strings takes ten milliseconds to link. */
    public static String numbered(String name, int number) {
        return String.join("-", name, Integer.toString(number));
    }

    /** Constructs a thread that does not refer to the caller's code. */
    @SuppressWarnings("removal")
    public static <T extends WeftThread> T detached(Supplier<T> constructor) {
        return Runtime.version().feature() < FIRST_JAVA_WITHOUT_ACCESS_CONTROL
                ? AccessController.doPrivileged((PrivilegedAction<T>) constructor::get)
                : constructor.get();
    }

    /** Constructs a thread that does not refer to the caller's code, and starts it. */
    public static <T extends WeftThread> T startDetached(Supplier<T> constructor) {
        T thread = detached(constructor);
        thread.start();
        return thread;
    }
}
