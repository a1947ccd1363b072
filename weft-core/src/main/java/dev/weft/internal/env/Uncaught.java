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

    /** Runs a task for a thread that must outlive it. */
    public static void run(Runnable task) {
        try {
            task.run();
        } catch (Throwable failure) {
            report(failure);
        }
    }
}
