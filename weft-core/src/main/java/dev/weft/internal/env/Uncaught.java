package dev.weft.internal.env;

/** The last resort for an exception that nobody is left to receive. */
public final class Uncaught {
    private Uncaught() {}

    /** Hands it to the current thread's uncaught-exception handler, and goes on. */
    public static void report(Throwable failure) {
        try {
            Environment.current().uncaught(failure);
        } catch (Throwable fromHandler) {
            // The JVM ignores these too.
        }
    }

    /** Runs the next task of one of Weft's threads, which must not see an interrupt that was meant for an earlier one. */
    public static void runAfresh(Runnable task) {
        Thread.interrupted();
        run(task);
    }

    /** Runs a task for a thread that must outlive it. */
    public static void run(Runnable task) {
        try {
            task.run();
        } catch (Throwable failure) {
            report(failure);
        }
    }
}
