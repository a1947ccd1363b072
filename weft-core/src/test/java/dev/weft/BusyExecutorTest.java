package dev.weft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Work that is queued on an executor whose one thread is taken. */
@ExtendWith(NoLeaks.class)
class BusyExecutorTest {
    private static final Duration MOMENT = Duration.ofMillis(1);

    private final List<String> log = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Void> release = new CompletableFuture<>();
    private final ThreadPoolExecutor pool =
            new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>());

    @AfterEach
    void shutDown() {
        release.complete(null);
        pool.shutdown();
    }

    @Test
    void cancellationWithdrawsABodyThatHasNotBegun() {
        pool.execute(release::join);
        for (Executor busy : List.of(pool, Dispatchers.limited(pool, 1))) {
            SuspendingRunnable<RuntimeException> visit = () -> Weft.on(busy, () -> log.add("ran"));
            Weft.run(scope -> Weft.timeoutOrNull(MOMENT, visit));
            Weft.run(scope -> Weft.timeoutOrNull(MOMENT, () -> Plain.run(visit)));
            Plain.run(() -> Weft.timeoutOrNull(MOMENT, visit));
        }
        release.complete(null);
        Weft.run(pool, scope -> log.add("drained"));
        assertThat(log).containsExactly("drained");
    }

    @Test
    void droppedTasksUnwindOnlyOnceTheExecutorHasTerminated() {
        var signal = new CompletableFuture<Void>();
        var suspended = Weft.future(pool, () -> {
            try {
                Weft.await(signal);
                Weft.yieldNow();
            } finally {
                log.add("terminated: " + pool.isTerminated());
            }
        });
        var busy = new CompletableFuture<Void>();
        pool.execute(() -> {
            busy.complete(null);
            release.join();
        });
        busy.join();
        signal.complete(null);
        var unstarted = Weft.future(Dispatchers.limited(pool, 1), () -> Weft.yieldNow());
        var visiting = Weft.future(Runnable::run, () -> Weft.on(pool, () -> log.add("ran")));
        assertThat(pool.shutdownNow()).hasSize(3);

        // Weft looks for dropped work four times a second.
        assertThat(CompletableFuture.anyOf(suspended, unstarted, visiting))
                .failsWithin(Duration.ofMillis(400))
                .withThrowableOfType(TimeoutException.class);
        release.complete(null);
        for (var dropped : List.of(suspended, unstarted, visiting)) {
            assertThatThrownBy(dropped::join).hasCauseInstanceOf(RejectedExecutionException.class);
        }
        assertThat(log).containsExactly("terminated: true");
    }
}
