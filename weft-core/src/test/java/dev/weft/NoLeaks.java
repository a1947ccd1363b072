package dev.weft;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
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
            "weft-(cpu|io|timer|expiry|monitoring|hang-watch|cleaner).*|ForkJoinPool.*|VirtualThread.*|junit.*|AWT-.*|Cleaner.*|CompletableFuture.*"
                    + "|.*-Poller.*|process reaper.*|Attach Listener|JFR .*");

    private static final Queue<Throwable> UNCAUGHT = new ConcurrentLinkedQueue<>();

    /** How long a task or thread gets to end. A future completes, and {@code close} returns, just before they do. */
    private final Duration patience;

    private List<String> tasksBefore;
    private Set<Thread> threadsBefore;
    private Thread.UncaughtExceptionHandler handlerBefore;

    public NoLeaks() {
        this(Duration.ofSeconds(10));
    }

    NoLeaks(Duration patience) {
        this.patience = patience;
    }

    /** Takes the next exception that went uncaught, so that it does not fail the test; null if there is none. */
    public static Throwable takeUncaught() {
        return UNCAUGHT.poll();
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        tasksBefore = tasksIn(Weft.dump());
        threadsBefore = Thread.getAllStackTraces().keySet();
        handlerBefore = Thread.getDefaultUncaughtExceptionHandler();
        UNCAUGHT.clear();
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> UNCAUGHT.add(failure));
    }

    @Override
    public void afterEach(ExtensionContext context) throws InterruptedException {
        try {
            awaitTasks();
            for (Thread thread : Thread.getAllStackTraces().keySet()) {
                if (!threadsBefore.contains(thread)
                        && !SHARED.matcher(thread.getName()).matches()) {
                    thread.join(patience.toMillis());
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

    private void awaitTasks() throws InterruptedException {
        long start = System.nanoTime();
        while (true) {
            Dump dump = Weft.dump();
            List<String> left = new ArrayList<>(tasksIn(dump));
            tasksBefore.forEach(left::remove);
            if (left.isEmpty()) {
                return;
            }
            if (System.nanoTime() - start > patience.toNanos()) {
                throw new AssertionError("The test left " + left.size() + " of these behind:\n" + dump);
            }
            Thread.sleep(10);
        }
    }

    private static List<String> tasksIn(Dump dump) {
        return dump.tasks().stream().map(Object::toString).toList();
    }
}
