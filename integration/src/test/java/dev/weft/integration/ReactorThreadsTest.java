package dev.weft.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Blocking;
import dev.weft.Weft;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** Weft knows Reactor's mark for threads that must not block, without depending on Reactor. */
class ReactorThreadsTest {
    @Blocking
    private static int nap() {
        Weft.sleep(Duration.ofMillis(1));
        return 1;
    }

    private static Integer on(Scheduler scheduler, Callable<Integer> body) {
        try {
            return Mono.fromCallable(body).subscribeOn(scheduler).block();
        } finally {
            scheduler.dispose();
        }
    }

    @Test
    void nonBlockingThreadRefusesToWait() {
        assertThatThrownBy(() -> on(Schedulers.newParallel("loop", 1), () -> Weft.call(() -> 1)))
                .hasMessageContaining("Weft.call would block the thread \"loop");
        assertThatThrownBy(() -> on(Schedulers.newParallel("loop", 1), ReactorThreadsTest::nap))
                .hasMessageContainingAll("ReactorThreadsTest.nap", "must not block");
    }

    @Test
    void elasticThreadMayWait() {
        assertThat(on(Schedulers.newBoundedElastic(1, 1, "elastic"), ReactorThreadsTest::nap))
                .isOne();
    }
}
