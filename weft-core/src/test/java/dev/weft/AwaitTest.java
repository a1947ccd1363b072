package dev.weft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(NoLeaks.class)
class AwaitTest {
    private final Manual dispatcher = new Manual();
    private final List<String> log = new CopyOnWriteArrayList<>();

    private <T> CompletableFuture<T> start(SuspendingSupplier<T, ?> body) {
        CompletableFuture<T> future = Weft.future(dispatcher, body);
        dispatcher.drain();
        return future;
    }

    private class Probe implements Awaitable<String> {
        Handle handle;
        boolean withdraws;

        @Override
        public boolean isReady() {
            return false;
        }

        @Override
        public void onSuspend(Handle suspended) {
            handle = suspended;
        }

        @Override
        public String onResume() {
            return "resumed";
        }

        @Override
        public boolean onCancel() {
            log.add("onCancel");
            return withdraws;
        }
    }

    @Test
    void handleIsGoodForOneSuspension() {
        var first = new Probe();
        var second = new Probe();
        CompletableFuture<String> result = start(() -> Weft.await(first) + " " + Weft.await(second));
        first.handle.resume();
        dispatcher.drain();
        first.handle.resume();
        dispatcher.drain();
        assertThat(result).isNotDone();
        second.handle.resume();
        dispatcher.drain();
        assertThat(result).isCompletedWithValue("resumed resumed");
    }

    @Test
    void awaitableIsAskedOnceAndMayRefuseToWithdraw() {
        var stubborn = new Probe();
        var inner = new AtomicReference<Scope>();
        CompletableFuture<Boolean> result = start(() -> Weft.scoped(scope -> {
            inner.set(scope);
            return log.add(Weft.await(stubborn));
        }));
        inner.get().cancel();
        result.cancel(true);
        dispatcher.drain();
        stubborn.handle.resume();
        dispatcher.drain();
        assertThat(log).containsExactly("onCancel", "resumed");
    }

    @Test
    void withdrawnAwaitableThrowsCancelled() {
        var probe = new Probe();
        probe.withdraws = true;
        CompletableFuture<Boolean> result = start(() -> {
            try {
                return log.add(Weft.await(probe));
            } catch (Cancelled cancelled) {
                return log.add("cancelled");
            }
        });
        result.cancel(true);
        probe.handle.resume();
        dispatcher.drain();
        assertThat(log).containsExactly("onCancel", "cancelled");
    }

    @Test
    void exceptionFromOnSuspendSurfacesAtTheAwait() {
        var broken = new Probe() {
            @Override
            public void onSuspend(Handle suspended) {
                suspended.resume();
                throw new IllegalStateException("broken");
            }
        };
        CompletableFuture<String> result = start(() -> {
            try {
                return Weft.await(broken);
            } catch (IllegalStateException e) {
                return e.getMessage();
            }
        });
        assertThat(result).isCompletedWithValue("broken");
    }

    @Test
    void aMillionCompletedWaitsUseConstantStack() {
        var inline = new Probe() {
            @Override
            public void onSuspend(Handle suspended) {
                suspended.resume();
            }
        };
        long sum = Weft.call((Executor) Runnable::run, () -> {
            long total = 0;
            for (int i = 0; i < 1_000_000; i++) {
                total += Weft.await(CompletableFuture.completedFuture(1));
                total += Weft.await(CompletableFuture.completedStage(1));
                total += Weft.await(inline).length();
            }
            return total;
        });
        assertThat(sum).isEqualTo(9_000_000);
    }

    @Test
    @Blocking
    void failuresOfFuturesFollowTheRules() {
        var unchecked = new IllegalStateException();
        var checked = new IOException();
        assertThatThrownBy(() ->
                        Weft.await(CompletableFuture.failedFuture(unchecked).thenApply(x -> x)))
                .isSameAs(unchecked);
        assertThatThrownBy(() -> Weft.await(CompletableFuture.failedFuture(checked)))
                .isInstanceOf(CompletionException.class)
                .hasCauseReference(checked);
        assertThatThrownBy(() -> Weft.await(CompletableFuture.failedFuture(checked), IOException.class))
                .isSameAs(checked);
    }

    @Test
    void cancellationLeavesASharedFutureAndCancelsAnOwnedOne() {
        var shared = new CompletableFuture<String>();
        var owned = new CompletableFuture<String>();
        start(() -> Weft.await(shared)).cancel(true);
        start(() -> Weft.awaitOwned(owned)).cancel(true);
        dispatcher.drain();
        assertThat(shared).isNotDone();
        assertThat(owned).isCancelled();
    }

    @Test
    void abandonedAwaitsDoNotPileUpOnAFuture() {
        var shared = new CompletableFuture<String>();
        for (int i = 0; i < 1000; i++) {
            start(() -> Weft.await(shared)).cancel(true);
        }
        System.gc();
        CompletableFuture<String> patient = start(() -> Weft.await(shared));
        assertThat(shared.getNumberOfDependents()).isEqualTo(2);
        shared.complete("at last");
        dispatcher.drain();
        assertThat(patient).isCompletedWithValue("at last");
    }

    @Test
    void failureAfterItsFutureWasCancelledIsReported() {
        var late = new IllegalStateException("late");
        start(() -> {
                    try {
                        return Weft.await(new CompletableFuture<String>());
                    } catch (Cancelled cancelled) {
                        throw late;
                    }
                })
                .cancel(true);
        dispatcher.drain();
        assertThat(NoLeaks.takeUncaught()).isSameAs(late);
    }

    @Test
    void firstOutcomeOfACallbackWins() {
        CompletableFuture<String> result = start(() -> Weft.suspend(callback -> {
            log.add(callback.resume("first") + " " + callback.resume("second") + " "
                    + callback.fail(new IOException()));
        }));
        assertThat(result).isCompletedWithValue("first");
        assertThat(log).containsExactly("true false false");
    }

    @Test
    void cancelledCallbackRunsItsActionAndRefusesTheValue() {
        var saved = new AtomicReference<Callback<String>>();
        CompletableFuture<String> result = start(() -> Weft.suspend(callback -> {
            saved.set(callback);
            callback.onCancel(() -> log.add("aborted"));
        }));
        result.cancel(true);
        assertThat(saved.get().resume("too late")).isFalse();
        dispatcher.drain();
        assertThat(log).containsExactly("aborted");
    }

    @Test
    void generatorCannotWait() {
        assertThatThrownBy(Generator.of(out -> Weft.sleep(Duration.ZERO))::next)
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContainingAll("Source", "Scope");
    }

    @Test
    void callbackWhoseStarterThrewRefusesTheValue() {
        var saved = new AtomicReference<Callback<String>>();
        CompletableFuture<String> result = start(() -> Weft.suspend(callback -> {
            saved.set(callback);
            throw new IllegalStateException("half started");
        }));
        assertThat(result).isCompletedExceptionally();
        assertThat(saved.get().resume("a connection")).isFalse();
    }

    @Test
    void starterThatFailsItsCallbackAndThrowsReportsBoth() {
        var reported = new IOException();
        var thrown = new IllegalStateException();
        CompletableFuture<String> result = start(() -> Weft.suspend(callback -> {
            callback.fail(reported);
            throw thrown;
        }));
        assertThatThrownBy(result::join).cause().isSameAs(thrown).hasSuppressedException(reported);
    }
}
