package dev.weft;

import static dev.weft.Manual.FOREVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.weft.internal.job.Failures;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Loggers and serialisers recurse over causes and suppressed exceptions, so those must form no cycle. */
class FailureCyclesTest {
    private static void assertNoCycle(Throwable failure, List<Throwable> path) {
        assertThat(path.contains(failure)).as("%s leads to itself", failure).isFalse();
        path.add(failure);
        if (failure.getCause() != null) {
            assertNoCycle(failure.getCause(), path);
        }
        for (Throwable suppressed : failure.getSuppressed()) {
            assertNoCycle(suppressed, path);
        }
        path.remove(failure);
    }

    @Test
    void taskThatWrapsWhatItAwaitedKeepsItsMessage() {
        for (Exception first : List.of(new IllegalStateException("first"), new IOException("first"))) {
            Throwable thrown = catchThrowable(() -> Weft.run(scope -> {
                Task<Integer> failing = scope.async(() -> {
                    throw first;
                });
                try {
                    Weft.sleep(FOREVER);
                } finally {
                    Throwable seen = catchThrowable(() -> Plain.run(() -> Weft.shield(() -> failing.await())));
                    fail(new IllegalArgumentException("second", seen));
                }
            }));
            assertNoCycle(thrown, new ArrayList<>());
            StringWriter text = new StringWriter();
            thrown.printStackTrace(new PrintWriter(text));
            assertThat(text.toString()).contains("first", "IllegalArgumentException: second");
        }
    }

    private static void fail(RuntimeException failure) {
        throw failure;
    }

    @Test
    void noOrderOfCombiningMakesOne() {
        for (int seed = 0; seed < 300; seed++) {
            Random random = new Random(seed);
            List<Throwable> all = new ArrayList<>();
            for (int i = 0; i < 5; i++) {
                all.add(new RuntimeException(
                        "" + i, i > 0 && random.nextBoolean() ? all.get(random.nextInt(i)) : null));
            }
            for (int i = 0; i < 6; i++) {
                Failures.merge(all.get(random.nextInt(5)), all.get(random.nextInt(5)));
            }
            all.forEach(each -> assertNoCycle(each, new ArrayList<>()));
        }
    }
}
