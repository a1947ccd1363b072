package dev.weft;

import static dev.weft.Manual.FOREVER;
import static dev.weft.Manual.inOrder;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(NoLeaks.class)
class ScopeTest {
    private final List<String> log = new CopyOnWriteArrayList<>();

    @Suspends
    private void waitThen(Runnable cleanUp) {
        try {
            Weft.sleep(FOREVER);
        } finally {
            cleanUp.run();
        }
    }

    private static void fail(RuntimeException failure) {
        throw failure;
    }

    @Test
    void endsOnlyWhenItsChildrenHave() {
        inOrder(outer -> {
            Weft.scope(scope -> {
                scope.launch(() -> {
                    Weft.yieldNow();
                    scope.launch(() -> log.add("grandchild"));
                });
                log.add("body");
            });
            log.add("after");
        });
        assertThat(log).containsExactly("body", "grandchild", "after");
    }

    @Test
    void awaitAllKeepsOrderAndNulls() {
        List<String> results = Weft.call(scope ->
                Task.awaitAll(List.of(scope.async(() -> "a"), scope.<String>async(() -> null), scope.lazy(() -> "c"))));
        assertThat(results).containsExactly("a", null, "c");
    }

    @Test
    void firstFailureCancelsTheRestAndCarriesLaterOnes() {
        var first = new IllegalStateException("first");
        var late = new IllegalArgumentException("thrown after being cancelled");
        Throwable thrown = catchThrowable(() -> inOrder(scope -> {
            scope.launch(() -> waitThen(() -> fail(late)));
            scope.launch(() -> fail(first));
            waitThen(() -> log.add("body unwound"));
        }));
        assertThat(thrown).isSameAs(first);
        assertThat(thrown.getSuppressed()).containsExactly(late);
        assertThat(log).containsExactly("body unwound");
    }

    @Test
    void checkedFailureOfTheBodyOrAChildReachesACallerThatExpectsIt() {
        var failure = new IOException();
        assertThatThrownBy(() -> Weft.run(scope -> {
                    throw failure;
                }))
                .isSameAs(failure);
        Throwable thrown = catchThrowable(() -> inOrder(scope -> scope.async(() -> {
                    throw failure;
                })
                .await()));
        assertThat(thrown).isSameAs(failure).hasNoSuppressedExceptions();
    }

    @Test
    void awaitCanDeclareACheckedType() {
        var failure = new IOException();
        inOrder(outer -> Weft.supervise(reported -> log.add("reported"), scope -> {
            try {
                scope.async(() -> {
                            throw failure;
                        })
                        .await(IOException.class);
            } catch (IOException e) {
                log.add("caught " + (e == failure));
            }
        }));
        assertThat(log).containsExactly("reported", "caught true");
    }

    @Test
    void exceptionSuppressedOnACancellationIsReported() {
        var failure = new IllegalStateException("from close");
        assertThatThrownBy(() -> inOrder(scope -> {
                    scope.launch(() -> {
                        try (AutoCloseable unused = () -> fail(failure)) {
                            Weft.sleep(FOREVER);
                        }
                    });
                    scope.cancel();
                }))
                .isSameAs(failure);
    }

    @Test
    void cancelledScopeReturnsNormallyUnlessAResultIsOwed() {
        Weft.run(scope -> {
            scope.cancel();
            waitThen(() -> log.add("unwound"));
        });
        assertThat(log).containsExactly("unwound");
        assertThat(Weft.<Integer, RuntimeException>call(scope -> {
                    scope.cancel();
                    return 1;
                }))
                .isEqualTo(1);
        assertThatThrownBy(() -> Weft.call(scope -> {
                    scope.cancel();
                    Weft.yieldNow();
                    return 1;
                }))
                .isInstanceOf(CancellationException.class);
    }

    @Test
    void awaitingATaskThatWasCancelledIsAnOrdinaryFailure() {
        assertThatThrownBy(() -> Weft.run(scope -> {
                    Task<Void> task = scope.launch("victim", () -> Weft.sleep(FOREVER));
                    task.cancel();
                    task.join();
                    log.add("joined " + task.isDone());
                    task.await();
                }))
                .isInstanceOf(CancellationException.class)
                .hasMessageContaining("victim");
        assertThat(log).containsExactly("joined true");
    }

    @Test
    void cancellingSiblingsThatAwaitEachOtherIsNoFailure() {
        var unwound = new AtomicInteger();
        for (int round = 0; round < 300; round++) {
            Weft.run(scope -> {
                Task<Void> busy = scope.launch(() -> {
                    while (true) {
                        Weft.yieldNow();
                    }
                });
                for (int i = 0; i < 20; i++) {
                    scope.launch(() -> {
                        try {
                            Weft.scope(inner -> inner.launch(busy::await));
                        } finally {
                            unwound.incrementAndGet();
                        }
                    });
                }
                Weft.yieldNow();
                scope.cancel();
            });
        }
        assertThat(unwound).hasValue(300 * 20);
    }

    @Test
    void taskThatIsCancelledBeforeItStartsStillReleasesWhatItWasGiven() {
        inOrder(scope -> scope.launch(() -> waitThen(() -> log.add("released"))).cancel());
        assertThat(log).containsExactly("released");
    }

    @Test
    void lazyTaskRunsOnceAndOnlyOnDemand() {
        var never = new AtomicReference<Task<Boolean>>();
        inOrder(scope -> {
            never.set(scope.lazy(() -> log.add("never")));
            Task<Boolean> cancelled = scope.lazy(() -> log.add("cancelled"));
            cancelled.cancel();
            cancelled.join();
            Task<Boolean> wanted = scope.lazy(() -> log.add("wanted"));
            Weft.yieldNow();
            log.add("before");
            wanted.await();
            wanted.await();
        });
        assertThat(never.get().isDone()).isTrue();
        assertThat(never.get().toFuture()).isCancelled();
        assertThat(log).containsExactly("before", "wanted");
    }

    @Test
    void supervisedReturnsItsResultOnceFailedAndOtherTasksHaveEnded() {
        inOrder(outer -> log.add(Weft.supervised(failure -> log.add(failure.getMessage()), scope -> {
            scope.launch(() -> fail(new IllegalStateException("failed")));
            scope.launch(() -> log.add("sibling"));
            return "result";
        })));
        assertThat(log).containsExactly("failed", "sibling", "result");
    }

    @Test
    void supervisorThatThrowsFailsItsScope() {
        var child = new IllegalStateException("child");
        var handler = new IllegalArgumentException("handler");
        assertThatThrownBy(() -> Weft.run(outer -> Weft.supervise(failure -> fail(handler), scope -> {
                    scope.launch(() -> fail(child));
                    Weft.sleep(FOREVER);
                })))
                .isSameAs(handler)
                .hasSuppressedException(child);
    }

    @Test
    @Blocking
    void openScopeOutlivesFailuresUntilItIsClosed() {
        var dispatcher = new Manual();
        Scope scope = Scope.open(dispatcher, failure -> log.add(failure.getMessage()));
        scope.launch(() -> fail(new IllegalStateException("failed")));
        Task<Void> waiter = scope.launch(() -> waitThen(() -> log.add("unwound")));
        dispatcher.drain();
        scope.close();
        assertThat(waiter.isDone()).isFalse();
        dispatcher.drain();
        scope.join();
        assertThat(log).containsExactly("failed", "unwound");
        assertThatThrownBy(() -> scope.launch(() -> {})).hasMessageContaining("has ended");
    }

    @Test
    void waitsThatCouldNeverEndAreRefused() {
        assertThatThrownBy(() -> Weft.run(scope -> scope.launch(scope::join))).hasMessageContaining("cannot join");
        var self = new AtomicReference<Task<Void>>();
        assertThatThrownBy(() ->
                        inOrder(scope -> self.set(scope.launch(() -> self.get().join()))))
                .hasMessageContaining("cannot wait for itself");
    }

    @Test
    void raceCancelsAndWaitsForTheLosers() {
        String winner = Weft.call(() -> Task.race(
                () -> {
                    waitThen(() -> log.add("loser unwound"));
                    return "slow";
                },
                () -> "fast"));
        assertThat(winner).isEqualTo("fast");
        assertThat(log).containsExactly("loser unwound");
        assertThatThrownBy(() -> Weft.call(() -> Task.race(List.of()))).hasMessageContaining("bodies is empty");
    }

    @Suspends
    private static int nest(int depth) {
        return depth == 0 ? 0 : Weft.scoped(scope -> Weft.timeout(FOREVER, () -> nest(depth - 1) + 1));
    }

    @Test
    void scopesNestWithoutUsingTheStack() {
        assertThat(Weft.<Integer, RuntimeException>call(() -> nest(100_000))).isEqualTo(100_000);
    }

    @Suspends
    private void chain(int depth, Scope root) {
        if (depth == 0) {
            root.cancel();
            waitThen(() -> log.add("innermost unwound"));
        } else {
            Weft.scope(scope -> scope.launch(() -> chain(depth - 1, root)));
        }
    }

    @Test
    void cancellationCrossesADeepTreeOfTasks() {
        Weft.run(root -> chain(100_000, root));
        assertThat(log).containsExactly("innermost unwound");
    }
}
