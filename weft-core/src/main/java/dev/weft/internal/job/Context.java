package dev.weft.internal.job;

import dev.weft.internal.env.Environment;
import dev.weft.internal.local.Bindings;
import java.util.Objects;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * What a job inherits. It is immutable, so most children share their parent's.
 *
 * @param executor the dispatcher, as the environment resolved it
 */
public record Context(
        Environment environment,
        Executor executor,
        @Nullable Bindings bindings) {
    /** The context of work that plain code starts on the current thread. */
    public static Context ofThread(Executor dispatcher) {
        return of(dispatcher, ThreadState.current().bindingsForChild(null));
    }

    static Context of(Executor dispatcher, @Nullable Bindings bindings) {
        Environment environment = Environment.current();
        return new Context(environment, environment.resolve(Objects.requireNonNull(dispatcher, "executor")), bindings);
    }

    /** The context of a task that a thread in the given environment starts. Only a real thread follows this one's. */
    public Context in(Environment launchers) {
        if (launchers == environment || (launchers == Environment.REAL && !environment.hasEnded())) {
            return this;
        }
        return new Context(launchers, launchers.resolve(environment.unresolve(executor)), bindings);
    }

    public Context on(Executor dispatcher) {
        return onResolved(environment.resolve(Objects.requireNonNull(dispatcher, "executor")));
    }

    public Context onResolved(Executor resolved) {
        return resolved == executor ? this : new Context(environment, resolved, bindings);
    }

    public Context with(@Nullable Bindings others) {
        return others == bindings ? this : new Context(environment, executor, others);
    }
}
