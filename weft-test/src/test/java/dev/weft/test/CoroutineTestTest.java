package dev.weft.test;

import static dev.weft.test.CoroutineAssertions.assertThrows;
import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectMethod;

import dev.weft.Scope;
import dev.weft.Suspends;
import dev.weft.TimedOutException;
import dev.weft.Weft;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

class CoroutineTestTest {
    /** Only this class runs them. */
    static class Samples {
        int prepared;

        @BeforeEach
        void prepare() {
            prepared++;
        }

        @CoroutineTest(seeds = 3, firstSeed = 5)
        @Suspends
        void passes(TestInfo info, Scope scope) {
            scope.launch(() -> Weft.sleep(ofDays(1))).await();
            assertThat(Simulation.elapsed()).isEqualTo(ofDays(prepared));
            assertThat(info.getDisplayName()).startsWith("seed ");
        }

        @CoroutineTest
        @Suspends
        void failsSecond(TestInfo info) throws IOException {
            Weft.yieldNow();
            if (info.getDisplayName().equals("seed 2")) {
                throw new IOException("planted");
            }
        }

        @CoroutineTest(seeds = 1)
        void plain(Scope scope) {
            scope.launch(() -> {
                throw new IOException("child");
            });
        }

        @CoroutineTest(seeds = 1)
        @Suspends
        void assumes() {
            Weft.yieldNow();
            assumeTrue(false);
        }

        @CoroutineTest(limitSeconds = 1)
        @Suspends
        void hangs() {
            Weft.await(new CompletableFuture<>());
        }

        @CoroutineTest(seeds = 0)
        void noSeeds() {}
    }

    private final List<Throwable> failures = new ArrayList<>();

    private List<String> run(String name, Map<String, String> configuration) {
        Method method = Arrays.stream(Samples.class.getDeclaredMethods())
                .filter(each -> each.getName().equals(name) && each.isAnnotationPresent(CoroutineTest.class))
                .findAny()
                .orElseThrow();
        List<String> results = new ArrayList<>();
        var request = LauncherDiscoveryRequestBuilder.request()
                .selectors(selectMethod(Samples.class, method))
                .filters(EngineFilter.includeEngines("junit-jupiter"))
                .configurationParameters(configuration);
        LauncherFactory.create().execute(request.build(), new TestExecutionListener() {
            @Override
            public void executionFinished(TestIdentifier test, TestExecutionResult result) {
                result.getThrowable().ifPresent(failures::add);
                if (test.isTest()) {
                    results.add(test.getDisplayName() + " " + result.getStatus());
                }
            }
        });
        return results;
    }

    @Test
    void runsEachSeedOnAFreshInstance() {
        assertThat(run("passes", Map.of()))
                .containsExactly("seed 5 SUCCESSFUL", "seed 6 SUCCESSFUL", "seed 7 SUCCESSFUL");
    }

    @Test
    void stopsAtTheFirstFailureAndSaysHowToReplayIt() {
        assertThat(run("failsSecond", Map.of())).containsExactly("seed 1 SUCCESSFUL", "seed 2 FAILED");
        assertThat(failures.get(0)).isInstanceOf(IOException.class).hasStackTraceContaining("-Dweft.seed=2");
        assertThat(run("failsSecond", Map.of("weft.seed", "2"))).containsExactly("seed 2 FAILED");
    }

    @Test
    void aPlainMethodsTasksAreWaitedFor() {
        assertThat(run("plain", Map.of())).containsExactly("seed 1 FAILED");
        assertThat(failures.get(0)).isInstanceOf(IOException.class).hasMessage("child");
    }

    @Test
    void anAssumptionAborts() {
        assertThat(run("assumes", Map.of())).containsExactly("seed 1 ABORTED");
    }

    @Test
    void theLimitGivesADump() {
        assertThat(run("hangs", Map.of())).containsExactly("seed 1 FAILED");
        assertThat(failures.get(0)).hasMessageContainingAll("waits for a future", "Samples.hangs(");
    }

    @Test
    void badSettingsAreNamed() {
        run("noSeeds", Map.of());
        run("plain", Map.of("weft.seed", "x"));
        assertThat(failures)
                .extracting(Throwable::getMessage)
                .containsExactly("seeds must be at least 1, but is 0", "weft.seed must be a whole number, but is x");
    }

    @CoroutineTest(seeds = 1)
    @Suspends
    void assertThrowsChecksTheTypeAndLetsCancellationThrough() {
        IOException failure = new IOException();
        assertThat(assertThrows(AssertionError.class, () -> assertThrows(Exception.class, Weft::yieldNow)))
                .hasMessageContaining("threw nothing");
        assertThat(assertThrows(
                        AssertionError.class,
                        () -> assertThrows(RuntimeException.class, () -> {
                            Weft.yieldNow();
                            throw failure;
                        })))
                .cause()
                .isSameAs(failure);
        assertThrows(
                TimedOutException.class,
                () -> Weft.timeout(ofDays(1), () -> assertThrows(Throwable.class, () -> Weft.sleep(ofDays(2)))));
    }
}
