package dev.weft;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.internal.env.Uncaught;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(NoLeaks.class)
class NoLeaksTest {
    private final NoLeaks check = new NoLeaks(Duration.ofMillis(1));
    private final Manual dispatcher = new Manual();
    private final Scope scope = Scope.open(dispatcher, Uncaught::report);

    @AfterEach
    void endTasks() {
        scope.close();
        dispatcher.drain();
    }

    private void leaveTask() {
        scope.launch("forgotten", () -> Weft.sleep(Manual.FOREVER));
        dispatcher.drain();
    }

    @Test
    void failsATestThatLeavesATaskEvenIfAnOlderOneHasItsName() {
        leaveTask();
        check.beforeEach(null);
        leaveTask();
        assertThatThrownBy(() -> check.afterEach(null))
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll("left 1 of these behind", "forgotten", "a sleep of");
    }

    @Test
    void blamesNeitherOlderTasksNorThoseThatEnded() {
        leaveTask();
        check.beforeEach(null);
        scope.launch(() -> {});
        dispatcher.drain();
        assertThatCode(() -> check.afterEach(null)).doesNotThrowAnyException();
    }

    @Test
    void failsATestThatLeavesAThread() {
        var release = new CompletableFuture<Void>();
        check.beforeEach(null);
        new Thread(release::join, "forgotten").start();
        try {
            assertThatThrownBy(() -> check.afterEach(null)).hasMessageContainingAll("forgotten", "was left running");
        } finally {
            release.complete(null);
        }
    }
}
