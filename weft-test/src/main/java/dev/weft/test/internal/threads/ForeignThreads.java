package dev.weft.test.internal.threads;

import dev.weft.internal.env.Environment;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.ForkJoinWorkerThread;
import org.jspecify.annotations.Nullable;

/**
 * The threads that may yet use a channel or lock that a task waits on: those that simulated code makes, and those that
 * the test started beforehand to run code of its own class.
 *
 * <p>An inheritable thread-local tells of each thread as it is constructed, though not which it is. So from the first one
 * on, every platform thread that is new counts; one that a parallel test made can only slow this simulation down. Virtual
 * threads cannot be listed, but each drops its thread-locals when it ends, which the collector reveals.
 */
public final class ForeignThreads {
    /** An environment that keeps track of the threads which its code makes. */
    public interface Owner {
        ForeignThreads foreignThreads();
    }

    private static final long COLLECT_NANOS = 100_000_000;

    private static final InheritableThreadLocal<Object> WATCH = new InheritableThreadLocal<>() {
        @Override
        protected Object childValue(Object parents) {
            Object token = new Object();
            if (Environment.current() instanceof Owner simulation) {
                simulation.foreignThreads().noteConstruction(token);
            }
            return token;
        }
    };

    private final List<WeakReference<Object>> virtual = new ArrayList<>();
    private final @Nullable ForkJoinPool runner = ForkJoinTask.getPool();
    private final Class<?> test;

    /** The threads that there were before the first new one; null until then. */
    private @Nullable Set<Thread> older;

    /** Null until it is first needed. */
    private @Nullable List<Thread> helpers;

    private long lastCollection = System.nanoTime();

    public ForeignThreads(Class<?> test) {
        this.test = test;
    }

    /** Has the current thread tell of the threads that it makes, whenever it is in a simulation. */
    public static void watch() {
        if (WATCH.get() != WATCH) {
            WATCH.set(WATCH);
            ThreadEntryPoints.exempt(Thread.currentThread());
        }
    }

    private synchronized void noteConstruction(Object token) {
        List<String> makers = StackWalker.getInstance()
                .walk(frames -> frames.limit(16)
                        .map(StackWalker.StackFrame::getClassName)
                        .toList());
        if (makers.contains("dev.weft.internal.generator.FiberThreads")) {
            // A fiber runs only while its resumer stands still.
            return;
        }
        if (makers.contains("java.lang.VirtualThread") || makers.contains("java.lang.BaseVirtualThread")) {
            virtual.add(new WeakReference<>(token));
        } else if (older == null) {
            older = new HashSet<>(platformThreads());
        }
    }

    public synchronized boolean anyAlive() {
        if (helpers == null) {
            helpers = new ArrayList<>(platformThreads());
        }
        helpers.removeIf(thread -> !thread.isAlive() || !ThreadEntryPoints.mayBeIn(thread, test));
        Set<Thread> before = older;
        return !helpers.isEmpty()
                || (before != null
                        && platformThreads().stream().anyMatch(each -> !before.contains(each) && mayAct(each)))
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

    /** The threads of shared pools outlive their work, so they count only while they have some. */
    private boolean mayAct(Thread thread) {
        if (thread.getName().startsWith("weft-") || thread.getClass().getName().startsWith("jdk.internal.")) {
            return false;
        }
        if (thread instanceof ForkJoinWorkerThread worker) {
            return worker.getPool() != runner && !worker.getPool().isQuiescent();
        }
        return !thread.isDaemon()
                || Arrays.stream(thread.getStackTrace())
                        .noneMatch(element -> element.getClassName().equals("java.util.concurrent.ThreadPoolExecutor")
                                && element.getMethodName().equals("getTask"));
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
