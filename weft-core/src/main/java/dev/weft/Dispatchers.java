package dev.weft;

import dev.weft.internal.DispatcherThread;
import dev.weft.internal.ElasticPool;
import dev.weft.internal.Environment;
import dev.weft.internal.LimitedExecutor;
import dev.weft.internal.WorkStealingPool;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Where coroutines run. Any {@link Executor} is a dispatcher; these are the ones that most programs need. Their threads
 * start on first use, and none keeps the JVM alive.
 */
public final class Dispatchers {
    /** A dispatcher with a thread of its own. */
    public interface Single extends Executor, AutoCloseable {
        /** Lets the thread end once it has run what is queued, and rejects anything new. It does not wait. */
        @Override
        void close();
    }

    private static final class Cpu {
        static final Executor POOL =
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

    private Dispatchers() {}

    /** The default: a worker for each core, which steal from one another. Code that runs here should not block. */
    public static Executor cpu() {
        return Cpu.POOL;
    }

    /**
     * For code that blocks its thread. On Java 21 and later it uses virtual threads. On 17 it uses up to 1,024 platform
     * threads, which end after a minute without work, and queues the rest.
     */
    public static Executor io() {
        return Io.POOL;
    }

    /**
     * Swing's event dispatch thread.
     *
     * @throws IllegalStateException if the module {@code java.desktop} is absent
     */
    public static synchronized Executor swing() {
        Executor dispatcher = swing;
        if (dispatcher == null) {
            swing = dispatcher = bind("java.awt.EventQueue", "invokeLater", void.class);
        }
        return dispatcher;
    }

    /** One new thread, which runs tasks in the order that they become ready. Close it when it is no longer needed. */
    public static Single single(String name) {
        Objects.requireNonNull(name, "name");
        return new SingleThread(Executors.newSingleThreadExecutor(loop -> new DispatcherThread(name, loop)));
    }

    /**
     * A view of {@code executor} that runs at most {@code parallelism} tasks at any instant. A suspended task does not
     * count, so to limit work in progress use a semaphore.
     */
    public static Executor limited(Executor executor, int parallelism) {
        Objects.requireNonNull(executor, "executor");
        if (parallelism < 1) {
            throw new IllegalArgumentException("parallelism must be at least 1, but is " + parallelism);
        }
        return new LimitedExecutor(executor, parallelism);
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
                    throw Failures.propagate(rejection);
                }
            };
        } catch (ReflectiveOperationException absent) {
            throw new IllegalStateException(className + " is not in this runtime; add its module", absent);
        }
    }

    record SingleThread(ExecutorService thread) implements Single {
        @Override
        public void execute(Runnable task) {
            if (!Environment.divert(this, task)) {
                thread.execute(task);
            }
        }

        @Override
        public void close() {
            thread.shutdown();
        }
    }
}
