package dev.weft.internal.pool;

import dev.weft.runtime.Strand;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** The dispatchers that the whole JVM shares. Each is made when it is first asked for. */
public final class SharedPools {
    // Not holder classes, since a class whose initialiser has once run out of stack can never be used again.
    private static volatile @Nullable WorkStealingPool cpu;
    private static volatile @Nullable Executor io;
    private static @Nullable Executor swing;

    private SharedPools() {}

    public static WorkStealingPool cpu() {
        WorkStealingPool pool = cpu;
        return pool != null ? pool : makeCpu();
    }

    private static synchronized WorkStealingPool makeCpu() {
        WorkStealingPool pool = cpu;
        if (pool == null) {
            cpu = pool = new WorkStealingPool("weft-cpu", Runtime.getRuntime().availableProcessors());
        }
        return pool;
    }

    public static Executor io() {
        Executor pool = io;
        return pool != null ? pool : makeIo();
    }

    private static synchronized Executor makeIo() {
        Executor pool = io;
        if (pool == null) {
            io = pool = new IoPool();
        }
        return pool;
    }

    public static synchronized Executor swing() {
        Executor dispatcher = swing;
        if (dispatcher == null) {
            swing = dispatcher = bind("java.awt.EventQueue", "invokeLater", void.class);
        }
        return dispatcher;
    }

    /** A static method of the JDK that takes a {@code Runnable}, and that this module cannot name in source. */
    static Executor bind(String className, String methodName, Class<?> result) {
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
