package dev.weft.test;

import dev.weft.internal.DispatcherThread;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ForkJoinWorkerThread;
import org.jspecify.annotations.Nullable;

/**
 * The threads that simulated code starts, any of which may yet use a channel or lock that a task waits on.
 *
 * <p>An inheritable thread-local tells of each thread as it is constructed, though not which it is. So from the first one
 * on, every platform thread that is new counts; one that a parallel test made can only slow this simulation down. Virtual
 * threads cannot be listed, but each drops its thread-locals when it ends, which the collector reveals.
 */
final class Outsiders {
    private static final long COLLECT_NANOS = 100_000_000;

    private static final InheritableThreadLocal<Object> WATCH = new InheritableThreadLocal<>() {
        @Override
        protected Object childValue(Object parents) {
            Object token = new Object();
            if (World.BACKSTAGE.environment() instanceof World world) {
                world.outsiders.noteConstruction(token);
            }
            return token;
        }
    };

    private final List<WeakReference<Object>> virtual = new ArrayList<>();

    /** The threads that there were before the first new one; null until then. */
    private @Nullable Set<Thread> older;

    private long lastCollection = System.nanoTime();

    /** Has the current thread tell of the threads that it makes, whenever it is in a simulation. */
    static void watch() {
        WATCH.set(Boolean.TRUE);
    }

    private synchronized void noteConstruction(Object token) {
        if (StackWalker.getInstance()
                .walk(frames -> frames.anyMatch(frame -> frame.getClassName().equals("java.lang.VirtualThread")
                        && frame.getMethodName().equals("<init>")))) {
            virtual.add(new WeakReference<>(token));
        } else if (older == null) {
            older = new HashSet<>(platformThreads());
        }
    }

    synchronized boolean anyAlive() {
        Set<Thread> before = older;
        return (before != null && platformThreads().stream().anyMatch(each -> !before.contains(each) && mayAct(each)))
                || anyVirtualAlive();
    }

    private boolean anyVirtualAlive() {
        if (!virtual.isEmpty() && System.nanoTime() - lastCollection > COLLECT_NANOS) {
            System.gc();
            lastCollection = System.nanoTime();
        }
        virtual.removeIf(token -> token.refersTo(null));
        return !virtual.isEmpty();
    }

    /** A pool's thread outlives its work, so it counts only while it has some. */
    private static boolean mayAct(Thread thread) {
        if (thread instanceof DispatcherThread || thread.getName().startsWith("weft-")) {
            return false;
        }
        if (thread instanceof ForkJoinWorkerThread worker) {
            return !worker.getPool().isQuiescent();
        }
        boolean timed = thread.getState() == Thread.State.TIMED_WAITING;
        for (StackTraceElement element : thread.getStackTrace()) {
            if (timed && element.getClassName().endsWith("$DelayedWorkQueue")) {
                return true;
            }
            if (element.getClassName().equals("java.util.concurrent.ThreadPoolExecutor")
                    && element.getMethodName().equals("getTask")) {
                return false;
            }
        }
        return true;
    }

    private static List<Thread> platformThreads() {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        for (int room = 64; ; room *= 2) {
            Thread[] threads = new Thread[room];
            int count = root.enumerate(threads);
            if (count < room) {
                return Arrays.asList(threads).subList(0, count);
            }
        }
    }
}
