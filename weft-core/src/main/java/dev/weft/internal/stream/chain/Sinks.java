package dev.weft.internal.stream.chain;

import dev.weft.SuspendingBiConsumer;
import dev.weft.SuspendingConsumer;
import dev.weft.SuspendingFunction;
import dev.weft.Suspends;
import dev.weft.runtime.Direct;
import dev.weft.runtime.Frameless;
import dev.weft.runtime.Strand;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Makes the links of a chain. A stage belongs to the {@link Site} of its function, or else to that of the next sink.
 */
@Direct
public final class Sinks {
    private static final Sink<@Nullable Object> DISCARD = new Sink<>() {
        @Override
        public @Nullable Rest push(@Nullable Object element, Strand strand) {
            return null;
        }
    };

    private Sinks() {}

    /** Pushes one element, and finishes that push. Cancellation ends any wait in the sink. */
    @Suspends
    @Frameless
    public static <T extends @Nullable Object> @Nullable Stop deliver(Sink<T> sink, T element) throws Throwable {
        return Rest.finish(sink.push(element, Strand.current()));
    }

    /** The end of a chain, which drops every element. */
    @SuppressWarnings("unchecked")
    public static <T extends @Nullable Object> Sink<T> discard() {
        return (Sink<T>) DISCARD;
    }

    /** The end of a chain, which gives every element to an action. */
    public static <T extends @Nullable Object> Sink<T> into(SuspendingConsumer<? super T, ?> action) {
        return new GuardedAction<T>(action).sink();
    }

    /** The end of a chain, which gives every element to a body, along with where to yield to. */
    public static <T extends @Nullable Object, O> Sink<T> into(SuspendingBiConsumer<? super T, O, ?> body, O out) {
        return Site.of(body.getClass())
                .stage(Template.TRANSFORM, new FunctionStages.Transformation<T, O>(body, out), Sinks.<T>discard());
    }

    public static <T extends @Nullable Object> Sink<T> each(SuspendingConsumer<? super T, ?> action, Sink<T> next) {
        return Site.of(action.getClass()).stage(Template.EACH, action, next);
    }

    public static <T extends @Nullable Object, R extends @Nullable Object> Sink<T> map(
            SuspendingFunction<? super T, ? extends R, ?> function, Sink<R> next) {
        return Site.of(function.getClass()).stage(Template.MAP, function, next);
    }

    /** An element that fails the test is dropped, and then ends the run if there is a stop to end it with. */
    public static <T extends @Nullable Object> Sink<T> filter(
            SuspendingFunction<? super T, Boolean, ?> test, @Nullable Stop otherwise, Sink<T> next) {
        return Site.of(test.getClass()).stage(Template.FILTER, new FunctionStages.Gate<T>(test, otherwise), next);
    }

    /** A filter whose test is Weft's own, and so says nothing about which pipeline this is. */
    public static <T extends @Nullable Object> Sink<T> select(Predicate<T> test, Sink<T> next) {
        return next.site.stage(Template.SELECT, test, next);
    }

    public static <T extends @Nullable Object> Sink<T> batch(Batcher<T> batcher, Sink<List<T>> next) {
        return next.site.stage(Template.BATCH, batcher, next);
    }

    public static <T extends @Nullable Object, R extends @Nullable Object> Sink<T> fold(
            Accumulator<T, R> accumulator, Sink<R> next) {
        return Site.of(accumulator.function.getClass()).stage(Template.FOLD, accumulator, next);
    }

    public static <T extends @Nullable Object, R extends @Nullable Object> Sink<T> pair(
            Partners<R> partners, Sink<R> next) {
        return Site.of(partners.function.getClass()).stage(Template.PAIR, partners, next);
    }

    /** Runs the producer of each of the function's results into {@code next}. */
    public static <T extends @Nullable Object, S, R extends @Nullable Object> Sink<T> flatMap(
            SuspendingFunction<? super T, ? extends S, ?> function, Function<S, Producer<R>> producerOf, Sink<R> next) {
        return Site.of(function.getClass())
                .stage(Template.FLAT_MAP, new FunctionStages.Expansion<T, S, R>(function, producerOf), next);
    }

    /** Begins a run that stops its producer as soon as {@code count} elements have gone to {@code next}. */
    public static <T extends @Nullable Object> @Nullable Rest take(
            Producer<T> producer, long count, Sink<T> next, Strand strand) throws Throwable {
        Stages.Quota quota = new Stages.Quota(count);
        return quota.absorb(producer.start(next.site.<Stages.Quota, T, T>stage(Template.TAKE, quota, next), strand));
    }
}
