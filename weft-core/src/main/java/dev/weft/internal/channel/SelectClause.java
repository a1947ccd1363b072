package dev.weft.internal.channel;

import dev.weft.Clause;
import dev.weft.SuspendingConsumer;
import dev.weft.SuspendingFunction;
import dev.weft.SuspendingRunnable;
import dev.weft.SuspendingSupplier;
import dev.weft.Suspends;
import dev.weft.internal.job.Job;
import dev.weft.internal.job.Parking;
import dev.weft.internal.task.TaskJob;
import dev.weft.internal.util.Bodies;
import dev.weft.runtime.Direct;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The inside of a {@link Clause}. Each kind of clause is a subclass, and {@link SelectWait} knows how to wait for each. */
@Direct
public abstract sealed class SelectClause<R extends @Nullable Object, E extends Throwable> implements Clause<R, E> {
    /** Which interface the handler is called through. */
    public enum Shape {
        FUNCTION,
        CONSUMER,
        SUPPLIER,
        RUNNABLE
    }

    private final Shape shape;
    private final Object handler;

    private SelectClause(Shape shape, Object handler) {
        this.shape = shape;
        this.handler = Bodies.requireWoven(Objects.requireNonNull(handler, "handler"));
    }

    /** Takes effect if that needs no waiting, and returns the outcome; otherwise null. The caller holds no lock. */
    abstract @Nullable Object attempt();

    /** Turns an outcome into the handler's argument, or throws what the plain operation would. */
    abstract @Nullable Object argument(Job job, Object outcome);

    @Suspends
    @SuppressWarnings({"unchecked", "NullAway"})
    final R handle(Job job, Object outcome) throws E {
        Object argument = argument(job, outcome);
        if (shape == Shape.FUNCTION) {
            return ((SuspendingFunction<Object, R, E>) handler).apply(argument);
        } else if (shape == Shape.SUPPLIER) {
            return ((SuspendingSupplier<R, E>) handler).get();
        } else if (shape == Shape.CONSUMER) {
            ((SuspendingConsumer<Object, E>) handler).accept(argument);
        } else {
            ((SuspendingRunnable<E>) handler).run();
        }
        return null;
    }

    /** A send, or a receive if there is no element. */
    public static final class Transfer<R extends @Nullable Object, E extends Throwable> extends SelectClause<R, E> {
        final ChannelState channel;
        final @Nullable Object element;
        private final boolean orNull;

        public Transfer(ChannelState channel, @Nullable Object element, boolean orNull, Shape shape, Object handler) {
            super(shape, handler);
            this.channel = channel;
            this.element = element;
            this.orNull = orNull;
        }

        @Override
        @Nullable
        Object attempt() {
            return channel.attempt(element);
        }

        @Override
        @Nullable
        Object argument(Job job, Object outcome) {
            return orNull ? Closed.orNull(outcome) : Closed.orThrow(outcome);
        }

        @Override
        public String toString() {
            return (element == null ? "a receive from " : "a send to ") + channel;
        }
    }

    /** The end of a task. */
    public static final class Await<R extends @Nullable Object, E extends Throwable> extends SelectClause<R, E> {
        final TaskJob<?> task;

        public Await(TaskJob<?> task, Shape shape, Object handler) {
            super(shape, handler);
            this.task = task;
        }

        @Override
        @Nullable
        Object attempt() {
            return task.has(Parking.DONE) ? task : null;
        }

        @Override
        @Nullable
        Object argument(Job job, Object outcome) {
            return task.outcome(job);
        }

        @Override
        public String toString() {
            return task.toString();
        }
    }

    /** What to do when no other clause has taken effect in some time, which may be none. */
    public static final class Fallback<R extends @Nullable Object, E extends Throwable> extends SelectClause<R, E> {
        final long nanos;

        public Fallback(long nanos, Shape shape, Object handler) {
            super(shape, handler);
            this.nanos = Math.max(0, nanos);
        }

        @Override
        @Nullable
        Object attempt() {
            return null;
        }

        @Override
        @Nullable
        Object argument(Job job, Object outcome) {
            return null;
        }

        @Override
        public String toString() {
            return "a timeout of " + Duration.ofNanos(nanos);
        }
    }
}
