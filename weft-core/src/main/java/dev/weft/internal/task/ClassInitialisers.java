package dev.weft.internal.task;

import dev.weft.internal.pool.LimitedExecutor;
import dev.weft.internal.pool.SharedPools;
import dev.weft.internal.pool.SingleThreadExecutor;
import dev.weft.internal.pool.WorkStealingPool;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;

/**
 * Refuses a static initialiser that would wait for another thread to run one of its own class's lambdas. A lambda's code is
 * a method of that class, which no other thread may call until the initialiser has returned.
 */
public final class ClassInitialisers {
    /** A class is initialised once, so a lambda that has passed need not be looked at again. A refusal is not remembered. */
    private static final ClassValue<Boolean> PASSED = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> body) {
            // A stack walker would say the same, but takes milliseconds to start.
            for (StackTraceElement frame : new Throwable().getStackTrace()) {
                if (frame.getMethodName().equals("<clinit>")
                        && body.getName().startsWith(frame.getClassName() + "$$Lambda")) {
                    throw new IllegalStateException("The static initialiser at " + frame + " cannot wait for its own"
                            + " lambda: another thread would run that, and the JVM keeps other threads out of a class"
                            + " until it is initialised. Move the call of Weft.run or Weft.call, with its lambda, to a"
                            + " method of another class; a nested class will do");
                }
            }
            return true;
        }
    };

    private ClassInitialisers() {}

    /** Throws if the current thread would wait forever for the executor to run the body. */
    public static void requireRunnable(Executor executor, Object body) {
        if (hasOwnThreads(LimitedExecutor.baseOf(executor))) {
            PASSED.get(body.getClass());
        }
    }

    private static boolean hasOwnThreads(Executor executor) {
        return executor instanceof WorkStealingPool
                || executor instanceof SingleThreadExecutor
                || executor instanceof ExecutorService
                || executor == SharedPools.io();
    }
}
