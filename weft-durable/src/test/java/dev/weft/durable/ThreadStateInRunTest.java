package dev.weft.durable;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Blocking;
import dev.weft.Suspends;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ThreadStateInRunTest {
    private static final ThreadLocal<String> TENANT = new ThreadLocal<>();
    private static final Lock LOCK = new ReentrantLock();

    @Durable("locking")
    @Suspends
    static String locking(Run run, String input) {
        String inside = run.step("inside", key -> {
            LOCK.lock();
            try {
                return input;
            } finally {
                LOCK.unlock();
            }
        });
        LOCK.lock();
        try {
            run.sleep("across", Duration.ofDays(1));
            return "it slept";
        } catch (IllegalStateException refusal) {
            return inside + ": " + refusal.getMessage();
        } finally {
            LOCK.unlock();
        }
    }

    @Durable("tenant")
    @Suspends
    static String tenant(Run run, String input) {
        run.stepDo("inside", key -> TENANT.set(input));
        String afterStep = TENANT.get();
        TENANT.set(input);
        TENANT.remove();
        run.stepDo("removed", key -> {});
        TENANT.set(input);
        try {
            return run.step("across", key -> "it stepped");
        } catch (IllegalStateException refusal) {
            return afterStep + ": " + refusal.getMessage();
        }
    }

    @Test
    @Blocking
    void threadLocalEndsWithItsStepAndMayNotBeSetAcrossOne(@TempDir Path folder) {
        try (Engine engine = Engine.sqlite(folder.resolve("runs.db"))) {
            engine.register("tenant", ThreadStateInRunTest::tenant);
            engine.start("tenant", "a", "acme");
            assertThat(engine.<String>result("a")).startsWith("null: ").contains("had a ThreadLocal set");
        }
    }

    @Test
    @Blocking
    void lockMayBeHeldInsideAStepButNotAcrossOne(@TempDir Path folder) {
        try (Engine engine =
                Engine.sqlite(folder.resolve("runs.db"), Snapshots.builder().build())) {
            engine.register("locking", ThreadStateInRunTest::locking);
            engine.start("locking", "a", "stepped");
            assertThat(engine.<String>result("a"))
                    .startsWith("stepped: ")
                    .contains("while holding the lock that was taken at", "ThreadStateInRunTest.java:");
        }
    }
}
