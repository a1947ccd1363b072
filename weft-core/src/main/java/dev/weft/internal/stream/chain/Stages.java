package dev.weft.internal.stream.chain;

import dev.weft.Blocking;
import dev.weft.SuspendingConsumer;
import dev.weft.SuspendingFunction;
import dev.weft.internal.job.Job;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The stages whose work is plain code. They call their functions as a thread would, but {@link Sinks} gives them only
 * those that never suspend, so nothing here blocks. {@link Template} says what these classes may not contain.
 */
@Blocking
final class Stages {
    private Stages() {}

    /** A test, and what a push returns for an element that fails it: null to go on, or a stop. */
    record Gate<T extends @Nullable Object>(
            SuspendingFunction<? super T, Boolean, ?> test,
            @Nullable Stop otherwise) {}

    /** A function, what finds the producer in its result, and the job to run that in. */
    record Expansion<T extends @Nullable Object, S, R extends @Nullable Object>(
            SuspendingFunction<? super T, ? extends S, ?> function, Function<S, Producer<R>> producerOf, Job job) {}

    /** How many more elements may pass, and the stop that follows the last. */
    static final class Quota extends Stop {
        long left;

        Quota(long count) {
            left = count;
        }
    }

    /** Passes on a function's result. */
    static final class Mapping<T extends @Nullable Object, R extends @Nullable Object>
            extends Stage<SuspendingFunction<T, R, ?>, T, R> {
        Mapping(Site site, SuspendingFunction<T, R, ?> argument, Sink<R> next) {
            super(site, argument, next);
        }

        @Override
        public @Nullable Rest push(T element) throws Throwable {
            return next.push(argument.apply(element));
        }

        @Override
        Template template() {
            return Template.MAP;
        }

        @Override
        Sink<T> create(Site site, SuspendingFunction<T, R, ?> argument, Sink<R> next) {
            return new Mapping<>(site, argument, next);
        }
    }

    /** Passes on the elements that pass a test. */
    static final class Filtering<T extends @Nullable Object> extends Stage<Gate<T>, T, T> {
        Filtering(Site site, Gate<T> argument, Sink<T> next) {
            super(site, argument, next);
        }

        @Override
        public @Nullable Rest push(T element) throws Throwable {
            return argument.test().apply(element) ? next.push(element) : argument.otherwise();
        }

        @Override
        public boolean mayStop() {
            return argument.otherwise() != null || next.mayStop();
        }

        @Override
        Template template() {
            return Template.FILTER;
        }

        @Override
        Sink<T> create(Site site, Gate<T> argument, Sink<T> next) {
            return new Filtering<>(site, argument, next);
        }
    }

    /** Runs an action, and passes the element on. */
    static final class Visiting<T extends @Nullable Object> extends Stage<SuspendingConsumer<T, ?>, T, T> {
        Visiting(Site site, SuspendingConsumer<T, ?> argument, Sink<T> next) {
            super(site, argument, next);
        }

        @Override
        public @Nullable Rest push(T element) throws Throwable {
            argument.accept(element);
            return next.push(element);
        }

        @Override
        Template template() {
            return Template.EACH;
        }

        @Override
        Sink<T> create(Site site, SuspendingConsumer<T, ?> argument, Sink<T> next) {
            return new Visiting<>(site, argument, next);
        }
    }

    /** Adds the element to an accumulator, and passes on its new value. */
    static final class Folding<T extends @Nullable Object, R extends @Nullable Object>
            extends Stage<Accumulator<T, R>, T, R> {
        Folding(Site site, Accumulator<T, R> argument, Sink<R> next) {
            super(site, argument, next);
        }

        @Override
        public @Nullable Rest push(T element) throws Throwable {
            R value = argument.function.apply(argument.value, element);
            argument.value = value;
            return next.push(value);
        }

        @Override
        Template template() {
            return Template.FOLD;
        }

        @Override
        Sink<T> create(Site site, Accumulator<T, R> argument, Sink<R> next) {
            return new Folding<>(site, argument, next);
        }
    }

    /** Passes on a number of elements, and stops with the last. */
    static final class Taking<T extends @Nullable Object> extends Stage<Quota, T, T> {
        Taking(Site site, Quota argument, Sink<T> next) {
            super(site, argument, next);
        }

        @Override
        public @Nullable Rest push(T element) throws Throwable {
            if (argument.left == 0) {
                return argument;
            }
            boolean isLast = --argument.left == 0;
            Rest rest = next.push(element);
            return isLast ? argument.after(rest) : rest;
        }

        @Override
        public boolean mayStop() {
            return true;
        }

        @Override
        Template template() {
            return Template.TAKE;
        }

        @Override
        Sink<T> create(Site site, Quota argument, Sink<T> next) {
            return new Taking<>(site, argument, next);
        }
    }

    /** Runs the source that a function gives into the next sink. */
    static final class Flattening<T extends @Nullable Object, S, R extends @Nullable Object>
            extends Stage<Expansion<T, S, R>, T, R> {
        Flattening(Site site, Expansion<T, S, R> argument, Sink<R> next) {
            super(site, argument, next);
        }

        @Override
        public @Nullable Rest push(T element) throws Throwable {
            S source = argument.function().apply(element);
            return argument.producerOf().apply(source).start(next, argument.job());
        }

        @Override
        Template template() {
            return Template.FLAT_MAP;
        }

        @Override
        Sink<T> create(Site site, Expansion<T, S, R> argument, Sink<R> next) {
            return new Flattening<>(site, argument, next);
        }
    }

    /** Passes the element on, and tells a guard what came of it. */
    static final class Guarded<T extends @Nullable Object> extends Stage<Guard, T, T> {
        Guarded(Site site, Guard argument, Sink<T> next) {
            super(site, argument, next);
        }

        @Override
        public @Nullable Rest push(T element) throws Throwable {
            try {
                Rest rest = next.push(element);
                return rest == null ? null : argument.follow(rest);
            } catch (Throwable thrown) {
                argument.failed(thrown);
                throw thrown;
            }
        }

        @Override
        Template template() {
            return Template.GUARDED;
        }

        @Override
        Sink<T> create(Site site, Guard argument, Sink<T> next) {
            return new Guarded<>(site, argument, next);
        }
    }
}
