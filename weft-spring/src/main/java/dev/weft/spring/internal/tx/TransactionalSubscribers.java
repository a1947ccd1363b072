package dev.weft.spring.internal.tx;

import dev.weft.spring.internal.reactor.TaskContexts;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.transaction.reactive.TransactionContext;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/**
 * Keeps {@code toFuture()} and {@code block()} inside the reactive transaction of the task that calls them. They subscribe
 * without its context, so their writes would be committed at once.
 *
 * <p>It leaves every other subscriber alone: a task's thread may also run operators for other requests, such as the one that
 * gets a connection that the task has just released.
 */
final class TransactionalSubscribers implements BeanPostProcessor {
    /** Reactor's hooks are global, so only an application with reactive transactions gets this one. */
    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof ReactiveTransactionManager) {
            String key = TransactionalSubscribers.class.getName();
            Hooks.onLastOperator(key, TransactionalSubscribers::inTransaction);
        }
        return bean;
    }

    private static Publisher<Object> inTransaction(Publisher<Object> publisher) {
        ContextView task = TaskContexts.inherited();
        if (!task.hasKey(TransactionContext.class)) {
            return publisher;
        }
        return Operators.<Object, Object>liftPublisher((source, subscriber) -> waits(subscriber)
                        ? new Joined(
                                subscriber,
                                Context.of(task)
                                        .putAll(subscriber.currentContext().readOnly()))
                        : subscriber)
                .apply(publisher);
    }

    /** The subscribers' classes are private, so this goes by what they extend. */
    private static boolean waits(CoreSubscriber<?> subscriber) {
        return subscriber instanceof Future || subscriber instanceof CountDownLatch;
    }

    private record Joined(CoreSubscriber<? super Object> actual, Context currentContext)
            implements CoreSubscriber<Object> {
        @Override
        public void onSubscribe(Subscription subscription) {
            actual.onSubscribe(subscription);
        }

        @Override
        public void onNext(Object element) {
            actual.onNext(element);
        }

        @Override
        public void onError(Throwable failure) {
            actual.onError(failure);
        }

        @Override
        public void onComplete() {
            actual.onComplete();
        }
    }
}
