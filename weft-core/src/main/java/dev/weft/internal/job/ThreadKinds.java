package dev.weft.internal.job;

import dev.weft.internal.env.DispatcherThread;
import dev.weft.internal.env.NonBlockingThread;
import dev.weft.internal.pool.KeptThreads;
import dev.weft.internal.pool.LimitedExecutor;
import dev.weft.internal.pool.SharedPools;
import dev.weft.internal.pool.WorkStealingPool;
import java.util.Arrays;
import java.util.concurrent.Executor;

/** Tells which threads may be parked for as long as a wait lasts. */
final class ThreadKinds {
    private static final String REACTOR_MARK = "reactor.core.scheduler.NonBlocking";

    private static final ClassValue<Boolean> MARKED = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return type == NonBlockingThread.class
                    || type.getName().equals(REACTOR_MARK)
                    || Arrays.stream(type.getInterfaces()).anyMatch(this::get)
                    || (type.getSuperclass() != null && get(type.getSuperclass()));
        }
    };

    private ThreadKinds() {}

    /** Whether nothing at all may wait on a thread. Of Weft's own threads, only those of a pool can be replaced. */
    static boolean mustNotBlock(Thread thread) {
        if (thread instanceof DispatcherThread) {
            return !KeptThreads.isPooled(thread);
        }
        return thread.getClass() != Thread.class && MARKED.get(thread.getClass());
    }

    /** Whether a task of this dispatcher can keep the current thread, and the dispatcher's other tasks still run. */
    static boolean canKeep(Executor dispatcher) {
        return isSharedPool(LimitedExecutor.baseOf(dispatcher)) || isVirtual(Thread.currentThread());
    }

    /** Whether a dispatcher is {@code cpu()} or {@code io()}, which promise nothing about where their tasks run. */
    static boolean isSharedPool(Executor dispatcher) {
        return dispatcher instanceof WorkStealingPool || dispatcher == SharedPools.io();
    }

    /** This goes by the name of the class, since {@code Thread.isVirtual} is not in Java 17. */
    static boolean isVirtual(Thread thread) {
        return thread.getClass().getName().equals("java.lang.VirtualThread");
    }
}
