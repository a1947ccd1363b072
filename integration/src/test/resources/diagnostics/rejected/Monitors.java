import dev.weft.*;

class Monitors {
    @Suspends static Object pause() { return ""; }

    @Suspends synchronized void method() {
        pause(); // error: not allowed in a synchronized method: a monitor belongs to a thread, not to a coroutine. Move the call out
    }

    @Suspends void block() {
        synchronized (this) {
            if (hashCode() > 0) {
                pause(); // error: not allowed in a synchronized block
            }
        }
    }

    @Blocking void lambdaInBlockingCode() {
        Generator.<String>of(out -> {
            synchronized (out) {
                out.yield("a"); // error: not allowed in a synchronized block
            }
        });
    }
}
