package dev.weft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.WorkerPool.WhenFull;
import dev.weft.sync.Latch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(NoLeaks.class)
@Blocking
class WorkerPoolTest {
    private final Manual manual = new Manual();
    private final List<Object> log = new ArrayList<>();
    private final Scope tasks = Scope.open(manual, log::add);
    private final Latch gate = new Latch(1);

    private Task<?> submit(WorkerPool pool, int id) {
        Task<?> submitter = tasks.launch(() -> pool.submit(() -> {
            gate.await();
            log.add(id);
        }));
        manual.drain();
        return submitter;
    }

    private void open() {
        gate.countDown();
        manual.drain();
    }

    private WorkerPool full(WhenFull policy) {
        WorkerPool pool =
                WorkerPool.builder(1, 1).queueBound(1).whenFull(policy).build(tasks);
        submit(pool, 1);
        submit(pool, 2);
        return pool;
    }

    @Test
    void growsOnlyOnceTheQueueIsFullAndShrinksWhenIdle() {
        var builder = WorkerPool.builder(1, 2).queueBound(1);
        WorkerPool keeps = builder.build(tasks);
        WorkerPool shrinks = builder.idleExpiry(Duration.ZERO).build(tasks);
        for (WorkerPool pool : List.of(keeps, shrinks)) {
            submit(pool, 1);
            submit(pool, 2);
            assertThat(pool.size()).isOne();
            submit(pool, 3);
            assertThat(List.of(pool.size(), pool.queued())).containsExactly(2, 1);
        }
        open();
        assertThat(List.of(keeps.size(), shrinks.size())).containsExactly(2, 1);
    }

    @Test
    void waitsForRoomUnlessCancelled() {
        WorkerPool pool = full(WhenFull.WAIT);
        submit(pool, 3).cancel();
        assertThat(submit(pool, 4).isDone()).isFalse();
        open();
        assertThat(log).containsExactly(1, 2, 4);
    }

    @Test
    void queuedJobThatIsCancelledNeverRunsAndMakesRoom() {
        WorkerPool pool = WorkerPool.builder(1, 1).queueBound(1).build(tasks);
        submit(pool, 1);
        Task<?> queued = pool.submit(() -> log.add("cancelled"));
        Task<?> blocked = submit(pool, 3);
        assertThat(Weft.dump().toString()).contains("a worker of a worker pool", "room in a worker pool");
        queued.cancel();
        manual.drain();
        assertThat(List.of(queued.isDone(), blocked.isDone())).containsOnly(true);
        open();
        assertThat(log).containsExactly(1, 3);
    }

    @Test
    void jobThatIsDoneHasMadeRoom() {
        Weft.run(scope -> {
            WorkerPool pool = WorkerPool.builder(1, 1).whenFull(WhenFull.REJECT).build(scope);
            for (int i = 0; i < 2_000; i++) {
                Task<?> job = pool.submit(() -> {});
                while (!job.isDone()) {
                    Weft.yieldNow();
                }
            }
        });
    }

    @Test
    void placeIsGivenBackIfTheScopeHasEnded() {
        WorkerPool pool = WorkerPool.builder(1, 1).whenFull(WhenFull.REJECT).build(tasks);
        tasks.close();
        for (int i = 0; i < 2; i++) {
            assertThatThrownBy(() -> pool.submit(() -> 1)).hasMessageContaining("scope that has ended");
        }
    }

    @Test
    void submittersAndCancellersLeaveThePoolEmpty() {
        AtomicInteger running = new AtomicInteger();
        Weft.run(scope -> {
            WorkerPool pool = WorkerPool.builder(1, 3).queueBound(2).build(scope);
            Weft.scope(submitters -> {
                for (int seed = 0; seed < 8; seed++) {
                    Random random = new Random(seed);
                    submitters.launch(() -> {
                        for (int i = 0; i < 1_000; i++) {
                            Duration patience = random.nextInt(8) == 0 ? Duration.ofNanos(1) : Manual.FOREVER;
                            Task<?> job = Weft.timeoutOrNull(patience, () -> pool.submit(() -> occupy(running)));
                            if (job != null && random.nextInt(4) == 0) {
                                job.cancel();
                            }
                        }
                    });
                }
            });
            pool.drain();
            assertThat(List.of(pool.size(), pool.queued())).containsOnly(0);
        });
    }

    @Suspends
    private static void occupy(AtomicInteger running) {
        try {
            assertThat(running.incrementAndGet()).isLessThanOrEqualTo(3);
            Weft.yieldNow();
        } finally {
            running.decrementAndGet();
        }
    }

    @Test
    void rejects() {
        WorkerPool pool = full(WhenFull.REJECT);
        assertThatThrownBy(() -> pool.submit(() -> 3)).isInstanceOf(RejectedExecutionException.class);
        open();
    }

    @Test
    void discardsTheNewest() {
        submit(full(WhenFull.DISCARD), 3);
        open();
        assertThat(log).containsExactly(1, 2);
    }

    @Test
    void discardsTheOldest() {
        submit(full(WhenFull.DISCARD_OLDEST), 3);
        open();
        assertThat(log).containsExactly(1, 3);
    }

    @Test
    void makesTheCallerWaitForTheJob() {
        assertThat(submit(full(WhenFull.CALLER_RUNS), 3).isDone()).isFalse();
        open();
        assertThat(log).containsExactly(1, 3, 2);
    }

    @Test
    void drainsAcceptedJobsAndRefusesTheRest() {
        WorkerPool pool = full(WhenFull.WAIT);
        submit(pool, 3);
        tasks.launch(() -> {
            pool.drain();
            log.add("drained");
        });
        manual.drain();
        assertThat(log.remove(0)).isInstanceOf(RejectedExecutionException.class);
        open();
        assertThat(log).containsExactly(1, 2, "drained");
    }

    @Test
    void jobCannotDrainItsOwnPool() {
        WorkerPool pool = WorkerPool.builder(1, 1).build(tasks);
        pool.submit(() -> pool.drain());
        manual.drain();
        assertThat((Throwable) log.get(0)).hasMessageContaining("cannot drain the pool that runs it");
    }

    @Test
    void handsOffWithNoCoreAndNoQueue() {
        int sum = Weft.call(scope -> {
            WorkerPool pool = WorkerPool.builder(0, 3).build(scope);
            List<Task<Integer>> results = new ArrayList<>();
            for (int i = 0; i < 5000; i++) {
                results.add(pool.submit(() -> pool.size() <= 3 ? 1 : 0));
            }
            return Task.awaitAll(results).stream().mapToInt(n -> n).sum();
        });
        assertThat(sum).isEqualTo(5000);
    }

    @Test
    void aJobThatItsDispatcherRefusesGivesUpItsWorker() {
        WorkerPool pool = WorkerPool.builder(1, 1).idleExpiry(Duration.ZERO).build(tasks);
        manual.rejecting = true;
        pool.submit(() -> log.add("ran")).join();
        Weft.timeout(Duration.ofSeconds(10), () -> pool.drain());
        assertThat(log).singleElement().isInstanceOf(RejectedExecutionException.class);
    }
}
