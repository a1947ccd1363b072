import static probe.Probe.*;

import dev.weft.Suspends;
import java.io.*;

public class Exceptions {
    record Resource(String name, boolean fails) implements AutoCloseable {
        @Override public void close() { log("close", name); if (fails) throw new IllegalStateException(name); }
    }

    static class Slow implements Closing {
        @Override public void close() { pause("closing"); }
    }

    interface Closing { @Suspends void close(); }

    @Suspends
    static void readOnlyInCatch() {
        String onlyInCatch = "kept";
        long progress = 1;
        try {
            progress = 2;
            pause("first");
            progress = 3;
            fail(new IOException("late"));
            progress = 4;
        } catch (IOException e) {
            log(onlyInCatch, progress, e);
        }
    }

    @Suspends
    static void handlerOrder(Throwable thrown) {
        try {
            try {
                fail(thrown);
            } catch (FileNotFoundException e) {
                log("specific", str(e.getMessage()), e);
            } catch (IOException | IllegalArgumentException e) {
                pause("multi");
                throw e;
            } catch (Exception e) {
                log("general", e);
            } finally {
                pause("finally");
            }
        } catch (Throwable e) {
            log("outer", i(1), e);
        }
    }

    @Suspends
    static void onlyCallInTry() {
        try { nothing(); } catch (RuntimeException e) { log("unreachable"); }
        try { nothing(); } finally { log("once"); }
        try { nothing(); } catch (Throwable e) { log("a suspension is not a throwable"); }
    }

    @Suspends static void nothing() { pause("nothing"); }

    @Suspends
    @SuppressWarnings("finally")
    static long leaving(int how) {
        for (int n = 0; n < 2; n++) {
            try {
                try {
                    if (how == 0) return l(10);
                    if (how == 1) continue;
                    if (how == 2) break;
                    fail(new IllegalStateException("pending"));
                } finally {
                    pause("inner");
                    if (how == 3) return l(13);
                }
            } finally {
                log("outer", i(n));
            }
        }
        return -1;
    }

    @Suspends static int deep(int depth) throws IOException {
        try {
            return depth == 0 ? fail(new IOException("bottom")) : deep(depth - 1) + 1;
        } finally {
            if (depth % 2 == 0) pause(depth);
        }
    }

    @Suspends static int passes(int depth) throws IOException { return depth == 0 ? deep(3) : passes(depth - 1); }

    @Suspends
    static void run() {
        readOnlyInCatch();
        for (Throwable t : new Throwable[] {new FileNotFoundException("f"), new IOException("io"), new IllegalArgumentException(), new Exception(), new Error()}) {
            handlerOrder(t);
        }
        onlyCallInTry();
        for (int how = 0; how < 5; how++) {
            try { log(leaving(how)); } catch (IllegalStateException e) { log(e); }
        }
        try { passes(3); } catch (IOException e) { log(e); }
        try (var first = new Resource(str("first"), true); var none = o((Resource) null); var second = new Resource(str("second"), false)) {
            fail(new IOException("body"));
        } catch (IOException e) {
            log(e, i(0), e.getSuppressed());
        }
        Closing slow = new Slow();
        try { pause("body"); } finally { slow.close(); }
        for (int attempt = 0; ; attempt++) {
            try {
                log(10 / i(attempt / 2));
                break;
            } catch (ArithmeticException e) {
                pause("retry");
            }
        }
        Object lock = new Object();
        synchronized (lock) { log(Thread.holdsLock(lock)); }
        pause("between monitors");
        synchronized (o(lock)) { log(Thread.holdsLock(lock)); }
        log(Thread.holdsLock(lock));
    }
}
