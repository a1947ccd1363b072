package dev.weft.benchmarks.tasks;

import dev.weft.Channel;
import dev.weft.SuspendingSupplier;
import dev.weft.Weft;
import dev.weft.WorkerPool;
import dev.weft.benchmarks.KotlinEverydayTasks;
import dev.weft.benchmarks.report.Row;
import dev.weft.sync.Mutex;
import dev.weft.sync.Semaphore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.openjdk.jmh.annotations.Setup;

/** A row whose JVM has first run a dozen other bodies through the same calls, as a real program's has. */
public abstract class EverydayRow extends Row {
    private static final int ROUNDS = 1_000;

    @Setup
    public void runOtherBodies() throws Exception {
        Channel<Integer> channel = Channel.buffered(1);
        var mutex = new Mutex();
        var semaphore = new Semaphore(1);
        List<SuspendingSupplier<Object, RuntimeException>> bodies = List.of(
                () -> "a constant",
                () -> List.of(mutex, semaphore),
                () -> Weft.self(),
                () -> mutex.withLock(() -> 1),
                () -> semaphore.withPermit(() -> 2L),
                () -> Weft.timeout(Duration.ofMinutes(1), () -> 3.0),
                () -> Weft.shield(() -> 'c'),
                () -> Weft.scoped(scope -> scope.async(() -> true).await()),
                () -> Weft.await(CompletableFuture.completedFuture(4)),
                () -> Weft.blocking(() -> Thread.currentThread()),
                () -> {
                    Weft.yieldNow();
                    return 5;
                },
                () -> {
                    channel.send(6);
                    return channel.receive();
                });
        for (int round = 0; round < ROUNDS; round++) {
            Weft.run(scope -> {
                WorkerPool pool = WorkerPool.builder(2, 2).queueBound(4).build(scope);
                for (var body : bodies) {
                    pool.submit(body);
                    scope.launch(() -> semaphore.withPermit(() -> Weft.yieldNow()));
                }
            });
            var body = bodies.get(round % bodies.size());
            Weft.call(body);
            Weft.future(body).get();
        }
        KotlinEverydayTasks.runOtherBodies(ROUNDS);
        runOtherJdkBodies();
    }

    private static void runOtherJdkBodies() throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(2);
        List<Callable<Object>> bodies = List.of(() -> 1, () -> "two", ArrayList::new, Thread::currentThread);
        for (int round = 0; round < ROUNDS; round++) {
            pool.invokeAll(bodies);
            CompletableFuture.supplyAsync(() -> 3, pool).thenApply(n -> n + 1).get();
            CompletableFuture.supplyAsync(Object::new, pool).get();
        }
        pool.shutdown();
    }
}
