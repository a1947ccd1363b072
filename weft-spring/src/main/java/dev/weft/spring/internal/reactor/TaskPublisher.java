package dev.weft.spring.internal.reactor;

import org.jspecify.annotations.Nullable;
import reactor.core.CoreSubscriber;
import reactor.core.Scannable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxOperator;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoOperator;

/** Marks a publisher that starts a task for each subscriber, so that it can be found beneath other operators. */
public interface TaskPublisher {
    /** Whether a value is such a publisher, or a chain of operators on one. */
    static boolean feeds(@Nullable Object value) {
        return value instanceof TaskPublisher
                || (value instanceof Scannable chain && chain.parents().anyMatch(TaskPublisher.class::isInstance));
    }

    /** The mark on a {@code Mono}. */
    final class One<T> extends MonoOperator<T, T> implements TaskPublisher {
        public One(Mono<T> source) {
            super(source);
        }

        @Override
        public void subscribe(CoreSubscriber<? super T> subscriber) {
            source.subscribe(subscriber);
        }
    }

    /** The mark on a {@code Flux}. */
    final class Many<T> extends FluxOperator<T, T> implements TaskPublisher {
        public Many(Flux<T> source) {
            super(source);
        }

        @Override
        public void subscribe(CoreSubscriber<? super T> subscriber) {
            source.subscribe(subscriber);
        }
    }
}
