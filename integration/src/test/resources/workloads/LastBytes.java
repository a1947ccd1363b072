import dev.weft.*;
import dev.weft.sync.*;
import dev.weft.sync.Semaphore;
import java.time.Duration;
import java.util.*;
import java.util.concurrent.*;

/** Tries each operation with the heap full, and again with a few more bytes each time that it runs out. */
public class LastBytes {
    static final Duration FOREVER = Duration.ofDays(1);
    static Object ballast;
    static final Object[] crumbs = new Object[4096];

    static void fill() {
        for (int i = 0; i < crumbs.length; i++) crumbs[i] = new byte[16];
        for (int size = 1 << 16; size > 0; size /= 16) {
            try {
                while (true) ballast = new Object[] {ballast, new byte[size]};
            } catch (OutOfMemoryError full) {
                // Go on with smaller pieces.
            }
        }
    }

    /** The extra frame is one that the operation's frames are saved before. */
    @Suspends
    static long callFromAbove(SuspendingRunnable<RuntimeException> operation, long a, long b) {
        operation.run();
        return a + b;
    }

    @Suspends
    static void squeeze(SuspendingRunnable<RuntimeException> operation) {
        fill();
        for (int freed = 0; ; crumbs[freed++] = null) {
            try {
                callFromAbove(operation, 1, 2);
                ballast = null;
                return;
            } catch (OutOfMemoryError again) {
                // One more crumb, then.
            }
        }
    }

    /** Starts tasks that may run out of memory too, but must end. There are more than a worker's queue has room for. */
    @Suspends
    static void wakes(String name, SuspendingRunnable<RuntimeException> wait, SuspendingConsumer<Scope, RuntimeException> wake) {
        Scope waiters = Scope.open(Dispatchers.cpu(), failure -> {});
        for (int i = 0; i < 300; i++) waiters.launch(wait);
        while (Weft.dump().tasks().stream().filter(task -> task.state() == Dump.State.WAITING).count() < 300) {
            Weft.yieldNow();
        }
        squeeze(() -> wake.accept(waiters));
        waiters.join();
        System.out.println(name + " woke all");
    }

    public static void main(String[] args) {
        Weft.run(scope -> {
            // A rehearsal links every call while there is memory for that.
            Mutex mutex = new Mutex();
            Semaphore semaphore = new Semaphore(1);
            ReadWriteMutex readWrite = new ReadWriteMutex();
            SuspendingRunnable<RuntimeException> takeAll = () -> mutex.withLock(
                    () -> semaphore.withPermit(() -> readWrite.withWriteLock(() -> Weft.yieldNow())));
            SuspendingRunnable<RuntimeException> nest = () -> Weft.scope(inner -> {
                inner.launch(() -> Weft.sleep(FOREVER));
                Weft.timeout(FOREVER, () -> Weft.yieldNow());
                inner.cancel();
            });
            for (int i = 0; i < 100; i++) {
                callFromAbove(takeAll, 1, 2);
                callFromAbove(nest, 1, 2);
            }

            squeeze(takeAll);
            System.out.println("free: " + !mutex.isLocked() + ", " + semaphore.availablePermits() + ", " + readWrite);
            squeeze(nest);
            while (Weft.dump().tasks().size() > 1) Weft.yieldNow();
            System.out.println("no task is left");

            Latch latch = new Latch(1);
            wakes("countDown", () -> latch.await(), waiters -> latch.countDown());
            Channel<String> channel = Channel.rendezvous();
            wakes("close", () -> channel.receiveOrNull(), waiters -> channel.close());
            wakes("cancel", () -> Weft.sleep(FOREVER), waiters -> waiters.cancel());
            wakes("cancel in a future", () -> Weft.await(new CompletableFuture<>()), waiters -> waiters.cancel());
        });
    }
}
