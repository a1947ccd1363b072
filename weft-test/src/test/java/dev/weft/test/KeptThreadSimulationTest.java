package dev.weft.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Blocking;
import dev.weft.Channel;
import dev.weft.Dispatchers;
import dev.weft.SuspendingRunnable;
import dev.weft.Weft;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Waits under plain frames, in a simulation. */
class KeptThreadSimulationTest {
    private static final Duration HOUR = Duration.ofHours(1);

    @Blocking
    private static void plainly(SuspendingRunnable<RuntimeException> body) {
        body.run();
    }

    @Test
    void waitsEndInOrderOfVirtualTimeAndOnTheirOwnThreads() {
        ThreadLocal<Integer> transaction = new ThreadLocal<>();
        Simulation.explore(50, root -> {
            List<Integer> ended = new ArrayList<>();
            Weft.scope(scope -> List.of(2, 3, 1)
                    .forEach(hours -> scope.launch(() -> plainly(() -> {
                        assertThat(transaction.get()).isNull();
                        transaction.set(hours);
                        Weft.sleep(Duration.ofHours(hours));
                        ended.add(transaction.get());
                        transaction.remove();
                    }))));
            assertThat(ended).containsExactly(1, 2, 3);
            assertThat(Simulation.elapsed()).hasHours(3);
        });
    }

    private static String schedule(long seed, Executor dispatcher) {
        StringBuilder order = new StringBuilder();
        Channel<String> audit = Channel.unbounded();
        Simulation.run(
                seed,
                scope -> List.of("a", "b", "c")
                        .forEach(name -> scope.launch(
                                dispatcher,
                                () -> plainly(() -> {
                                    for (int i = 0; i < 3; i++) {
                                        order.append(name);
                                        audit.send(name);
                                    }
                                }))));
        return order.toString();
    }

    @Test
    void theSeedFixesTheScheduleAndLimitsAreKept() {
        Set<String> seen = new HashSet<>();
        for (long seed = 1; seed <= 30; seed++) {
            String order = schedule(seed, Dispatchers.cpu());
            assertThat(schedule(seed, Dispatchers.cpu())).isEqualTo(order);
            seen.add(order);
            assertThat(schedule(seed, Dispatchers.limited(Dispatchers.cpu(), 1)))
                    .isEqualTo("aaabbbccc");
        }
        assertThat(seen).hasSizeGreaterThan(10);
    }

    @Test
    void limitedGivesBackItsPermit() {
        Simulation.explore(30, scope -> {
            Executor one = Dispatchers.limited(Dispatchers.cpu(), 1);
            Channel<String> channel = Channel.rendezvous();
            scope.launch(one, () -> plainly(() -> assertThat(channel.receive()).isEqualTo("hello")));
            scope.launch(one, () -> plainly(() -> channel.send("hello")));
        });
    }

    @Test
    void timeoutsReachWaitsAndBlockingInPlace() {
        Simulation.explore(20, scope -> {
            Weft.timeoutOrNull(HOUR, () -> plainly(() -> Channel.rendezvous().receive()));
            Weft.timeoutOrNull(HOUR, () -> plainly(() -> Weft.blocking(() -> Weft.sleep(Duration.ofDays(1)))));
            assertThat(Simulation.elapsed()).hasHours(2);
        });
    }

    @Test
    void deadlockIsReportedWithThePlainFramesAndUnwinds() {
        var unwound = new AtomicInteger();
        SuspendingRunnable<RuntimeException> stuck = () -> {
            try {
                plainly(() -> Channel.rendezvous().receive());
            } finally {
                unwound.incrementAndGet();
            }
        };
        assertThatThrownBy(() -> Simulation.options().isolated().run(1, scope -> {
                    scope.launch(stuck);
                    stuck.run();
                }))
                .isInstanceOf(DeadlockException.class)
                .hasMessageContaining("KeptThreadSimulationTest.plainly");
        assertThat(unwound).hasValue(2);
    }

    @Test
    void waitThatNothingCanEndStillGivesTheThreadBack() {
        assertThatThrownBy(() -> Simulation.options()
                        .isolated()
                        .run(
                                1,
                                scope -> plainly(() ->
                                        Weft.shield(() -> Channel.rendezvous().receive()))))
                .isInstanceOf(DeadlockException.class);
    }

    @Test
    void waitThatOutlastsTheBodyIsCancelled() {
        Simulation.explore(10, scope -> {
            var unused = Weft.future(() -> plainly(() -> Channel.rendezvous().receive()));
            Weft.sleep(HOUR);
        });
    }

    @Test
    void singleRefusesAsItWouldInProduction() {
        try (var single = Dispatchers.single("refusing")) {
            assertThatThrownBy(() -> Simulation.run(1, scope -> Weft.on(single, () -> plainly(() -> Weft.sleep(HOUR)))))
                    .hasMessageContaining("must not block");
        }
    }
}
