package dev.weft.spring.internal.call;

import dev.weft.Cancelled;
import dev.weft.Dispatchers;
import dev.weft.Scope;
import dev.weft.SuspendingRunnable;
import dev.weft.SuspendingSupplier;
import dev.weft.Suspends;
import dev.weft.Task;
import dev.weft.Weft;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationContextAware;
import org.springframework.context.ApplicationListener;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.ContextClosedEvent;

/**
 * Owns the application's tasks, and ends them at shutdown: after the web server has finished its requests, and before any bean
 * that they may use is destroyed.
 */
public final class ApplicationTasks
        implements SmartLifecycle, ApplicationContextAware, ApplicationListener<ContextClosedEvent> {
    /** Boot's web servers stop 1,024 and 2,048 below the default phase, and higher phases stop first. */
    public static final int PHASE = SmartLifecycle.DEFAULT_PHASE - 4096;

    private static final Log LOG = LogFactory.getLog("dev.weft.spring");

    /** The {@code Scope} bean, which the application may cancel or join as it likes. */
    final Scope application = Scope.open(Dispatchers.cpu(), ApplicationTasks::log);

    private final Scope calls = Scope.open(Dispatchers.cpu(), ApplicationTasks::log);
    private @Nullable ApplicationContext context;
    private volatile boolean running;
    private volatile boolean closing;

    ApplicationTasks() {}

    private static void log(Throwable failure) {
        LOG.error("A task failed", failure);
    }

    /**
     * Starts a task. Cancelling the future cancels the task, and shutdown cancels both. A failure that the future can no
     * longer take is logged.
     */
    @SuppressWarnings("FutureReturnValueIgnored")
    public <T extends @Nullable Object> CompletableFuture<T> start(String name, SuspendingSupplier<T, ?> body) {
        CompletableFuture<T> outcome = new CompletableFuture<>();
        Task<?> task;
        try {
            task = calls.launch(name, () -> run(body, outcome));
        } catch (IllegalStateException ended) {
            outcome.cancel(false);
            return outcome;
        }
        outcome.whenComplete((result, failure) -> {
            if (outcome.isCancelled()) {
                task.cancel();
            }
        });
        return outcome;
    }

    @Suspends
    private static <T extends @Nullable Object> void run(SuspendingSupplier<T, ?> body, CompletableFuture<T> outcome)
            throws Throwable {
        try {
            outcome.complete(body.get());
        } catch (Cancelled cancelled) {
            outcome.cancel(false);
            throw cancelled;
        } catch (Throwable failure) {
            if (!outcome.completeExceptionally(failure)) {
                throw failure;
            }
        }
    }

    /** Starts a task whose failure is logged. */
    public Task<?> launch(String name, SuspendingRunnable<?> body) {
        return calls.launch(name, body);
    }

    /** Runs a body in the calling task, which is not the application's, so that shutdown cancels it and waits for it. */
    @Suspends
    public <E extends Throwable> void enlist(SuspendingRunnable<E> body) throws E {
        CompletableFuture<Boolean> ended = new CompletableFuture<>();
        // A scope with a result throws if it is cancelled, so a body that was cut short does not seem to have finished.
        Weft.scoped(scope -> {
            calls.launch("wait for a stream", () -> {
                try {
                    Weft.await(ended);
                } catch (Cancelled shutdown) {
                    scope.cancel();
                    Weft.shield(() -> Weft.await(ended));
                    throw shutdown;
                }
            });
            try {
                body.run();
                return true;
            } finally {
                ended.complete(true);
            }
        });
    }

    /** Whether the context is closing, as opposed to being stopped so that it can be started again. */
    public boolean isClosing() {
        return closing;
    }

    @Override
    public void setApplicationContext(ApplicationContext context) {
        this.context = context;
    }

    @Override
    public void onApplicationEvent(ContextClosedEvent event) {
        if (event.getApplicationContext() == context) {
            closing = true;
        }
    }

    @Override
    public void start() {
        running = true;
    }

    @Override
    public void stop() {
        stop(() -> {});
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public void stop(Runnable whenStopped) {
        running = false;
        if (!closing) {
            whenStopped.run();
            return;
        }
        close();
        Weft.future(() -> {
            calls.join();
            application.join();
            whenStopped.run();
        });
    }

    /** Also the bean's destroy method, for a context that fails to start or was stopped before it closed. */
    void close() {
        calls.close();
        application.close();
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public int getPhase() {
        return PHASE;
    }
}
