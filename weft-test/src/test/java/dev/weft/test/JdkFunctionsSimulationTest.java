package dev.weft.test;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Suspends;
import dev.weft.Task;
import dev.weft.Weft;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

/** Functions that were passed to the JDK, in a simulation. */
class JdkFunctionsSimulationTest {
    @Suspends
    private static int load(int hours) {
        Weft.sleep(Duration.ofHours(hours));
        return -hours;
    }

    @Test
    void aPipelineWaitsInVirtualTime() {
        Simulation.explore(20, scope -> {
            List<Task<Integer>> tasks = List.of(3, 1, 2).stream()
                    .map(hours -> scope.async(() -> load(hours)))
                    .toList();

            assertThat(tasks.stream().map(Task::await).toList()).containsExactly(-3, -1, -2);
            assertThat(Simulation.elapsed()).hasHours(3);
        });
    }

    @Test
    void aWaitThatKeepsItsThreadDoesToo() {
        Simulation.explore(20, root -> {
            Map<Integer, Integer> cache = new ConcurrentHashMap<>();
            Weft.scope(scope ->
                    List.of(1, 2).forEach(hours -> scope.launch(() -> cache.computeIfAbsent(hours, key -> load(key)))));

            assertThat(cache).isEqualTo(Map.of(1, -1, 2, -2));
            assertThat(Simulation.elapsed()).hasHours(2);
        });
    }

    @Test
    void twoTasksThatWantOneKeyLoadItOnce() {
        Simulation.explore(20, root -> {
            Map<Integer, Integer> cache = new ConcurrentHashMap<>();
            Weft.scope(scope ->
                    List.of(1, 1).forEach(hours -> scope.launch(() -> cache.computeIfAbsent(hours, key -> load(key)))));

            assertThat(cache).isEqualTo(Map.of(1, -1));
            assertThat(Simulation.elapsed()).hasHours(1);
        });
    }
}
