package dev.weft.test.internal.threads;

import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.TimeUnit;

/**
 * Which top-level class each plain thread of the JVM was started to run. Reading a stack is slow and the answer does not
 * change, so it is kept. Pools' threads, the main thread and those that run simulations belong to no class.
 */
final class ThreadEntryPoints {
    private static final String NONE = "";

    /** A thread that has just started has no stack to read. Nor have some of the JVM's, ever. */
    private static final long STARTING_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private static final Map<Thread, String> KNOWN = new WeakHashMap<>();
    private static final Map<Thread, Long> FIRST_SEEN = new WeakHashMap<>();

    private ThreadEntryPoints() {}

    static synchronized void exempt(Thread thread) {
        KNOWN.put(thread, NONE);
    }

    /** Whether the thread runs code of the top-level class around {@code type}, or it is too early to tell. */
    static synchronized boolean mayBeIn(Thread thread, Class<?> type) {
        String entry = KNOWN.get(thread);
        if (entry == null) {
            StackTraceElement[] stack = thread.getStackTrace();
            entry = entryOf(stack);
            ThreadGroup group = thread.getThreadGroup();
            boolean isJvms = group == null || group.getParent() == null;
            if (entry.equals(NONE) && stack.length <= 2 && !isJvms && isYoung(thread)) {
                return true;
            }
            KNOWN.put(thread, entry);
        }
        return !entry.equals(NONE) && entry.equals(topLevel(type.getName()));
    }

    private static boolean isYoung(Thread thread) {
        return System.nanoTime() - FIRST_SEEN.computeIfAbsent(thread, key -> System.nanoTime()) < STARTING_NANOS;
    }

    private static String entryOf(StackTraceElement[] stack) {
        for (int i = stack.length - 1; i >= 0; i--) {
            if (!stack[i].getClassName().equals("java.lang.Thread")) {
                return stack[i].getMethodName().equals("main") ? NONE : topLevel(stack[i].getClassName());
            }
        }
        return NONE;
    }

    private static String topLevel(String className) {
        int nested = className.indexOf('$');
        return nested < 0 ? className : className.substring(0, nested);
    }
}
