package dev.weft;

import java.util.Objects;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/** One run of a source that comes from a publisher. The numbers are those of the Reactive Streams rules. */
final class SourceSubscriber<T> implements Flow.Subscriber<T> {
    private final Channel<Flow.Subscription> subscribed = Channel.buffered(1);
    private final Channel<T> elements = Channel.buffered(1);
    private volatile @Nullable Throwable failure;

    @Suspends
    static <T> void drain(Flow.Publisher<? extends T> publisher, Source.Out<T> out) throws Throwable {
        SourceSubscriber<T> subscriber = new SourceSubscriber<>();
        publisher.subscribe(subscriber);
        subscriber.drainTo(out);
    }

    /** Only this task calls the subscription that it has taken, so those calls are serial (2.7). */
    @Suspends
    private void drainTo(Source.Out<T> out) throws Throwable {
        Flow.Subscription subscription = null;
        try {
            subscription = subscribed.receiveOrNull();
            while (subscription != null) {
                subscription.request(1);
                T element = elements.receiveOrNull();
                if (element == null) {
                    break;
                }
                out.yield(element);
            }
        } finally {
            subscribed.close();
            ReceiveResult<Flow.Subscription> untaken = subscribed.tryReceive();
            if (untaken.hasElement()) {
                untaken.element().cancel();
            } else if (subscription != null) {
                subscription.cancel();
            }
        }
        if (failure != null) {
            throw failure;
        }
    }

    /** One that comes after the run has ended is cancelled, as is a second (2.5). */
    @Override
    public void onSubscribe(Flow.Subscription subscription) {
        if (subscribed.trySend(Objects.requireNonNull(subscription, "subscription")) != SendResult.SENT) {
            subscription.cancel();
        }
        subscribed.close();
    }

    @Override
    public void onNext(T element) {
        if (elements.trySend(Objects.requireNonNull(element, "element")) == SendResult.FULL) {
            onError(new IllegalStateException("The publisher sent more elements than were requested"));
        }
    }

    @Override
    public void onError(Throwable thrown) {
        failure = Objects.requireNonNull(thrown, "failure");
        onComplete();
    }

    @Override
    public void onComplete() {
        elements.close();
        subscribed.close();
    }
}
