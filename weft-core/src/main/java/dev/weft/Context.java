package dev.weft;

import dev.weft.internal.Environment;
import java.util.Objects;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * What a job inherits. It is immutable, so most children share their parent's.
 *
 * @param executor the dispatcher, as the environment resolved it
 */
record Context(
        Environment environment,
        Executor executor,
        @Nullable Bindings bindings) {
    /** The context of work that plain code starts on the current thread. */
    static Context ofThread(Executor dispatcher) {
        ThreadState thread = ThreadState.current();
        Environment environment = thread.environment;
        return new Context(
                environment, environment.resolve(Objects.requireNonNull(dispatcher, "executor")), thread.bindings());
    }

    /** The context of a task that a thread in the given environment starts. Only a real thread follows this one's. */
    Context in(Environment launchers) {
        if (launchers == environment || (launchers == Environment.REAL && !environment.hasEnded())) {
            return this;
        }
        return new Context(launchers, launchers.resolve(environment.unresolve(executor)), bindings);
    }

    Context on(Executor dispatcher) {
        return onResolved(environment.resolve(Objects.requireNonNull(dispatcher, "executor")));
    }

    Context onResolved(Executor resolved) {
        return resolved == executor ? this : new Context(environment, resolved, bindings);
    }

    Context with(@Nullable Bindings others) {
        return others == bindings ? this : new Context(environment, executor, others);
    }
}
