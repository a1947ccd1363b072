package dev.weft.internal.stream.chain;

import dev.weft.runtime.Strand;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The stages that call no function of the user's. {@link Template} says what these classes may not contain. */
final class Stages {
    private Stages() {}

    /** How many more elements may pass, and the stop that follows the last. */
    static final class Quota extends Stop {
        long left;

        Quota(long count) {
            left = count;
        }
    }

    /** Passes on a number of elements, and stops with the last. */
    static final class Taking<T extends @Nullable Object> extends Stage<Quota, T, T> {
        Taking(Site site, Quota argument, Sink<T> next) {
            super(site, argument, next);
        }

        @Override
        public @Nullable Rest push(T element, Strand strand) throws Throwable {
            if (argument.left == 0) {
                return argument;
            }
            boolean isLast = --argument.left == 0;
            Rest rest = next.push(element, strand);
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

    /** Passes on the elements that an operator's own test selects. */
    static final class Selecting<T extends @Nullable Object> extends Stage<Predicate<T>, T, T> {
        Selecting(Site site, Predicate<T> argument, Sink<T> next) {
            super(site, argument, next);
        }

        @Override
        public @Nullable Rest push(T element, Strand strand) throws Throwable {
            return argument.test(element) ? next.push(element, strand) : null;
        }

        @Override
        Template template() {
            return Template.SELECT;
        }

        @Override
        Sink<T> create(Site site, Predicate<T> argument, Sink<T> next) {
            return new Selecting<>(site, argument, next);
        }
    }

    /** Passes on each list that the elements fill. */
    static final class Batching<T extends @Nullable Object> extends Stage<Batcher<T>, T, List<T>> {
        Batching(Site site, Batcher<T> argument, Sink<List<T>> next) {
            super(site, argument, next);
        }

        @Override
        public @Nullable Rest push(T element, Strand strand) throws Throwable {
            List<T> full = argument.add(element);
            return full == null ? null : next.push(full, strand);
        }

        @Override
        Template template() {
            return Template.BATCH;
        }

        @Override
        Sink<T> create(Site site, Batcher<T> argument, Sink<List<T>> next) {
            return new Batching<>(site, argument, next);
        }
    }

    /** Passes the element on, and tells a guard what came of it. */
    static final class Guarded<T extends @Nullable Object> extends Stage<Guard, T, T> {
        Guarded(Site site, Guard argument, Sink<T> next) {
            super(site, argument, next);
        }

        @Override
        public @Nullable Rest push(T element, Strand strand) throws Throwable {
            try {
                Rest rest = next.push(element, strand);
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
