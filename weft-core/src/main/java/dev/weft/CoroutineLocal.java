package dev.weft;

import dev.weft.internal.job.Job;
import dev.weft.internal.job.ThreadState;
import dev.weft.internal.local.Bindings;
import dev.weft.internal.local.LocalKey;
import dev.weft.internal.util.Bodies;
import dev.weft.runtime.Direct;
import dev.weft.runtime.Strand;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A value that follows a coroutine from thread to thread, for the length of a call. The tasks that it starts meanwhile
 * inherit it.
 *
 * <pre>{@code
 * CoroutineLocal<String> user = CoroutineLocal.create();
 * user.with("ada", () -> Weft.scope(scope -> scope.launch(() -> System.out.println(user.get()))));
 * }</pre>
 *
 * @param <T> the type of the value
 */
@Direct
public final class CoroutineLocal<T> {

    private final LocalKey<T> key;

    private CoroutineLocal(LocalKey<T> key) {
        this.key = key;
    }

    /** Makes one that has no value until {@link #with} gives it one. */
    public static <T> CoroutineLocal<T> create() {
        return new CoroutineLocal<>(new LocalKey<>());
    }

    /**
     * Makes one whose value is also put in {@code threadLocal} whenever the coroutine runs, and taken out again when it
     * suspends. A value that any code puts in the thread-local meanwhile lasts until {@link #with} returns.
     */
    @SuppressWarnings("NullAway") // A thread-local holds null whatever its type argument says.
    public static <T> CoroutineLocal<T> mirroring(ThreadLocal<T> threadLocal) {
        Objects.requireNonNull(threadLocal, "threadLocal");
        return mirroring(threadLocal::get, threadLocal::set);
    }

    /**
     * Makes one that mirrors state which is kept per thread behind two methods, such as a logging context. The setter
     * is given the value whenever the coroutine runs, and the earlier state when it suspends. The getter is
     * asked first, so a change that any code has made to the state lasts until {@link #with} returns.
     */
    public static <T> CoroutineLocal<T> mirroring(
            Supplier<? extends @Nullable T> getter, Consumer<? super @Nullable T> setter) {
        return new CoroutineLocal<>(
                new LocalKey<T>(Objects.requireNonNull(getter, "getter"), Objects.requireNonNull(setter, "setter")));
    }

    /** The value for the running coroutine, or null if it has none. Plain code may ask too. */
    public @Nullable T get() {
        return Bindings.get(ThreadState.current().bindings(), key);
    }

    /** Runs the body with this value. It does not wait, so cancellation reaches only the body. */
    @Suspends
    public <R extends @Nullable Object, E extends Throwable> R with(@Nullable T value, SuspendingSupplier<R, E> body)
            throws E {
        Bodies.requireWoven(body);
        Job job = Job.of(Strand.current());
        Bindings outer = job.context.bindings();
        bind(job, Bindings.bind(outer, key, value));
        try {
            return body.get();
        } finally {
            bind(job, outer);
        }
    }

    /** Runs the body with this value. It does not wait, so cancellation reaches only the body. */
    @Suspends
    public <E extends Throwable> void with(@Nullable T value, SuspendingRunnable<E> body) throws E {
        with(value, Bodies.returningNull(body));
    }

    private static void bind(Job job, @Nullable Bindings bindings) {
        job.context = job.context.with(bindings);
        ThreadState.current().switchTo(bindings);
    }
}
