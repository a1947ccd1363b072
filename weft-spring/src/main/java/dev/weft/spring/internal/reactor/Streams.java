package dev.weft.spring.internal.reactor;

import dev.weft.Source;
import java.util.concurrent.Flow;
import org.reactivestreams.FlowAdapters;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;

/** Turns a {@code Source} into a {@code Flux}, and back. */
public final class Streams {
    private static final int PREFETCH = 32;

    private Streams() {}

    /** The task that runs the source is the one that subscribes, so the context is its own. */
    public static <T> Source<T> source(Publisher<? extends T> publisher) {
        Flow.Publisher<T> inContext = subscriber -> FlowAdapters.toFlowPublisher(
                        Flux.<T>from(publisher).contextWrite(TaskContexts.current()))
                .subscribe(subscriber);
        return Source.from(inContext);
    }

    /** For operators that may serve other subscribers too, and so must run outside the source's task. */
    public static <T> Flux<T> sharable(Source<? extends T> source) {
        return Streams.<T>flux(source).publishOn(TaskContexts.OUTSIDE_TASKS, PREFETCH);
    }

    /** The subscriber is called in the source's task, which runs one element ahead of it. */
    static <T> Flux<T> flux(Source<? extends T> source) {
        return TaskContexts.flux(context ->
                FlowAdapters.toPublisher(Source.<T>of(out -> TaskContexts.with(context, () -> {
                            out.yieldAll(source);
                            return true;
                        }))
                        .toPublisher()));
    }
}
