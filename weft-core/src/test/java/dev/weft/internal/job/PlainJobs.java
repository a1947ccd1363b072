package dev.weft.internal.job;

/** Lets tests in other packages see whether a call from plain code has left its job on the thread. */
public final class PlainJobs {
    private PlainJobs() {}

    public static Object ofCurrentThread() {
        return ThreadState.current().plainJob;
    }
}
