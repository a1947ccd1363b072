package dev.weft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;

/** A failure reaches the {@code catch} that was written for it, and no cancellation hides it. */
@SuppressWarnings({"Finally", "ThrowFromFinallyBlock"})
class VisibleFailuresTest {
    private final IOException busy = new FileNotFoundException("busy");
    private final List<String> log = new ArrayList<>();

    private static <X extends Throwable> void mayThrow(Class<X> unused) throws X {}

    @Suspends
    private String failLater() throws IOException {
        Weft.yieldNow();
        throw busy;
    }

    @Suspends
    private void failInChild() {
        Weft.scope(scope -> scope.launch(this::failLater));
    }

    /** Runs a body from a method that expects nothing. */
    @SuppressWarnings("AssertionFailureIgnored")
    private static Throwable failureOf(SuspendingRunnable<?> body) {
        try {
            Weft.run(scope -> body.run());
        } catch (Throwable thrown) {
            return thrown;
        }
        throw new AssertionError("Nothing was thrown");
    }

    private void assertStaysWrapped(SuspendingRunnable<?> body) {
        assertThat(failureOf(body))
                .isInstanceOf(CompletionException.class)
                .cause()
                .isSameAs(busy);
    }

    @Test
    void theMatchingCatchFiresWithItsLocalsAndItsFinally() {
        Weft.run(scope -> {
            long before = 7;
            try {
                try {
                    mayThrow(SQLException.class);
                    failInChild();
                } catch (SQLException | RuntimeException wrong) {
                    log.add("wrong");
                } finally {
                    log.add("finally " + before);
                }
                mayThrow(IOException.class);
            } catch (IOException e) {
                log.add(e.getMessage() + " " + before);
            }
        });

        assertThat(log).containsExactly("finally 7", "busy 7");
    }

    @Suspends
    private void declares() throws IOException {
        failInChild();
    }

    @Test
    void aMethodThatDeclaresItThrowsItBare() {
        assertThat(failureOf(this::declares)).isSameAs(busy);
    }

    @Test
    void aPlainCallerCatchesIt() {
        SuspendingConsumer<Scope, IOException> body = scope -> scope.launch(this::failLater);

        assertThat(new PlainCaller(body).caught).isSameAs(busy);
    }

    /** Nothing in this class suspends, and it does its work in a constructor. */
    private static final class PlainCaller extends ArrayList<String> {
        private static final long serialVersionUID = 1;
        Throwable caught;

        PlainCaller(SuspendingConsumer<Scope, IOException> body) throws Error {
            super(List.of("before super"));
            try {
                Weft.run(body);
            } catch (IOException e) {
                caught = e;
            }
        }
    }

    @Test
    void aCatchOfTheWrapperKeepsIt() {
        Weft.run(scope -> {
            try {
                mayThrow(IOException.class);
                failInChild();
            } catch (IOException e) {
                log.add("bare");
            } catch (CompletionException e) {
                log.add("wrapped");
            }
        });

        assertThat(log).containsExactly("wrapped");
    }

    @Suspends
    private <E extends Exception> void generic(SuspendingRunnable<E> body) throws E, SQLException {
        Weft.shield(() -> body.run());
    }

    @Test
    void itNeverLeavesAMethodThatDoesNotDeclareIt() {
        assertStaysWrapped(this::failInChild);
        assertStaysWrapped(() -> generic(this::failInChild));
        assertStaysWrapped(() -> Weft.retry(RetryPolicy.attempts(1), this::failInChild));
        assertStaysWrapped(() -> {
            try (StringReader unused = new StringReader("")) {
                failInChild();
            }
        });
        assertStaysWrapped(() -> {
            try {
                failInChild();
            } catch (Exception e) {
                log.add("passing");
                throw e;
            }
        });
    }

    @Test
    void awaitWrapsEvenWhatCameOutOfAScope() {
        Weft.run(outer -> Weft.supervise(failure -> {}, scope -> {
            Task<?> task = scope.launch(this::failInChild);
            try {
                mayThrow(IOException.class);
                task.await();
            } catch (IOException e) {
                log.add("bare");
            } catch (RuntimeException e) {
                log.add(e.getClass().getSimpleName());
            }
        }));

        assertThat(log).containsExactly("CompletionException");
    }

    @Test
    void aScopeThrowsBareWhatItsBodyThrewBare() {
        assertThat(failureOf(() -> Weft.scoped(scope -> {
                    Task<String> task = scope.async(this::failLater);
                    return Weft.shield(() -> task.await(IOException.class));
                })))
                .isSameAs(busy)
                .hasNoSuppressedExceptions();
    }

    @Test
    void laterFailuresMoveToTheCauseAndFormNoCycle() {
        var unrelated = new ArithmeticException("unrelated");
        var translated = new UncheckedIOException("translated", busy);
        translated.addSuppressed(new IllegalStateException("its own"));

        assertThatThrownBy(() -> Weft.run(scope -> {
                    for (RuntimeException later : List.of(unrelated, translated, translated)) {
                        scope.launch(() -> {
                            try {
                                Weft.sleep(Duration.ofDays(1));
                            } finally {
                                throw later;
                            }
                        });
                    }
                    scope.launch(this::failLater);
                }))
                .isSameAs(busy);

        var printed = new StringWriter();
        busy.printStackTrace(new PrintWriter(printed));
        assertThat(busy.getSuppressed()).hasSize(2).contains(unrelated);
        assertThat(printed.toString())
                .contains("Suppressed: java.io.UncheckedIOException: translated", "its own")
                .doesNotContain("CIRCULAR");
    }

    @Test
    void aRetryPolicySeesThroughTheWrapper() {
        var policy = RetryPolicy.attempts(3).backoff(Duration.ZERO, Duration.ZERO);
        SuspendingRunnable<RuntimeException> attempt = () -> {
            log.add("attempt");
            Weft.await(CompletableFuture.failedFuture(busy));
        };

        assertStaysWrapped(() -> Weft.retry(policy.when(IOException.class::isInstance), attempt));
        assertThat(log).hasSize(3);
        assertStaysWrapped(() -> Weft.retry(policy.when(failure -> !(failure instanceof IOException)), attempt));
        assertThat(log).hasSize(4);
    }

    @Suspends
    private void failUnderTwoCleanUps() throws IOException {
        try {
            try {
                throw busy;
            } catch (IOException e) {
                try (StringReader unused = new StringReader("")) {
                    Weft.sleep(Duration.ofDays(1));
                }
                throw e;
            }
        } finally {
            for (String step : Generator.<String>of(out -> out.yieldAll(List.of("clean-up", "more")))) {
                log.add(step);
                Weft.yieldNow();
            }
        }
    }

    @Test
    void aCancelledCleanUpDoesNotHideTheFailure() {
        assertThatThrownBy(() -> Weft.run(scope -> {
                    scope.cancel();
                    failUnderTwoCleanUps();
                }))
                .isSameAs(busy);
        assertThat(log).containsExactly("clean-up");

        assertThat(failureOf(() -> Weft.timeout(Duration.ofMillis(1), this::failUnderTwoCleanUps)))
                .isInstanceOf(TimedOutException.class)
                .hasSuppressedException(busy);
        assertThatThrownBy(() -> Weft.call(() -> Weft.timeoutOrNull(Duration.ZERO, () -> {
                    failUnderTwoCleanUps();
                    return "done";
                })))
                .isSameAs(busy);
    }

    @Test
    void aFailureThatIsBeingHandledIsNotReported() {
        Weft.run(scope -> {
            scope.cancel();
            for (int attempt = 0; ; attempt++) {
                try {
                    throw new IllegalStateException("handled");
                } catch (IllegalStateException e) {
                    if (attempt < 3) {
                        log.add("waiting");
                        Weft.yieldNow();
                        continue;
                    }
                    throw e;
                }
            }
        });

        assertThat(log).containsExactly("waiting");
    }

    @Test
    void whatADelegateThrowsWhileClosingIsRaisedAtTheYieldAll() {
        IntGenerator ints = IntGenerator.of(out -> {
            try {
                out.yield(1);
            } finally {
                throw new ArithmeticException("first");
            }
        });
        IntGenerator middle = IntGenerator.of(out -> {
            try {
                out.yieldAll(ints);
            } catch (ArithmeticException e) {
                throw new ArithmeticException(e.getMessage() + ", second");
            }
        });
        Generator<Integer> outer = Generator.of(out -> {
            try {
                out.yieldAll(middle);
            } catch (ArithmeticException e) {
                log.add(e.getMessage());
            }
        });
        outer.next();

        assertThat(catchThrowable(outer::close)).isNull();
        assertThat(log).containsExactly("first, second");
    }
}
