package dev.weft;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.internal.task.RootScopes;
import dev.weft.internal.task.TaskHooks;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import javax.management.JMX;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(NoLeaks.class)
class MonitoringTest {
    @TempDir
    Path folder;

    @Test
    void aDumpHasEveryFutureThatHasNotEndedWhateverTheOrderOfTheOthers() {
        List<Runnable> turns = new ArrayList<>();
        Executor byHand = turns::add;
        for (int i = 0; i < 200; i++) {
            CompletableFuture<Integer> unused = Weft.future(byHand, () -> 1);
        }
        Collections.shuffle(turns, new Random(1));

        for (int ended = 1; ended <= turns.size(); ended++) {
            turns.get(ended - 1).run();
            assertThat(RootScopes.list())
                    .filteredOn(scope -> scope.context.executor() == byHand)
                    .hasSize(200 - ended);
        }
    }

    @Suspends
    private static void hog() throws InterruptedException {
        Weft.yieldNow();
        Thread.sleep(60);
        Weft.yieldNow();
    }

    private List<RecordedEvent> record(Consumer<Recording> settings) throws IOException {
        Path file = folder.resolve("recording.jfr");
        try (Recording recording = new Recording()) {
            settings.accept(recording);
            recording.start();
            // A turn's event is committed after the turn. Under a limit of one, that comes before the task can end.
            Executor oneAtATime = Dispatchers.limited(Dispatchers.cpu(), 1);
            Weft.run(
                    oneAtATime,
                    root -> Weft.supervise(failure -> {}, scope -> {
                        scope.launch("hog", () -> hog());
                        scope.launch("sleeper", () -> Weft.sleep(Manual.FOREVER))
                                .cancel();
                        scope.launch("failing", () -> {
                            throw new IOException();
                        });
                    }));
            recording.stop();
            recording.dump(file);
        }
        assertThat(TaskHooks.recorder).isNull();
        return RecordingFile.readAllEvents(file).stream()
                .filter(event -> event.hasField("taskName") && event.getString("taskName") != null)
                .toList();
    }

    @Test
    void eventsAreOffByDefault() throws IOException {
        assertThat(record(recording -> {})).isEmpty();
    }

    @Test
    void recordsStartsAndEnds() throws IOException {
        assertThat(record(recording -> {
                    recording.enable("dev.weft.TaskStart");
                    recording.enable("dev.weft.TaskEnd");
                }))
                .extracting(event -> event.getString("taskName") + " "
                        + (event.hasField("outcome") ? event.getString("outcome") : "started"))
                .containsExactlyInAnyOrder(
                        "hog started",
                        "sleeper started",
                        "failing started",
                        "hog completed",
                        "sleeper cancelled",
                        "failing java.io.IOException");
    }

    @Test
    void recordsALongTurnWithItsPlace() throws IOException {
        assertThat(record(recording -> recording.enable("dev.weft.LongTurn")))
                .allMatch(event -> event.getDuration().compareTo(Duration.ofMillis(20)) >= 0)
                .anySatisfy(event -> {
                    assertThat(event.getString("taskName")).isEqualTo("hog");
                    assertThat(event.getDuration()).isGreaterThan(Duration.ofMillis(50));
                    assertThat(event.getString("resumedAt")).contains("MonitoringTest.hog(");
                });
    }

    @Test
    void theBeanAppearsByItself() throws Exception {
        int workers = Runtime.getRuntime().availableProcessors();
        CountDownLatch busy = new CountDownLatch(workers);
        CountDownLatch release = new CountDownLatch(1);
        try (Scope scope = Scope.open(Dispatchers.cpu(), Throwable::printStackTrace)) {
            for (int i = 0; i < workers; i++) {
                scope.launch("busy", () -> {
                    busy.countDown();
                    release.await();
                });
            }
            busy.await();
            MBeanServer server = ManagementFactory.getPlatformMBeanServer();
            ObjectName name = new ObjectName("dev.weft:type=Scheduler");
            while (!server.isRegistered(name)) {
                Thread.sleep(10);
            }
            SchedulerMXBean bean = JMX.newMXBeanProxy(server, name, SchedulerMXBean.class);
            assertThat(bean.getParallelism()).isEqualTo(workers);
            assertThat(bean.countTasks()).isGreaterThanOrEqualTo(workers);
            assertThat(bean.dump()).contains("task \"busy\" is runnable");
            // From inside a task, its own worker is active. Its children are queued until another can take them.
            assertThat(Weft.call(() -> bean.getActiveWorkerCount())).isPositive();
            while (Weft.call(inner -> launchAndCountQueued(inner, bean)) == 0) {
                Thread.yield();
            }
        } finally {
            release.countDown();
        }
    }

    private static long launchAndCountQueued(Scope scope, SchedulerMXBean bean) {
        for (int i = 0; i < 10_000; i++) {
            scope.launch(() -> {});
        }
        return bean.getQueuedTaskCount();
    }

    /** Its own JVM's program. */
    public static final class Bare {
        public static void main(String[] args) {
            Weft.run(scope -> Weft.sleep(Duration.ofMillis(2_500)));
            System.out.print(Weft.dump());
        }
    }

    @Test
    void neitherModuleIsRequired() throws Exception {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String classPath = System.getProperty("java.class.path");
        Process process = new ProcessBuilder(
                        java, "--limit-modules", "java.base", "-cp", classPath, Bare.class.getName())
                .redirectErrorStream(true)
                .start();
        assertThat(process.inputReader().lines()).containsExactly("0 tasks");
        assertThat(process.waitFor()).isZero();
    }
}
