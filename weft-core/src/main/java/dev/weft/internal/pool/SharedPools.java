package dev.weft.internal.pool;

import dev.weft.internal.env.Environment;
import dev.weft.runtime.Strand;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The dispatchers that the whole JVM shares. Each is made when it is first asked for. */
public final class SharedPools {
    private static final class Cpu {
        static final WorkStealingPool POOL =
                new WorkStealingPool("weft-cpu", Runtime.getRuntime().availableProcessors());
    }

    private static final class Io implements Executor {
        private static final int MAX_THREADS = 1024;
        private static final AtomicInteger THREADS = new AtomicInteger();
        static final Executor POOL = new Io();

        private final Executor threads = Runtime.version().feature() >= 21
                ? bind("java.lang.Thread", "startVirtualThread", Thread.class)
                : new ElasticPool(Io::newThread, MAX_THREADS, Duration.ofSeconds(60));

        @Override
        public void execute(Runnable task) {
            if (!Environment.divert(this, task)) {
                threads.execute(task);
            }
        }

        private static Thread newThread(Runnable loop) {
            Thread thread = new Thread(null, loop, "weft-io-" + THREADS.incrementAndGet(), 0, false);
            thread.setDaemon(true);
            return thread;
        }
    }

    private static @Nullable Executor swing;

    private SharedPools() {}

    public static WorkStealingPool cpu() {
        return Cpu.POOL;
    }

    public static Executor io() {
        return Io.POOL;
    }

    public static synchronized Executor swing() {
        Executor dispatcher = swing;
        if (dispatcher == null) {
            swing = dispatcher = bind("java.awt.EventQueue", "invokeLater", void.class);
        }
        return dispatcher;
    }

    /** A static method of the JDK that takes a {@code Runnable}, and that this module cannot name in source. */
    private static Executor bind(String className, String methodName, Class<?> result) {
        try {
            MethodHandle method = MethodHandles.publicLookup()
                    .findStatic(Class.forName(className), methodName, MethodType.methodType(result, Runnable.class))
                    .asType(MethodType.methodType(void.class, Runnable.class));
            return task -> {
                try {
                    method.invokeExact(task);
                } catch (Throwable rejection) {
                    throw Strand.<RuntimeException>rethrow(rejection);
                }
            };
        } catch (ReflectiveOperationException absent) {
            throw new IllegalStateException(className + " is not in this runtime; add its module", absent);
        }
    }
}
