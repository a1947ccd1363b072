package dev.weft;

import static dev.weft.Manual.FOREVER;
import static dev.weft.Manual.inOrder;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Which generators a loop closes, and {@link SuspendingCloseable}. {@code LoopClosingTest} has the ways out of a loop. */
@ExtendWith(NoLeaks.class)
class ResourcesTest {
    private final List<Object> log = new CopyOnWriteArrayList<>();
    private final Generator<Integer> field = numbers();

    private Generator<Integer> numbers() {
        return Generator.of(out -> {
            try {
                out.yieldAll(List.of(1, 2, 3));
            } finally {
                log.add("closed");
            }
        });
    }

    private Generator<Integer> getter() {
        return field;
    }

    /** Code that has no other reason to be woven. */
    private static final class Plain {
        static int first(Supplier<Generator<Integer>> source) {
            for (int n : source.get()) {
                if (n > 0) {
                    return n;
                }
            }
            return 0;
        }
    }

    private boolean takes(Object element) {
        return log.add(element);
    }

    @Test
    void aGeneratorInAVariableOrFieldStaysOpen() {
        Generator<Integer> variable = numbers();
        for (int n : variable) {
            if (takes(n)) {
                break;
            }
        }
        for (int n : log.isEmpty() ? numbers() : field) {
            if (takes(n)) {
                break;
            }
        }
        assertThat(log).containsExactly(1, 1);
        assertThat(List.of(variable.next(), field.next())).containsExactly(2, 2);
    }

    @Test
    void oneFromEitherOfTwoCallsIsClosed() {
        for (int n : log.isEmpty() ? numbers() : getter()) {
            if (takes(n)) {
                break;
            }
        }
        assertThat(log).containsExactly(1, "closed");
    }

    @Test
    void primitiveAndStackfulGeneratorsAreClosed() {
        for (long n : LongGenerator.of(out -> {
            try {
                out.yield(1);
            } finally {
                log.add("long");
            }
        })) {
            if (takes(n)) {
                break;
            }
        }
        for (double n : DoubleGenerator.stackful(out -> {
            try {
                out.accept(2);
            } finally {
                log.add("stackful");
            }
        })) {
            if (takes(n)) {
                break;
            }
        }
        assertThat(log).containsExactly(1L, "long", 2.0, "stackful");
    }

    @Test
    void usingAGeneratorThatALoopClosedNamesTheLoop() {
        assertThat(Plain.first(this::getter)).isEqualTo(1);
        assertThat(log).containsExactly("closed");

        field.close();
        for (ThrowingCallable use :
                List.<ThrowingCallable>of(field::hasNext, field::next, field::iterator, field::stream, field::copy)) {
            assertThatThrownBy(use)
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageMatching(
                            ".* loop at dev.weft.ResourcesTest\\$Plain.first\\(ResourcesTest.java:\\d+\\) .*");
        }
    }

    @Test
    void aGeneratorThatALoopFinishedIsOnlyEmpty() {
        for (int n : getter()) {
            log.add(n);
        }
        assertThat(field.hasNext()).isFalse();
    }

    @Test
    void cancellationClosesTheGeneratorOfAWaitingLoop() {
        inOrder(scope -> Weft.timeoutOrNull(Duration.ZERO, () -> {
            for (int n : numbers()) {
                log.add(n);
                Weft.sleep(FOREVER);
            }
            return null;
        }));
        assertThat(log).containsExactly(1, "closed");
    }

    private class Session implements SuspendingCloseable {
        @Override
        public void close() {
            Weft.yieldNow();
            log.add("goodbye");
        }
    }

    @Test
    @SuppressWarnings("try")
    void closeWaitsInACancelledTaskAndThenCancellationGoesOn() throws Exception {
        SuspendingCloseable lambda = () -> {
            Weft.sleep(Duration.ofNanos(1));
            log.add("lambda");
        };
        inOrder(scope -> scope.launch(() -> {
                    try (Session session = new Session();
                            lambda;
                            SuspendingCloseable reference = Weft::yieldNow) {
                        Weft.sleep(FOREVER);
                    } finally {
                        try {
                            Weft.yieldNow();
                        } catch (Cancelled stillCancelled) {
                            log.add("cancelled");
                        }
                    }
                })
                .cancel());
        assertThat(log).containsExactly("lambda", "goodbye", "cancelled");
    }

    @Test
    @SuppressWarnings("try")
    void aTimeoutInsideCloseWorksAndAFailureIsSuppressed() {
        assertThatThrownBy(() -> inOrder(scope -> {
                    try (SuspendingCloseable slow = () -> Weft.timeout(Duration.ZERO, () -> Weft.sleep(FOREVER))) {
                        throw new IOException("body");
                    }
                }))
                .isInstanceOf(IOException.class)
                .satisfies(thrown ->
                        assertThat(thrown.getSuppressed()).singleElement().isInstanceOf(TimedOutException.class));
    }

    @Test
    void aPlainCallerIsShieldedToo() throws Exception {
        AutoCloseable session = new Session();
        Thread.currentThread().interrupt();
        try {
            session.close();
        } finally {
            log.add(Thread.interrupted());
        }
        assertThat(log).containsExactly("goodbye", true);
    }

    @Test
    @SuppressWarnings("try")
    void closeMayYieldInAGenerator() {
        Generator<String> tags = Generator.of(out -> {
            try (SuspendingCloseable tag = () -> out.yield("</p>")) {
                out.yield("<p>");
            }
        });
        assertThat(tags.stream()).containsExactly("<p>", "</p>");
    }
}
