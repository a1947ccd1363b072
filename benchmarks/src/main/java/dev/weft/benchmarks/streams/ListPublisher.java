package dev.weft.benchmarks.streams;

import java.util.List;
import java.util.concurrent.Flow;

/** A publisher that belongs to no contender. It takes requests from one thread at a time. */
record ListPublisher(List<Integer> elements) implements Flow.Publisher<Integer> {
    @Override
    public void subscribe(Flow.Subscriber<? super Integer> subscriber) {
        subscriber.onSubscribe(new Flow.Subscription() {
            private volatile boolean ended;
            private int next;

            @Override
            public void request(long count) {
                for (long left = count; left > 0 && next < elements.size() && !ended; left--) {
                    subscriber.onNext(elements.get(next++));
                }
                if (next == elements.size() && !ended) {
                    ended = true;
                    subscriber.onComplete();
                }
            }

            @Override
            public void cancel() {
                ended = true;
            }
        });
    }
}
