package dev.weft.test;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Awaitable;
import dev.weft.Channel;
import dev.weft.Dispatchers;
import dev.weft.Dump;
import dev.weft.Dump.State;
import dev.weft.Dump.TaskInfo;
import dev.weft.Handle;
import dev.weft.Scope;
import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.sync.Mutex;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class DumpTest {
    @Suspends
    private static void nap() {
        Weft.sleep(ofDays(1));
    }

    @CoroutineTest(seeds = 3)
    @Suspends
    void showsTheTree(Scope scope) {
        scope.launch(
                "server",
                () -> Weft.scope(inner -> {
                    inner.launch("a", () -> nap());
                    inner.launch("b", () -> Weft.shield(() -> nap())).cancel();
                }));
        Weft.sleep(ofSeconds(1));
        scope.launch("unborn", () -> {});
        Dump dump = Weft.dump();

        TaskInfo main = dump.scopes().get(0).tasks().get(0);
        TaskInfo server = main.scopes().get(0).tasks().get(0);
        assertThat(server.scopes().get(0).owner()).isEqualTo("task \"server\"");
        assertThat(server.scopes().get(0).tasks()).extracting(TaskInfo::name).containsExactly("a", "b");
        assertThat(dump.tasks())
                .extracting(TaskInfo::state)
                .containsExactly(State.RUNNABLE, State.WAITING, State.NEW, State.WAITING, State.WAITING);
        assertThat(dump.toString().replaceAll(" *at .*lambda.*\n", "").replaceAll(":\\d+", ""))
                .isEqualTo("""
                        5 tasks
                        Open scopes and futures:
                          task "main" is runnable
                              at dev.weft.test.DumpTest.showsTheTree(DumpTest.java)
                            task "server" waits for the tasks of a scope
                              task "a" waits for a sleep of PT24H
                                  at dev.weft.test.DumpTest.nap(DumpTest.java)
                              task "b" (cancelled) waits for a sleep of PT24H
                                  at dev.weft.test.DumpTest.nap(DumpTest.java)
                            task "unborn" is new
                        """);
    }

    @Test
    void groupsAMillionTasks() {
        int count = 1_000_000;
        Channel<Integer> silent = Channel.rendezvous();
        CountDownLatch begun = new CountDownLatch(count);
        try (var single = Dispatchers.single("million")) {
            Weft.run(single, scope -> {
                for (int i = 0; i < count; i++) {
                    scope.launch("worker", () -> {
                        begun.countDown();
                        silent.receiveOrNull();
                    });
                }
                Weft.yieldNow();
                Dump dump = Weft.dump();
                silent.close();
                assertThat(begun.getCount()).isZero();
                assertThat(dump.tasks().size()).isGreaterThan(count);
                assertThat(dump.toString())
                        .contains("1000000 x task \"worker\" waits for", "Scopes of thread")
                        .hasSizeLessThan(10_000);
            });
        }
    }

    @Suspends
    private static void nest(int depth) {
        if (depth == 0) {
            nap();
        } else {
            Weft.scope(scope -> scope.launch(() -> nest(depth - 1)));
        }
    }

    @CoroutineTest(seeds = 1)
    @Suspends
    void takesATreeOfAnyDepth(Scope scope) {
        scope.launch(() -> nest(20_000));
        Weft.sleep(ofSeconds(1));
        assertThat(Weft.dump().toString()).contains("[20002] task@").hasSizeLessThan(20_000 * 500);
    }

    @Test
    void isSafeWhileTasksRun() {
        Mutex mutex = new Mutex();
        CompletableFuture<Void> churn = Weft.future(() -> {
            while (true) {
                Weft.scope(scope -> {
                    for (int i = 0; i < 20; i++) {
                        scope.launch(
                                "churn", () -> mutex.withLock(() -> Weft.scope(inner -> inner.launch(Weft::yieldNow))));
                    }
                });
                Weft.yieldNow();
            }
        });
        for (int waiters = 0; waiters < 5_000; ) {
            assertThat(churn).isNotDone();
            for (TaskInfo task : Weft.dump().tasks()) {
                assertThat(task.waitsFor() != null).isEqualTo(task.state() == State.WAITING);
                if ("churn".equals(task.name()) && task.state() == State.WAITING) {
                    assertThat(task.stack()).isNotEmpty();
                    waiters++;
                }
            }
        }
        churn.cancel(true);
    }

    @CoroutineTest(seeds = 1, isolated = true)
    @Suspends
    void survivesAReasonThatThrows(Scope scope) {
        var task = scope.launch(() -> Weft.await(new Awaitable<Integer>() {
            @Override
            public boolean isReady() {
                return false;
            }

            @Override
            public void onSuspend(Handle handle) {}

            @Override
            public Integer onResume() {
                return 0;
            }

            @Override
            public boolean onCancel() {
                return true;
            }

            @Override
            public String toString() {
                throw new IllegalStateException("broken");
            }
        }));
        Weft.sleep(ofSeconds(1));
        assertThat(Weft.dump().toString()).contains("broken");
        task.cancel();
    }

    private static List<String> names() {
        return Weft.dump().tasks().stream().map(TaskInfo::name).toList();
    }

    @Test
    void keepsNoAbandonedTaskAlive() {
        CompletableFuture<?>[] never = {new CompletableFuture<>()};
        var task = new WeakReference<>(
                Scope.open(Runnable::run, Throwable::printStackTrace).launch("abandoned", () -> Weft.await(never[0])));
        assertThat(names()).contains("abandoned");
        never[0] = null;
        while (!task.refersTo(null)) {
            System.gc();
        }
        assertThat(names()).doesNotContain("abandoned");
    }
}
