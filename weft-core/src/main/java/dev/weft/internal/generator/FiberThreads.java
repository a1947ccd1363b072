package dev.weft.internal.generator;

import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Makes the threads that lend fibers their stacks. None of them keeps the JVM alive. */
public final class FiberThreads {
    /** As a stack size, asks for a virtual thread if there are any. */
    public static final long DEFAULT_STACK = 0;

    private static final @Nullable ThreadFactory VIRTUAL = virtualThreads();
    private static final AtomicLong NUMBERS = new AtomicLong();

    private FiberThreads() {}

    static Thread unstarted(long stackBytes, Runnable body) {
        String name = "weft-fiber-" + NUMBERS.incrementAndGet();
        if (stackBytes == DEFAULT_STACK && VIRTUAL != null) {
            Thread thread = VIRTUAL.newThread(body);
            thread.setName(name);
            return thread;
        }
        Thread thread = new Thread(null, body, name, stackBytes);
        thread.setDaemon(true);
        return thread;
    }

    /** By reflection, since this module is compiled for Java 17. */
    private static @Nullable ThreadFactory virtualThreads() {
        if (Runtime.version().feature() < 21) {
            return null;
        }
        try {
            Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
            return (ThreadFactory) Class.forName("java.lang.Thread$Builder")
                    .getMethod("factory")
                    .invoke(builder);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Thread.ofVirtual() is missing from Java " + Runtime.version(), e);
        }
    }
}
