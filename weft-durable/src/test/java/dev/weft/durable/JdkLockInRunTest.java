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

class JdkLockInRunTest {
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

    @Test
    @Blocking
    void lockMayBeHeldInsideAStepButNotAcrossOne(@TempDir Path folder) {
        try (Engine engine =
                Engine.sqlite(folder.resolve("runs.db"), Snapshots.builder().build())) {
            engine.register("locking", JdkLockInRunTest::locking);
            engine.start("locking", "a", "stepped");
            assertThat(engine.<String>result("a"))
                    .startsWith("stepped: ")
                    .contains("while holding the lock that was taken at", "JdkLockInRunTest.java:");
        }
    }
}
