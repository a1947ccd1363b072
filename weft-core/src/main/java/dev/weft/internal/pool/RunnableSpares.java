package dev.weft.internal.pool;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Limits how many threads are displaced while they compute. Such a thread needs a core, so replacing it buys fairness
 * but no throughput. A thread in a system call, such as a socket read, is also runnable in the JVM's eyes, but needs
 * no core, and so must not count.
 *
 * <p>The first few are given promptly, and some more for turns that last a second. After that each takes a second longer
 * than the last, in which no thread may have finished. So endless turns never starve the pool, and long ones that do end
 * cannot all be let in at once.
 *
 * <p>Every runnable thread is presumed to compute until the limit is reached. Then, if the process's CPU time shows an
 * idle core, those whose innermost frame is native are struck off. Only the {@link StallMonitor}'s thread uses this.
 */
final class RunnableSpares {
    private static final int MIN_PROMPT = 8;

    /** Past the prompt spares, this many more are given to any turn so long that it may be endless. */
    private static final int RELUCTANT = 64;

    private static final long ENDLESS_NANOS = 1_000_000_000;

    /** The operating system counts CPU time in steps of about 10 ms, so a shorter sample would say little. */
    private static final long SAMPLE_NANOS = 20_000_000;

    /** Retired workers whose threads are taken to be computing. */
    private final List<Worker> computing = new ArrayList<>();

    private final int cores;
    private final int prompt;
    private long sampledAt = System.nanoTime() - SAMPLE_NANOS;
    private long cpuNanosThen;
    private long finishedAt;

    RunnableSpares(int cores) {
        this.cores = cores;
        this.prompt = Math.max(MIN_PROMPT, cores);
    }

    /** Whether a worker whose thread is runnable may be retired. If so, it now counts against the limit. */
    boolean admit(Worker worker, long stalledNanos, long now) {
        forgetFinished(now);
        int excess = computing.size() - prompt - RELUCTANT;
        boolean endless = excess < 0
                ? stalledNanos >= ENDLESS_NANOS
                : Math.min(stalledNanos, now - finishedAt) >= (excess + 2) * ENDLESS_NANOS;
        // Reading the stacks of threads that wait for a core takes seconds, so it must not happen at every tick.
        if (computing.size() >= prompt && isTimeToSample() && (hadIdleCore() || endless)) {
            computing.removeIf(RunnableSpares::isInNativeCode);
        }
        return (computing.size() < prompt || endless) && computing.add(worker);
    }

    /** Whether the next one will be slow to come, however long a turn has lasted. */
    boolean areScarce(long now) {
        forgetFinished(now);
        return computing.size() >= prompt + RELUCTANT;
    }

    private void forgetFinished(long now) {
        if (computing.removeIf(each -> !each.retired || !isRunnable(each)) || computing.isEmpty()) {
            finishedAt = now;
        }
    }

    private static boolean isRunnable(Worker worker) {
        Thread thread = worker.thread;
        return thread != null && thread.getState() == Thread.State.RUNNABLE;
    }

    private static boolean isInNativeCode(Worker worker) {
        Thread thread = worker.thread;
        StackTraceElement[] stack = thread == null ? new StackTraceElement[0] : thread.getStackTrace();
        return stack.length == 0 || stack[0].isNativeMethod();
    }

    private boolean isTimeToSample() {
        return System.nanoTime() - sampledAt >= SAMPLE_NANOS;
    }

    /** Whether the process has left most of a core unused since the last call. */
    private boolean hadIdleCore() {
        long now = System.nanoTime();
        long cpuNanos = ProcessHandle.current()
                .info()
                .totalCpuDuration()
                .map(Duration::toNanos)
                .orElse(0L);
        boolean idle = cpuNanos - cpuNanosThen < (now - sampledAt) * (cores - 0.75);
        sampledAt = now;
        cpuNanosThen = cpuNanos;
        return idle;
    }
}
