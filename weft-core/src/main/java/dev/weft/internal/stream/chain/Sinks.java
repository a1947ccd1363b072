package dev.weft.internal.stream.chain;

import dev.weft.SuspendingConsumer;
import dev.weft.SuspendingFunction;
import dev.weft.internal.job.Job;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Makes the links of a chain. Each method that takes a function makes one of the {@link Stages} if that function never
 * suspends, and otherwise a {@link Call}.
 */
public final class Sinks {
    private static final Sink<@Nullable Object> DISCARD = new Sink<>() {
        @Override
        public @Nullable Rest push(@Nullable Object element) {
            return null;
        }
    };

    private Sinks() {}

    /** The end of a chain, which drops every element. */
    @SuppressWarnings("unchecked")
    public static <T extends @Nullable Object> Sink<T> discard() {
        return (Sink<T>) DISCARD;
    }

    /** The end of a chain, which gives every element to an action. */
    public static <T extends @Nullable Object> Sink<T> into(SuspendingConsumer<? super T, ?> action) {
        return Sinks.<T>each(action, Sinks.<T>discard());
    }

    public static <T extends @Nullable Object> Sink<T> each(SuspendingConsumer<? super T, ?> action, Sink<T> next) {
        Site site = Site.of(action.getClass());
        return site.isPlain
                ? site.stage(Template.EACH, action, next)
                : new Call<T, @Nullable Void>(action, false, next.mayStop(), (element, none) -> next.push(element));
    }

    public static <T extends @Nullable Object, R extends @Nullable Object> Sink<T> map(
            SuspendingFunction<? super T, ? extends R, ?> function, Sink<R> next) {
        Site site = Site.of(function.getClass());
        return site.isPlain
                ? site.stage(Template.MAP, function, next)
                : new Call<T, R>(function, true, next.mayStop(), (element, result) -> next.push(result));
    }

    /** An element that fails the test is dropped, and then ends the run if there is a stop to end it with. */
    public static <T extends @Nullable Object> Sink<T> filter(
            SuspendingFunction<? super T, Boolean, ?> test, @Nullable Stop otherwise, Sink<T> next) {
        Site site = Site.of(test.getClass());
        return site.isPlain
                ? site.stage(Template.FILTER, new Stages.Gate<T>(test, otherwise), next)
                : new Call<T, Boolean>(
                        test,
                        true,
                        otherwise != null || next.mayStop(),
                        (element, passed) -> passed ? next.push(element) : otherwise);
    }

    public static <T extends @Nullable Object, R extends @Nullable Object> Sink<T> fold(
            Accumulator<T, R> accumulator, Sink<R> next) {
        Site site = Site.of(accumulator.function.getClass());
        if (site.isPlain) {
            return site.stage(Template.FOLD, accumulator, next);
        }
        return Sinks.<T, R>map(
                element -> {
                    accumulator.value = accumulator.function.apply(accumulator.value, element);
                    return accumulator.value;
                },
                next);
    }

    /** Runs the producer of each of the function's results into {@code next}, in the given job. */
    public static <T extends @Nullable Object, S, R extends @Nullable Object> Sink<T> flatMap(
            SuspendingFunction<? super T, ? extends S, ?> function,
            Function<S, Producer<R>> producerOf,
            Job job,
            Sink<R> next) {
        Site site = Site.of(function.getClass());
        return site.isPlain
                ? site.stage(Template.FLAT_MAP, new Stages.Expansion<T, S, R>(function, producerOf, job), next)
                : new Call<T, S>(
                        function,
                        true,
                        next.mayStop(),
                        (element, source) -> producerOf.apply(source).start(next, job));
    }

    /** Begins a run that stops its producer as soon as {@code count} elements have gone to {@code next}. */
    public static <T extends @Nullable Object> @Nullable Rest take(
            Producer<T> producer, long count, Job job, Sink<T> next) throws Throwable {
        Stages.Quota quota = new Stages.Quota(count);
        return quota.absorb(producer.start(next.site.<Stages.Quota, T, T>stage(Template.TAKE, quota, next), job));
    }
}
