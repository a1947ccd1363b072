package dev.weft.internal.stream.chain;

import dev.weft.Blocking;
import dev.weft.SuspendingBiConsumer;
import dev.weft.SuspendingConsumer;
import dev.weft.SuspendingFunction;
import dev.weft.runtime.PlainLambda;
import dev.weft.runtime.Root;
import dev.weft.runtime.Strand;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The stages that call a user's function. Only one that never suspends is called as a thread would call it, so nothing
 * here blocks. The commonest keep the function in a field of their own, since each load on the way to it delays an
 * element. {@link Template} says what these classes may not contain.
 */
@Blocking
final class FunctionStages {
    private FunctionStages() {}

    /** A test, and what a push returns for an element that fails it: null to go on, or a stop. */
    record Gate<T extends @Nullable Object>(
            SuspendingFunction<? super T, Boolean, ?> test,
            @Nullable Stop otherwise) {}

    /** A function, and what finds the producer in its result. */
    record Expansion<T extends @Nullable Object, S, R extends @Nullable Object>(
            SuspendingFunction<? super T, ? extends S, ?> function, Function<S, Producer<R>> producerOf) {}

    /** A body that runs for each element, and where it yields to. */
    record Transformation<T extends @Nullable Object, O>(SuspendingBiConsumer<? super T, O, ?> body, O out) {}

    /** Passes on a function's result. */
    static final class Mapping<T extends @Nullable Object, R extends @Nullable Object>
            extends FunctionStage<SuspendingFunction<T, R, ?>, T, R, R> {
        Mapping(Site site, SuspendingFunction<T, R, ?> argument, Sink<R> next) {
            super(site, argument, next);
        }

        @Override
        public @Nullable Rest push(T element, Strand strand) throws Throwable {
            boolean isPlain = argument instanceof PlainLambda;
            R result = isPlain ? argument.apply(element) : call(element, strand);
            if (!isPlain && strand.unwinding) {
                return new Suspension<>(this, element);
            }
            return next.push(result, strand);
        }

        @Root
        private R call(T element, Strand unusedStrand) throws Throwable {
            return argument.apply(element);
        }

        @Override
        @Nullable
        Rest resume(T element, R result, Strand strand) throws Throwable {
            return next.push(result, strand);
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
    static final class Filtering<T extends @Nullable Object> extends FunctionStage<Gate<T>, T, Boolean, T> {
        private final SuspendingFunction<? super T, Boolean, ?> test;

        Filtering(Site site, Gate<T> argument, SuspendingFunction<? super T, Boolean, ?> test, Sink<T> next) {
            super(site, argument, next);
            this.test = test;
        }

        @Override
        public @Nullable Rest push(T element, Strand strand) throws Throwable {
            boolean isPlain = test instanceof PlainLambda;
            Boolean result = isPlain ? test.apply(element) : call(element, strand);
            if (!isPlain && strand.unwinding) {
                return new Suspension<>(this, element);
            }
            return result ? next.push(element, strand) : argument.otherwise();
        }

        @Root
        private Boolean call(T element, Strand unusedStrand) throws Throwable {
            return test.apply(element);
        }

        @Override
        @Nullable
        Rest resume(T element, Boolean result, Strand strand) throws Throwable {
            return result ? next.push(element, strand) : argument.otherwise();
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
            return new Filtering<>(site, argument, argument.test(), next);
        }
    }

    /** Runs an action, and passes the element on. */
    static final class Visiting<T extends @Nullable Object>
            extends FunctionStage<SuspendingConsumer<T, ?>, T, @Nullable Object, T> {
        Visiting(Site site, SuspendingConsumer<T, ?> argument, Sink<T> next) {
            super(site, argument, next);
        }

        @Override
        public @Nullable Rest push(T element, Strand strand) throws Throwable {
            boolean isPlain = argument instanceof PlainLambda;
            if (isPlain) {
                argument.accept(element);
            } else {
                call(element, strand);
            }
            if (!isPlain && strand.unwinding) {
                return new Suspension<>(this, element);
            }
            return next.push(element, strand);
        }

        @Root
        private void call(T element, Strand unusedStrand) throws Throwable {
            argument.accept(element);
        }

        @Override
        @Nullable
        Rest resume(T element, @Nullable Object none, Strand strand) throws Throwable {
            return next.push(element, strand);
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

    /** Ends a chain: it runs the consumer's action under its guard. */
    static final class Consuming<T extends @Nullable Object>
            extends FunctionStage<GuardedAction<T>, T, @Nullable Object, T> {
        private final SuspendingConsumer<? super T, ?> action;

        Consuming(Site site, GuardedAction<T> argument, SuspendingConsumer<? super T, ?> action, Sink<T> next) {
            super(site, argument, next);
            this.action = action;
        }

        @Override
        public @Nullable Rest push(T element, Strand strand) throws Throwable {
            try {
                if (action instanceof PlainLambda) {
                    action.accept(element);
                    return null;
                }
                call(element, strand);
                return strand.unwinding ? argument.follow(new Suspension<>(this, element)) : null;
            } catch (Throwable thrown) {
                argument.failed(thrown);
                throw thrown;
            }
        }

        @Root
        private void call(T element, Strand unusedStrand) throws Throwable {
            action.accept(element);
        }

        @Override
        @Nullable
        Rest resume(T element, @Nullable Object none, Strand strand) {
            return null;
        }

        @Override
        Template template() {
            return Template.CONSUME;
        }

        @Override
        Sink<T> create(Site site, GuardedAction<T> argument, Sink<T> next) {
            return new Consuming<>(site, argument, argument.action, next);
        }
    }

    /** Ends a chain: it gives the element to a body that yields to another. */
    static final class Transforming<T extends @Nullable Object, O>
            extends FunctionStage<Transformation<T, O>, T, @Nullable Object, T> {
        Transforming(Site site, Transformation<T, O> argument, Sink<T> next) {
            super(site, argument, next);
        }

        @Override
        public @Nullable Rest push(T element, Strand strand) throws Throwable {
            call(element, strand);
            return strand.unwinding ? new Suspension<>(this, element) : null;
        }

        @Root
        private void call(T element, Strand unusedStrand) throws Throwable {
            argument.body().accept(element, argument.out());
        }

        @Override
        @Nullable
        Rest resume(T element, @Nullable Object none, Strand strand) {
            return null;
        }

        @Override
        Template template() {
            return Template.TRANSFORM;
        }

        @Override
        Sink<T> create(Site site, Transformation<T, O> argument, Sink<T> next) {
            return new Transforming<>(site, argument, next);
        }
    }

    /** Adds the element to an accumulator, and passes on its new value. */
    static final class Folding<T extends @Nullable Object, R extends @Nullable Object>
            extends FunctionStage<Accumulator<T, R>, T, R, R> {
        Folding(Site site, Accumulator<T, R> argument, Sink<R> next) {
            super(site, argument, next);
        }

        @Override
        public @Nullable Rest push(T element, Strand strand) throws Throwable {
            boolean isPlain = argument.function instanceof PlainLambda;
            R result = isPlain ? argument.function.apply(argument.value, element) : call(element, strand);
            if (!isPlain && strand.unwinding) {
                return new Suspension<>(this, element);
            }
            return next.push(argument.set(result), strand);
        }

        @Root
        private R call(T element, Strand unusedStrand) throws Throwable {
            return argument.function.apply(argument.value, element);
        }

        @Override
        @Nullable
        Rest resume(T element, R result, Strand strand) throws Throwable {
            return next.push(argument.set(result), strand);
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

    /** Passes on a function's result for the element and its partner. */
    static final class Pairing<T extends @Nullable Object, R extends @Nullable Object>
            extends FunctionStage<Partners<R>, T, R, R> {
        Pairing(Site site, Partners<R> argument, Sink<R> next) {
            super(site, argument, next);
        }

        @Override
        public @Nullable Rest push(T element, Strand strand) throws Throwable {
            if (argument.isOver()) {
                return argument;
            }
            Object partner = argument.others.next();
            Object first = argument.comeFirst ? partner : element;
            Object second = argument.comeFirst ? element : partner;
            boolean isPlain = argument.function instanceof PlainLambda;
            R result = isPlain ? argument.function.apply(first, second) : call(first, second, strand);
            if (!isPlain && strand.unwinding) {
                return new Suspension<>(this, element);
            }
            return argument.isOver() ? argument.after(next.push(result, strand)) : next.push(result, strand);
        }

        @Root
        private R call(@Nullable Object first, @Nullable Object second, Strand unusedStrand) throws Throwable {
            return argument.function.apply(first, second);
        }

        @Override
        @Nullable
        Rest resume(T element, R result, Strand strand) throws Throwable {
            return argument.isOver() ? argument.after(next.push(result, strand)) : next.push(result, strand);
        }

        @Override
        public boolean mayStop() {
            return true;
        }

        @Override
        Template template() {
            return Template.PAIR;
        }

        @Override
        Sink<T> create(Site site, Partners<R> argument, Sink<R> next) {
            return new Pairing<>(site, argument, next);
        }
    }

    /** Runs the source that a function gives into the next sink. */
    static final class Flattening<T extends @Nullable Object, S, R extends @Nullable Object>
            extends FunctionStage<Expansion<T, S, R>, T, S, R> {
        Flattening(Site site, Expansion<T, S, R> argument, Sink<R> next) {
            super(site, argument, next);
        }

        @Override
        public @Nullable Rest push(T element, Strand strand) throws Throwable {
            boolean isPlain = argument.function() instanceof PlainLambda;
            S result = isPlain ? argument.function().apply(element) : call(element, strand);
            if (!isPlain && strand.unwinding) {
                return new Suspension<>(this, element);
            }
            return argument.producerOf().apply(result).start(next, strand);
        }

        @Root
        private S call(T element, Strand unusedStrand) throws Throwable {
            return argument.function().apply(element);
        }

        @Override
        @Nullable
        Rest resume(T element, S result, Strand strand) throws Throwable {
            return argument.producerOf().apply(result).start(next, strand);
        }

        @Override
        public boolean maySuspend() {
            return true;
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
}
