package dev.weft.test;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Awaitable;
import dev.weft.Channel;
import dev.weft.Handle;
import dev.weft.Promise;
import dev.weft.SuspendingSupplier;
import dev.weft.Suspends;
import dev.weft.Weft;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class SimulatedPromiseTest {
    /** Starts when it is told to, or awaited. */
    private static final class Step extends Promise<Object> implements Awaitable<Object> {
        private Handle awaiter;

        Step(SuspendingSupplier<Object, ?> body) {
            super(body);
        }

        void start() {
            handle().resume();
        }

        @Override
        protected void onResult(Object result) {}

        @Override
        protected void onFailure(Throwable failure) {
            throw new AssertionError(failure);
        }

        @Override
        protected Handle onEnd() {
            return awaiter;
        }

        @Override
        public boolean isReady() {
            return false;
        }

        @Override
        public void onSuspend(Handle handle) {
            awaiter = handle;
            handle.transferTo(handle());
        }

        @Override
        public Object onResume() {
            return this;
        }
    }

    @Test
    void oneThatAwaitsARealFutureHoldsTheClockUntilThen() {
        ScheduledExecutorService pool = OutsideTest.runningPool();
        try {
            Simulation.run(1, scope -> {
                Channel<Integer> channel = Channel.buffered(1);
                CompletableFuture<Integer> real = new CompletableFuture<>();
                new Step(() -> channel.trySend(Weft.await(real))).start();
                var unused = pool.schedule(() -> real.complete(7), 200, TimeUnit.MILLISECONDS);
                assertThat(Weft.timeout(ofSeconds(20), () -> channel.receive())).isEqualTo(7);
                assertThat(Weft.timeoutOrNull(ofDays(1), () -> channel.receive()))
                        .isNull();
            });
        } finally {
            pool.shutdown();
        }
    }

    @CoroutineTest
    @Suspends
    void aLongChainOfTransfersLetsTasksRun() {
        AtomicBoolean stop = new AtomicBoolean();
        Channel<Boolean> news = Channel.unbounded();
        new Step(() -> {
                    Weft.yieldNow();
                    news.trySend(false);
                    for (int i = 0; i < 1_000_000 && !stop.get(); i++) {
                        Weft.await(new Step(() -> 1));
                    }
                    return news.trySend(stop.get());
                })
                .start();
        news.receive();
        stop.set(true);
        assertThat(news.receive()).isTrue();
    }
}
