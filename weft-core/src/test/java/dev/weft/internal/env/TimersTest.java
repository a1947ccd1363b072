package dev.weft.internal.env;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.NoLeaks;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(NoLeaks.class)
class TimersTest {
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    @Test
    void manyCoresShareSeveralThreads() throws Exception {
        Timers timers = new Timers(16);
        Set<Thread> firing = new HashSet<>();
        for (int i = 0; i < 16; i++) {
            var fired = new CompletableFuture<Thread>();
            Timer cancelled = new Timer(() -> fired.complete(null));
            Thread scheduler = new Thread(() -> {
                timers.schedule(cancelled, Long.MAX_VALUE);
                timers.schedule(new Timer(() -> fired.complete(Thread.currentThread())), 1);
            });
            scheduler.start();
            scheduler.join();
            assertThat(timers.cancel(cancelled))
                    .as("cancelled from another thread")
                    .isTrue();
            firing.add(fired.get());
        }
        assertThat(firing).doesNotContainNull().hasSizeBetween(2, 4);
    }

    @Test
    void threadEndsWhenIdleAndStartsAgain() throws Exception {
        TimerService service = new TimerService("timers", 5_000_000);
        for (int round = 0; round < 3; round++) {
            var fired = new CompletableFuture<Thread>();
            service.schedule(new Timer(() -> fired.complete(Thread.currentThread())), 1);
            fired.get().join();
        }
    }

    @Test
    void threadOutlivesItsKeepAliveWhileATimerIsPending() {
        TimerService service = new TimerService("timers", 1_000_000);
        var fired = new CompletableFuture<Void>();
        service.schedule(new Timer(() -> fired.complete(null)), 50_000_000);
        assertThat(fired).succeedsWithin(PATIENCE);
    }
}
