package dev.weft.durable;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weft.Blocking;
import dev.weft.Cancelled;
import dev.weft.Suspends;
import dev.weft.durable.RunEvent.Kind;
import dev.weft.durable.RunInfo.Status;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Blocking
class ChildrenTest extends OnBothDatabases {
    @Override
    void register(Engine worker) {
        worker.register("square", ChildrenTest::square);
        worker.register("fan out", ChildrenTest::fanOut);
        worker.register("one by one", ChildrenTest::oneByOne);
        worker.register("answer", ChildrenTest::answer);
        worker.register("survey", ChildrenTest::survey);
        worker.registerDo("family", ChildrenTest::family);
        worker.register("race", ChildrenTest::race);
        worker.register("join other", ChildrenTest::joinOther);
        worker.registerDo("bad input", ChildrenTest::badInput);
    }

    @Durable
    @Suspends
    static int square(Run run, int number) {
        return number * number;
    }

    @Durable
    @Suspends
    static List<Integer> fanOut(Run run, int count) {
        List<Child<Integer>> children = run.spawnAll(
                "spawn", "square", IntStream.range(0, count).boxed().toList());
        return run.joinAll("join", children);
    }

    @Durable
    @Suspends
    static int oneByOne(Run run, int count) {
        int total = 0;
        for (int i = 1; i <= count; i++) {
            Child<Integer> child = run.spawn("spawn", "square", i);
            int square = run.join("join", child);
            total += square;
        }
        return total;
    }

    /** It returns its signal, or fails if that is "fail". */
    @Durable
    @Suspends
    static String answer(Run run, Object unused) {
        String answer = run.awaitSignal("answer", String.class);
        if (answer.equals("fail")) {
            throw new IllegalStateException("told to fail");
        }
        return answer;
    }

    @Durable
    @Suspends
    static String survey(Run run, int count) {
        List<Child<String>> children = run.spawnAll("ask", "answer", Collections.nCopies(count, 0));
        try {
            List<String> answers = run.joinAll("collect", children);
            return String.join("", answers);
        } catch (RunFailedException | CancellationException failure) {
            return run.step("report", key -> failure.getMessage());
        }
    }

    /** A line of so many descendants. The first cleans up with another child when it is cancelled. */
    @Durable
    @Suspends
    static void family(Run run, int generations) {
        if (generations == 0) {
            run.sleep("rest", LONG);
            return;
        }
        Child<Void> child = run.spawn("spawn", "family", generations - 1);
        try {
            run.join("join", child);
        } catch (Cancelled cancelled) {
            if (generations == 2) {
                Child<String> cleaner = run.spawn("clean up", "answer", null);
                run.join("cleaned", cleaner);
            }
            throw cancelled;
        }
    }

    @Durable
    @Suspends
    static List<String> race(Run run, Duration patience) {
        Child<String> child = run.spawn("spawn", "answer", null);
        run.awaitSignal("go", Boolean.class);
        List<String> seen = new ArrayList<>();
        while (seen.stream().noneMatch(each -> each.startsWith("child") || each.equals("timeout"))) {
            String next = run.select(
                    "next",
                    Choice.timeout(patience, () -> "timeout"),
                    Choice.child(child, result -> "child " + result),
                    Choice.signal("number", int.class, number -> "number " + 10 / number),
                    Choice.signal("word", String.class, word -> "word " + word));
            seen.add(next);
        }
        return seen;
    }

    @Durable
    @Suspends
    static Object joinOther(Run run, String id) {
        return run.join("join", new Child<>(id));
    }

    @Durable
    @Suspends
    static void badInput(Run run, Object unused) {
        run.spawnAll("spawn", "square", List.of(1, new Thread()));
    }

    private List<String> waitingChildrenOf(String id) {
        until(id, Status.WAITING);
        List<String> children = childrenOf(id);
        for (String child : children) {
            until(child, Status.WAITING);
        }
        return children;
    }

    private void fanOutMany(int parents, int children) {
        for (int i = 0; i < parents; i++) {
            engine.start("fan out", "parent " + i, children);
        }
        for (int i = 0; i < parents; i++) {
            assertThat(engine.<List<Integer>>result("parent " + i))
                    .isEqualTo(IntStream.range(0, children).mapToObj(n -> n * n).toList());
        }
        assertThat(engine.counts()).containsEntry(Status.DONE, parents * (children + 1L));
    }

    @Test
    void waitingParentsHoldNoPlace() {
        engine.close();
        engine = worker(new Engine.Options(4, Duration.ofSeconds(30)));
        fanOutMany(8, 11);
        assertThat(childrenOf("parent 0").stream().map(id -> id.substring(id.length() - 2)))
                .startsWith("00", "01", "02")
                .endsWith("10");
    }

    @Test
    @Tag("stress")
    void aThousandParentsHaveTenChildrenEach() {
        fanOutMany(1_000, 10);
    }

    @Test
    @Tag("stress")
    void oneParentHasTenThousandChildren() {
        fanOutMany(1, 10_000);
    }

    @Test
    void eachPassOfALoopAndEachRestartSpawnsANewChild() {
        engine.start("one by one", "a", 3);
        engine.start("fan out", "none", 0);
        assertThat(engine.<Integer>result("a")).isEqualTo(14);
        assertThat(engine.restart("a")).isTrue();
        assertThat(engine.<Integer>result("a")).isEqualTo(14);
        assertThat(childrenOf("a")).hasSize(6);
        assertThat(engine.<List<Integer>>result("none")).isEmpty();
    }

    @Test
    void aParentIsLoadedWhenItsLastChildIsDoneAndNotBefore() throws Exception {
        engine.start("survey", "a", 4);
        List<String> children = waitingChildrenOf("a");
        replaceWorker();
        String epoch = "SELECT lease_epoch FROM weft_run WHERE id = 'a'";
        long before = Long.parseLong(database.sql(epoch).get(0));
        for (int i = 3; i >= 0; i--) {
            engine.signal(children.get(i), "answer", "" + i);
            engine.result(children.get(i));
        }
        assertThat(engine.<String>result("a")).isEqualTo("0123");
        assertThat(database.sql(epoch)).containsExactly("" + (before + 1));
        assertThat(childrenOf("a")).isEqualTo(children);
        assertThat(kinds("a"))
                .containsExactly(Kind.CREATED, Kind.STARTED, Kind.SPAWNED, Kind.WAITING, Kind.JOINED, Kind.DONE);
    }

    @Test
    void aChildThatEndsWithNoResultThrowsAtOnce() {
        for (String id : List.of("failed", "cancelled", "terminated")) {
            engine.start("survey", id, 2);
            List<String> children = waitingChildrenOf(id);
            switch (id) {
                case "failed" -> engine.signal(children.get(1), "answer", "fail");
                case "cancelled" -> engine.cancel(children.get(1));
                default -> engine.terminate(children.get(1), "enough");
            }
            assertThat(engine.<String>result(id)).contains(children.get(1), id);
            assertThat(engine.find(children.get(0)).orElseThrow().status()).isEqualTo(Status.WAITING);
        }
    }

    @Test
    void cancellingReachesDescendantsButNotThoseThatCleanUp() {
        engine.start("family", "a", 2);
        String child = waitingChildrenOf("a").get(0);
        String grandchild = waitingChildrenOf(child).get(0);
        engine.cancel("a");
        until(child, Status.CANCELLED);
        until(grandchild, Status.CANCELLED);
        until("a", run -> run.place().endsWith("cleaned"));
        engine.cancel("a");
        String cleaner = childrenOf("a").get(1);
        engine.signal(cleaner, "answer", "clean");
        assertThat(engine.<String>result(cleaner)).isEqualTo("clean");
        until("a", Status.CANCELLED);
    }

    @Test
    void aFailedChildThatIsRetriedSeesThatItsParentWasCancelled() {
        engine.start("race", "a", LONG);
        String child = waitingChildrenOf("a").get(0);
        engine.signal(child, "answer", "fail");
        until(child, Status.FAILED);
        engine.cancel("a");
        until(child, run -> kinds(child).contains(Kind.CANCEL_REQUESTED));
        engine.retry(child);
        assertThatThrownBy(() -> engine.result(child)).isInstanceOf(CancellationException.class);
    }

    @Test
    void terminatingReachesDescendantsWithNoWorkerUp() {
        engine.start("family", "a", 3);
        waitingChildrenOf(waitingChildrenOf(waitingChildrenOf("a").get(0)).get(0));
        engine.close();
        engine = client();
        engine.terminate("a", "enough");
        assertThat(engine.list()).hasSize(4).allMatch(run -> run.status() == Status.TERMINATED);
    }

    @Test
    void aChildIsKeptUntilItsParentIsPurged() {
        engine.start("survey", "a", 3);
        List<String> children = waitingChildrenOf("a");
        engine.signal(children.get(0), "answer", "early");
        engine.result(children.get(0));
        assertThat(engine.purge(children.get(0))).isFalse();
        assertThat(engine.purge(Duration.ZERO)).isZero();
        engine.signal(children.get(1), "answer", "fail");
        engine.result("a");
        assertThat(engine.purge("a")).isTrue();
        assertThat(engine.list())
                .allMatch(run -> run.parent() == null)
                .map(RunInfo::status)
                .containsExactly(Status.FAILED, Status.WAITING);

        engine.start("fan out", "b", 2);
        engine.result("b");
        assertThat(engine.purge(Duration.ZERO)).isEqualTo(3);
    }

    @Test
    void selectTakesWhatCameFirst() {
        engine.start("race", "a", LONG);
        String child = waitingChildrenOf("a").get(0);
        engine.signal("a", "word", "x");
        engine.signal("a", "number", "of the wrong type");
        engine.signal("a", "number", 2);
        engine.signal("a", "word", "y");
        engine.signal("a", "go", true);
        until("a", run -> run.status() == Status.WAITING && run.place().endsWith("next"));
        engine.signal(child, "answer", "z");
        assertThat(engine.<List<String>>result("a")).containsExactly("word x", "number 5", "word y", "child z");

        engine.start("race", "impatient", Duration.ofMillis(1));
        engine.signal("impatient", "go", true);
        assertThat(engine.<List<String>>result("impatient")).containsExactly("timeout");

        engine.start("race", "dividing", LONG);
        engine.signal("dividing", "number", 0);
        engine.signal("dividing", "go", true);
        assertThatThrownBy(() -> engine.result("dividing")).hasMessageContaining("ArithmeticException");
    }

    @Test
    void aChildThatIsRestartedAsItIsJoinedDoesNotBringTheTimeoutForward() throws Exception {
        assumeTrue(database.isSqlite());
        engine.start("race", "a", LONG);
        String child = waitingChildrenOf("a").get(0);
        engine.signal(child, "answer", "first");
        engine.result(child);
        // The parent's checkpoint comes between its look at the child's status and its look at the result.
        database.sql("""
                CREATE TRIGGER restart AFTER UPDATE OF place ON weft_run
                WHEN new.place LIKE '%next' AND old.place <> new.place
                BEGIN UPDATE weft_run SET status = 'WAITING' WHERE parent = new.id; END""");
        engine.signal("a", "go", true);
        until(
                "a",
                run -> run.status() == Status.DONE
                        || (run.status() == Status.WAITING && run.place().endsWith("next")));
        engine.terminate(child, "enough");
        assertThatThrownBy(() -> engine.result("a")).hasMessageContaining("was terminated: enough");
    }

    @Test
    void badCallsFailTheRunAndStartNoChild() {
        engine.start("answer", "stranger", null);
        engine.start("join other", "a", "stranger");
        engine.start("bad input", "b", null);
        assertThatThrownBy(() -> engine.result("a")).hasMessageContaining("only for the children that it has spawned");
        assertThatThrownBy(() -> engine.result("b")).hasMessageContaining("Cannot save: the input of a child");
        assertThat(engine.list()).hasSize(3);
    }
}
