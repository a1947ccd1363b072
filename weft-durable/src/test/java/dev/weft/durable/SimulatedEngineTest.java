package dev.weft.durable;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Weft;
import dev.weft.test.Simulation;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SimulatedEngineTest {
    private final AtomicInteger files = new AtomicInteger();

    @TempDir
    Path folder;

    private Engine open(Flows flows) {
        return flows.registeredOn(Engine.sqlite(folder.resolve(files.get() + ".db"), flows.snapshots));
    }

    @Test
    void aRestartDoesNotMoveTheEndOfASleep() {
        Flows flows = new Flows();
        Simulation.run(1, scope -> {
            try (Engine engine = open(flows)) {
                engine.start("saga", "a", Duration.ofDays(14));
                Weft.sleep(Duration.ofDays(10));
            }
            try (Engine engine = open(flows)) {
                engine.result("a");
            }
            assertThat(Simulation.elapsed()).isEqualTo(Duration.ofDays(14));
        });
        assertThat(flows.events).containsExactly("booked", "finally");
    }

    @Test
    void retriesWaitOnTheClockAndCanBeCancelled() {
        Flows flows = new Flows();
        flows.failures.set(2);
        Simulation.run(1, scope -> {
            try (Engine engine = open(flows)) {
                engine.start("flaky", "a", Duration.ofHours(3));
                assertThat(engine.<Integer>result("a")).isEqualTo(42);
                assertThat(Simulation.elapsed()).isEqualTo(Duration.ofHours(6));

                flows.failures.set(2);
                engine.start("flaky", "b", Duration.ofHours(3));
                Weft.sleep(Duration.ofHours(1));
                assertThat(engine.find("b").orElseThrow().attempts()).isOne();
                engine.cancel("b");
                try {
                    engine.result("b");
                } catch (CancellationException expected) {
                    flows.events.add("cancelled");
                }
                assertThat(Simulation.elapsed()).isEqualTo(Duration.ofHours(7));
            }
        });
        assertThat(flows.events).hasSize(5).endsWith("cancelled");
    }

    @Test
    void whenASignalWasSentDecidesItsRaceWithATimeoutEvenIfNoWorkerWasUp() {
        Flows flows = new Flows();
        Simulation.run(1, scope -> {
            try (Engine engine = open(flows)) {
                engine.start("wait", "early", Duration.ofHours(2));
                engine.start("wait", "late", Duration.ofHours(2));
                Weft.sleep(Duration.ofHours(1));
            }
            try (Engine engine = Engine.sqlite(folder.resolve("0.db"), flows.snapshots)) {
                engine.signal("early", "answer", "yes");
                Weft.sleep(Duration.ofHours(2));
                engine.signal("late", "answer", "yes");
                flows.registeredOn(engine);
                assertThat(engine.<String>result("early")).isEqualTo("yes");
                assertThat(engine.<String>result("late")).isEqualTo("late yes");
            }
        });
    }

    /** A lost wake-up would be reported as a deadlock. */
    @Test
    void noScheduleLosesAWakeUp() {
        Simulation.explore(12, scope -> {
            files.incrementAndGet();
            try (Engine engine = open(new Flows())) {
                engine.start("collect", "a", 3);
                Weft.scope(senders -> List.of(1, 2, 3)
                        .forEach(n -> senders.launch(() -> {
                            engine.signal("a", "number", n);
                        })));
                assertThat(engine.<List<Integer>>result("a")).containsExactlyInAnyOrder(1, 2, 3);
            }
        });
    }
}
