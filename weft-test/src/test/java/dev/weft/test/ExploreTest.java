package dev.weft.test;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.weft.Cancelled;
import dev.weft.Channel;
import dev.weft.Dump;
import dev.weft.Scope;
import dev.weft.Select;
import dev.weft.SuspendingConsumer;
import dev.weft.Suspends;
import dev.weft.Task;
import dev.weft.Weft;
import dev.weft.sync.Mutex;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Planted bugs that only some schedules show, each beside its repair. */
class ExploreTest {
    /** Finds the bug, checks that its seed replays it and that another seed hides it, and returns the failure. */
    private static Throwable found(SuspendingConsumer<Scope, RuntimeException> body) {
        Simulation.Options options = Simulation.options().isolated();
        ScheduleFailure failure = catchThrowableOfType(ScheduleFailure.class, () -> options.explore(1_000, body));
        assertThat(failure).hasMessageContaining("Seed " + failure.seed());
        assertThat(catchThrowable(() -> options.run(failure.seed(), body))).hasSameClassAs(failure.getCause());
        assertThat(LongStream.range(0, 100)).anyMatch(seed -> catchThrowable(() -> options.run(seed, body)) == null);
        return failure.getCause();
    }

    @Suspends
    private static void deposit(int[] balance, Channel<Integer> audit) {
        int seen = balance[0];
        audit.send(seen);
        balance[0] = seen + 1;
    }

    @Suspends
    private static void twoDeposits(Mutex first, Mutex second) {
        int[] balance = {0};
        Channel<Integer> neverFull = Channel.unbounded();
        Weft.scope(scope -> {
            scope.launch(() -> first.withLock(() -> deposit(balance, neverFull)));
            scope.launch(() -> second.withLock(() -> deposit(balance, neverFull)));
        });
        assertThat(balance[0]).isEqualTo(2);
    }

    @Test
    void findsALostUpdate() {
        assertThat(found(scope -> twoDeposits(new Mutex(), new Mutex()))).isInstanceOf(AssertionError.class);
        Simulation.explore(1_000, scope -> {
            Mutex shared = new Mutex();
            twoDeposits(shared, shared);
        });
    }

    @Suspends
    private static void transfer(Mutex from, Mutex to) {
        from.withLock(() -> to.withLock(() -> {}));
    }

    private static void twoTransfers(Scope scope, boolean ordered) {
        Mutex a = new Mutex("a");
        Mutex b = new Mutex("b");
        scope.launch("pay", () -> transfer(a, b));
        scope.launch("refund", () -> transfer(ordered ? a : b, ordered ? b : a));
    }

    @Test
    void findsALockOrderDeadlock() {
        Throwable deadlock = found(scope -> twoTransfers(scope, false));
        assertThat(deadlock.getMessage())
                .contains("task \"pay\" waits for mutex \"b\" held by task \"refund\"")
                .contains("task \"refund\" waits for mutex \"a\" held by task \"pay\"")
                .containsPattern("ExploreTest.transfer\\(ExploreTest.java:\\d+\\)");
        assertThat(((DeadlockException) deadlock).dump().tasks())
                .extracting(Dump.TaskInfo::name)
                .containsExactly("main", "pay", "refund");
        Simulation.explore(1_000, scope -> twoTransfers(scope, true));
    }

    private static void pipeline(Scope scope, boolean lastOneCloses) {
        Channel<Integer> results = Channel.buffered(4);
        AtomicInteger working = new AtomicInteger(2);
        for (int i = 0; i < 2; i++) {
            scope.launch(() -> {
                boolean wasLast = working.get() == 1;
                results.send(1);
                boolean isLast = working.decrementAndGet() == 0;
                if (lastOneCloses ? isLast : wasLast) {
                    results.close();
                }
            });
        }
        scope.launch("reader", () -> results.forEach(each -> {}));
    }

    @Test
    void findsAMissedClose() {
        assertThat(found(scope -> pipeline(scope, false)))
                .isInstanceOf(DeadlockException.class)
                .hasMessageContaining("task \"reader\" waits for");
        Simulation.explore(1_000, scope -> pipeline(scope, true));
    }

    @Test
    void findsARaceThatNeedsOneTaskFarAhead() {
        assertThat(found(scope -> {
                    boolean[] initialised = {false};
                    scope.launch(() -> initialised[0] = true);
                    for (int i = 0; i < 40; i++) {
                        Weft.yieldNow();
                    }
                    assertThat(initialised[0]).isTrue();
                }))
                .isInstanceOf(AssertionError.class);
    }

    @Test
    void theSeedFixesSelectsChoice() {
        assertThat(SimulationTest.<String>outcomes(20, scope -> {
                    Channel<String> a = Channel.buffered(1);
                    Channel<String> b = Channel.buffered(1);
                    a.send("a");
                    b.send("b");
                    return Select.of(a.onReceive(value -> value), b.onReceive(value -> value));
                }))
                .containsOnly("a", "b");
    }

    @Test
    void aDeadlockUnwindsItsTasksAndKeepsWhatTheyThrow() {
        Mutex survivor = new Mutex();
        IllegalStateException late = new IllegalStateException();
        Throwable thrown = catchThrowable(() -> Simulation.run(
                1,
                scope -> survivor.withLock(() -> {
                    try {
                        Channel.rendezvous().receive();
                    } catch (Cancelled cancelled) {
                        throw late;
                    }
                })));
        assertThat(thrown).isInstanceOf(DeadlockException.class).hasSuppressedException(late);
        assertThat(survivor.isLocked()).isFalse();
    }

    @Test
    void tasksThatAwaitEachOtherAreADeadlock() {
        assertThat(catchThrowable(() -> Simulation.run(1, scope -> {
                    Task<?>[] other = {null};
                    Task<?> first = scope.launch("first", () -> {
                        Weft.sleep(ofSeconds(1));
                        other[0].join();
                    });
                    other[0] = scope.launch(
                            "second", () -> Weft.await(first.toFuture().thenApply(each -> each)));
                })))
                .isInstanceOf(DeadlockException.class)
                .hasMessageContaining("task \"first\" waits for task \"second\"");
    }

    @Test
    @SuppressWarnings("FutureReturnValueIgnored")
    void aLeftOverTaskThatCannotUnwindIsADeadlock() {
        assertThat(catchThrowable(() -> Simulation.options()
                        .isolated()
                        .run(
                                1,
                                scope -> Weft.future(() ->
                                        Weft.shield(() -> Channel.rendezvous().receive())))))
                .isInstanceOf(DeadlockException.class)
                .hasMessageContaining("after the body ended");
    }
}
