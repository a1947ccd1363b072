package dev.weft.internal.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Channel;
import dev.weft.Dispatchers;
import dev.weft.Scope;
import dev.weft.SuspendingConsumer;
import dev.weft.Weft;
import dev.weft.internal.env.OutsideWaits;
import dev.weft.internal.job.ThreadJob;
import dev.weft.internal.task.RootScopes;
import dev.weft.internal.task.ScopeState;
import dev.weft.sync.Mutex;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Each test looks at its own run, in place of the watch's thread. */
class HangWatchTest {
    private static final Duration FOREVER = Duration.ofDays(1);

    private final Channel<Integer> silent = Channel.rendezvous();
    private final CompletableFuture<Integer> never = new CompletableFuture<>();
    private final Executor ofOpenScope = Dispatchers.limited(Dispatchers.cpu(), 8);
    private final List<Thread> threads = new ArrayList<>();

    @AfterEach
    void endRuns() throws InterruptedException {
        never.complete(0);
        for (Thread thread : threads) {
            thread.interrupt();
            thread.join();
        }
    }

    private Thread start(Runnable run) {
        Thread thread = new Thread(() -> {
            try {
                run.run();
            } catch (CancellationException interrupted) {
                // That is how the test ends it.
            }
        });
        threads.add(thread);
        thread.start();
        return thread;
    }

    private Thread run(SuspendingConsumer<Scope, RuntimeException> body) {
        return start(() -> Weft.run(body));
    }

    private List<ScopeState> rootsOf(Thread thread) {
        return RootScopes.list().stream()
                .filter(scope -> scope.owner instanceof ThreadJob owner
                        ? owner.thread == thread
                        : scope.context.executor() == ofOpenScope)
                .toList();
    }

    private static void pause() {
        LockSupport.parkNanos(1_000_000);
        assertThat(Thread.interrupted()).as("timed out").isFalse();
    }

    /** Also checks that there is no second report. */
    private String awaitReport(Thread thread) {
        HangWatch watch = new HangWatch();
        List<String> reports = new ArrayList<>();
        while (reports.isEmpty()) {
            pause();
            reports.addAll(watch.look(rootsOf(thread)));
        }
        assertThat(lookOften(watch, thread)).isEmpty();
        return reports.get(0);
    }

    private List<String> lookOften(HangWatch watch, Thread thread) {
        List<String> reports = new ArrayList<>();
        for (int i = 0; i < 3 * HangWatch.LOOKS; i++) {
            reports.addAll(watch.look(rootsOf(thread)));
        }
        return reports;
    }

    private void assertNoReportOnceAllWait(Thread thread) {
        String dump = "";
        while (!dump.contains("waits for") || dump.contains(" is runnable") || dump.contains(" is new")) {
            pause();
            dump = rootsOf(thread).stream()
                    .filter(HangWatch::isRun)
                    .map(run -> DumpText.of(DumpCollector.takeUnder(run)))
                    .findAny()
                    .orElse("");
        }
        assertThat(lookOften(new HangWatch(), thread)).isEmpty();
    }

    @Test
    void channelsLocksAndJoinsAreReportedOnceWithEachStack() {
        Mutex mutex = new Mutex();
        String report = awaitReport(run(scope -> mutex.withLock(() -> {
            scope.launch("reader", () -> silent.receive());
            scope.launch("locker", () -> mutex.lock()).join();
        })));
        assertThat(report)
                .startsWith("Possible deadlock")
                .contains("task \"reader\" waits for a receive", "task \"locker\" waits for a mutex held by")
                .contains("waits for task \"locker\"", "HangWatchTest.java:");
    }

    @Test
    void permitsAreReportedWithTheThreadThatHoldsThem() {
        Executor one = Dispatchers.limited(Dispatchers.cpu(), 1);
        String report = awaitReport(run(scope -> Weft.on(one, () -> {
            scope.launch(one, () -> never.complete(1));
            scope.launch(() -> Weft.on(one, () -> never.complete(2)));
            never.join();
        })));
        assertThat(report).contains("has a permit of Dispatchers.limited", "CompletableFuture.join");
    }

    @Test
    void timerOrOutsideWaitKeepsItQuiet() {
        List<SuspendingConsumer<Scope, RuntimeException>> idlers = List.of(
                scope -> Weft.sleep(FOREVER),
                scope -> Weft.timeout(FOREVER, () -> silent.receive()),
                scope -> Weft.await(never),
                scope -> Weft.blocking(never::join),
                scope -> {
                    OutsideWaits.begin(Weft.self());
                    try {
                        silent.receive();
                    } finally {
                        OutsideWaits.end(Weft.self());
                    }
                });
        for (var idler : idlers) {
            assertNoReportOnceAllWait(run(scope -> {
                scope.launch(() -> silent.receive());
                idler.accept(scope);
            }));
        }
    }

    @Test
    void taskOfAnOpenScopeMayBeWhatTheRunWaitsFor() {
        Thread thread = run(scope -> silent.receive());
        try (Scope server = Scope.open(ofOpenScope, failure -> {})) {
            server.launch(() -> Weft.await(never));
            assertNoReportOnceAllWait(thread);
        }
        assertThat(awaitReport(thread)).contains("waits for a receive");
    }

    private static final class Slow {
        static final int VALUE = Loader.load();
    }

    private static final class Loader {
        static int load() {
            return Weft.call(() -> {
                Weft.timeoutOrNull(FOREVER, () -> Weft.await(LOADED));
                return 1;
            });
        }
    }

    private static final CompletableFuture<Void> LOADED = new CompletableFuture<>();

    @Test
    void longWaitInAStaticInitialiserIsReported() throws InterruptedException {
        Thread thread = start(() -> assertThat(Slow.VALUE).isOne());
        assertThat(awaitReport(thread)).contains("static initialiser at", "Slow.<clinit>");
        LOADED.complete(null);
        thread.join();
    }
}
