package dev.weft.spring.internal.reactor;

import dev.weft.CoroutineLocal;
import dev.weft.Dispatchers;
import dev.weft.SuspendingSupplier;
import dev.weft.Suspends;
import dev.weft.Weft;
import io.micrometer.context.ContextSnapshot;
import io.micrometer.context.ContextSnapshotFactory;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.util.ClassUtils;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/**
 * Gives Reactor's context to tasks, and takes it from them. A task keeps the context in a coroutine-local. The entries that
 * Micrometer has a thread-local for are also set on the thread that starts the task, where {@code weft-context} picks them up.
 */
public final class TaskContexts {
    private static final CoroutineLocal<ContextView> CURRENT = CoroutineLocal.create();

    private static final ContextSnapshotFactory ADDING =
            ContextSnapshotFactory.builder().build();

    private static final ContextSnapshotFactory REPLACING =
            ContextSnapshotFactory.builder().clearMissing(true).build();

    /** A worker has no task's state between two turns. */
    static final Scheduler OUTSIDE_TASKS =
            Schedulers.fromExecutor(work -> Dispatchers.cpu().execute(work));

    private static final boolean HAS_SECURITY = ClassUtils.isPresent(
            "org.springframework.security.core.context.SecurityContext", TaskContexts.class.getClassLoader());

    private TaskContexts() {}

    /** The context for a subscription that the running task makes. */
    public static Context current() {
        return ADDING.captureAll().updateContext(Context.of(inherited()));
    }

    /** The same without the task's thread-locals, which take longer to read. */
    public static ContextView inherited() {
        return Objects.requireNonNullElse(CURRENT.get(), Context.empty());
    }

    @Suspends
    public static <T extends @Nullable Object, E extends Throwable> T with(
            ContextView context, SuspendingSupplier<T, E> body) throws E {
        return CURRENT.with(context, body);
    }

    /** Runs a body for each subscriber. The operators after it may serve other subscribers too, so they run outside its task. */
    public static <T> Mono<T> mono(SuspendingSupplier<? extends @Nullable T, ?> body) {
        return TaskContexts.<T>resolving(context -> start(context, body, ADDING, task -> Weft.future(task)))
                .publishOn(OUTSIDE_TASKS);
    }

    /**
     * Runs a request's body, which has that request's context and nothing of the subscribing thread's. A thread other than an
     * event loop may be in the middle of another request's task, whose MDC and coroutine-locals this one would inherit.
     *
     * @param starter starts a task, which cancelling its future must cancel
     */
    public static <T> Mono<T> request(
            SuspendingSupplier<? extends @Nullable T, ?> body,
            Function<SuspendingSupplier<@Nullable T, ?>, CompletableFuture<@Nullable T>> starter) {
        return resolving(context -> Schedulers.isInNonBlockingThread()
                ? start(context, body, REPLACING, starter)
                : Mono.<T>defer(() -> start(context, body, REPLACING, starter)).subscribeOn(OUTSIDE_TASKS));
    }

    private static <T> Mono<T> resolving(Function<ContextView, Mono<T>> start) {
        return Mono.deferContextual(subscribers -> {
            Mono<ContextView> pending = pending(subscribers);
            return pending == null ? start.apply(subscribers) : pending.flatMap(start);
        });
    }

    @SuppressWarnings({"try", "NullAway"}) // A future's null completes the Mono empty.
    private static <T> Mono<T> start(
            ContextView context,
            SuspendingSupplier<? extends @Nullable T, ?> body,
            ContextSnapshotFactory snapshots,
            Function<SuspendingSupplier<@Nullable T, ?>, CompletableFuture<@Nullable T>> starter) {
        SuspendingSupplier<@Nullable T, Throwable> task = () -> CURRENT.with(context, body);
        try (ContextSnapshot.Scope threadLocals = snapshots.setThreadLocalsFrom(context)) {
            return Mono.fromFuture(starter.apply(task));
        }
    }

    /** Subscribes, for each subscriber, to a publisher that starts a task as it is subscribed to. */
    @SuppressWarnings("try")
    static <T> Flux<T> flux(Function<ContextView, Publisher<T>> publishers) {
        Function<ContextView, Publisher<T>> entering = context -> subscriber -> {
            try (ContextSnapshot.Scope threadLocals = ADDING.setThreadLocalsFrom(context)) {
                publishers.apply(context).subscribe(subscriber);
            }
        };
        return Flux.deferContextual(subscribers -> {
            Mono<ContextView> pending = pending(subscribers);
            return pending == null ? entering.apply(subscribers) : pending.flatMapMany(entering);
        });
    }

    /** The context with the entries that have to be waited for, or null if it has none of those. */
    private static @Nullable Mono<ContextView> pending(ContextView context) {
        return HAS_SECURITY ? SecurityContexts.resolve(context) : null;
    }
}
