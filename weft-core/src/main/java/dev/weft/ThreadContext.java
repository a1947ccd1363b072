package dev.weft;

import org.jspecify.annotations.Nullable;

/**
 * A service that makes one kind of per-thread state, such as a logging or tracing context, follow every task. The module
 * {@code weft-context} provides it for Micrometer and OpenTelemetry.
 *
 * <pre>{@code
 * class TenantContext implements ThreadContext<String> {
 *     static final ThreadLocal<String> TENANT = new ThreadLocal<>();
 *
 *     public String capture() {
 *         return TENANT.get();
 *     }
 *
 *     public Runnable install(String tenant) {
 *         String previous = TENANT.get();
 *         TENANT.set(tenant);
 *         return () -> TENANT.set(previous);
 *     }
 * }
 * }</pre>
 *
 * <p>Weft finds providers with {@link java.util.ServiceLoader}, through its own class loader, when it starts its first
 * task. It captures the state wherever a task is started, installs it whenever that task runs, and captures it again
 * whenever the task leaves its thread. So what a task changes lasts, and reaches the tasks that it starts afterwards and
 * {@code Weft.blocking}, but no other task.
 *
 * <p>These methods run on every switch between tasks, so they must be quick and must not wait. What they throw goes to the
 * thread's uncaught-exception handler.
 *
 * @param <T> a snapshot of the state. Several tasks may install one snapshot at once, so it must not change.
 */
public interface ThreadContext<T> {
    /** The current thread's state, or null if it has none. */
    @Nullable
    T capture();

    /**
     * Gives the current thread this state, or none for null. Returns the action that puts back the state from before,
     * whatever has been done to it since. Weft runs that once, on the same thread, and in the reverse order of these calls.
     */
    Runnable install(@Nullable T state);

    /**
     * The state for the task itself, as it leaves the thread. Only that task will install it, and only once, so it may
     * include what children must not share, such as an open transaction. The action from {@link #install} runs next.
     */
    default @Nullable T withdraw() {
        return capture();
    }

    /**
     * Releases what a task has left open. It runs as the task ends, with its state still installed, and what it throws
     * fails the task.
     *
     * @param abruptly whether the task has failed or been cancelled
     */
    default void finish(boolean abruptly) {}
}
