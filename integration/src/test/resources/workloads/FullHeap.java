import dev.weft.*;
import java.util.concurrent.*;

public class FullHeap {
    static final int DEPTH = 500;
    static Object ballast;
    static byte[] room;
    static Callback<String> callback;
    static CompletableFuture<String> owned;

    /** Each level saves about 100 bytes. */
    @Suspends
    static long descend(int depth, SuspendingRunnable<RuntimeException> wait, boolean full) {
        long a = depth, b = a + 1, c = b + 1, d = c + 1, e = d + 1, f = e + 1, g = f + 1, h = g + 1;
        if (depth > 0) {
            descend(depth - 1, wait, full);
        } else {
            if (full) fill();
            wait.run();
        }
        return a + b + c + d + e + f + g + h;
    }

    static void fill() {
        room = new byte[8192];
        for (int size = 1 << 16; size > 0; size /= 16) {
            try {
                while (true) ballast = new Object[] {ballast, new byte[size]};
            } catch (OutOfMemoryError full) {
                // Go on with smaller pieces.
            }
        }
        room = null;
    }

    @Suspends
    static void failToSuspend(SuspendingRunnable<RuntimeException> wait) {
        // A rehearsal links every call while there is memory for that.
        Weft.scope(scope -> {
            Task<?> rehearsal = scope.launch(() -> descend(DEPTH, wait, false));
            Weft.yieldNow();
            rehearsal.cancel();
        });
        try {
            descend(DEPTH, wait, true);
            throw new AssertionError("The wait ended");
        } catch (OutOfMemoryError expected) {
            ballast = null;
        }
    }

    public static void main(String[] args) {
        Channel<String> one = Channel.rendezvous(), other = Channel.rendezvous();
        ExecutorService thread = Executors.newSingleThreadExecutor();
        try {
            Weft.run(thread, scope -> {
                failToSuspend(() -> Weft.await(new CompletableFuture<>()));
                // This uses up a turn, and so suspends the task. It must not then take up that wait.
                Channel<Integer> busy = Channel.unbounded();
                for (int i = 0; i < 1000; i++) busy.send(i);
                System.out.println("awake");

                failToSuspend(() -> one.receive());
                System.out.println("receive: " + one.trySend("lost"));
                failToSuspend(() -> other.send("unsent"));
                System.out.println("send: " + other.tryReceive().hasElement());
                failToSuspend(() -> Select.of(one.onReceiveDo(word -> {}), other.onSendDo("unsent", () -> {})));
                System.out.println("select: " + one.trySend("lost") + " " + other.tryReceive().hasElement());
                failToSuspend(() -> Weft.<String, RuntimeException>suspend(given -> callback = given));
                System.out.println("callback: " + callback.resume("lost"));
                failToSuspend(() -> Weft.awaitOwned(owned = new CompletableFuture<>()));
                System.out.println("owned future cancelled: " + owned.isCancelled());
            });
        } finally {
            thread.shutdown();
        }
    }
}
