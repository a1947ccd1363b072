package dev.weft;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.regex.Pattern;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Fails a test that leaves a thread or a task behind, or lets an exception reach the uncaught-exception handler. */
public final class NoLeaks implements BeforeEachCallback, AfterEachCallback {
    /** Pools that last as long as the JVM. */
    private static final Pattern SHARED = Pattern.compile(
            "weft-(cpu|io|timer|monitoring|cleaner).*|ForkJoinPool.*|VirtualThread.*|junit.*|AWT-.*|Cleaner.*|CompletableFuture.*"
                    + "|.*-Poller.*|process reaper.*|Attach Listener|JFR .*");

    private static final Queue<Throwable> UNCAUGHT = new ConcurrentLinkedQueue<>();

    private Set<Thread> threadsBefore;
    private Thread.UncaughtExceptionHandler handlerBefore;

    /** Takes the next exception that went uncaught, so that it does not fail the test; null if there is none. */
    public static Throwable takeUncaught() {
        return UNCAUGHT.poll();
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        threadsBefore = Thread.getAllStackTraces().keySet();
        handlerBefore = Thread.getDefaultUncaughtExceptionHandler();
        UNCAUGHT.clear();
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> UNCAUGHT.add(failure));
    }

    @Override
    public void afterEach(ExtensionContext context) throws InterruptedException {
        try {
            for (Thread thread : Thread.getAllStackTraces().keySet()) {
                if (!threadsBefore.contains(thread)
                        && !SHARED.matcher(thread.getName()).matches()) {
                    thread.join(10_000);
                    assertThat(thread.isAlive())
                            .as("%s was left running", thread)
                            .isFalse();
                }
            }
            assertThat(UNCAUGHT).as("uncaught exceptions").isEmpty();
        } finally {
            Thread.setDefaultUncaughtExceptionHandler(handlerBefore);
        }
    }
}
