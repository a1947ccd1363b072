package dev.weft.durable;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Blocking;
import dev.weft.Suspends;
import dev.weft.durable.CompensationTest.Unbuildable;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What could never be stored is refused when its workflow is registered, before a run has done anything. */
@SuppressWarnings("UnusedVariable")
class EarlyRefusalTest {
    record Invoice(int cents) {}

    @TempDir
    Path folder;

    @Durable
    @Suspends
    static void billing(Run run, Object input) {
        run.stepDo("charge", key -> {});
        send(run);
    }

    @Durable("send invoices")
    @Suspends
    static void send(Run run) {
        List<Invoice> invoices = List.of();
        StringWriter text = new StringWriter();
        run.sleep("rest", Duration.ZERO);
    }

    @Test
    void eachSuchVariableIsNamedEvenInAHelper() {
        assertThatThrownBy(() -> register(Snapshots.builder(), (run, input) -> billing(run, input)))
                .isInstanceOf(SnapshotException.class)
                .hasMessageContaining(
                        "send invoices at \"rest\", invoices: " + Invoice.class.getName() + " is not allowed")
                .hasMessageContaining("text: a java.io.StringWriter cannot be stored");
    }

    @Test
    void theAdviceWorks() {
        Snapshots.Builder mended = Snapshots.builder()
                .allow(Invoice.class)
                .codec(StringWriter.class, StringWriter::toString, (String text) -> new StringWriter().append(text));
        assertThat(register(mended, EarlyRefusalTest::billing)).isEqualTo(RunInfo.Status.DONE);
    }

    @Test
    void aClassCanBeCheckedWithNoEngine() {
        assertThat(Snapshots.builder().allow(Invoice.class).build().check(EarlyRefusalTest.class))
                .satisfiesExactlyInAnyOrder(
                        problem -> assertThat(problem).contains("text: a java.io.StringWriter"),
                        problem -> assertThat(problem).contains("e: it may be a " + Unbuildable.class.getName()));
    }

    @Durable
    @Suspends
    static void telling(Run run, Object input) {
        try {
            rethrowing(run);
        } catch (Unbuildable expected) {
            run.stepDo("report", key -> {});
        }
    }

    @Durable
    @Suspends
    static void rethrowing(Run run) {
        try {
            throw new Unbuildable(Thread.currentThread());
        } catch (RuntimeException e) {
            run.sleep("undo", Duration.ZERO);
            throw e;
        }
    }

    @Durable
    @Suspends
    static void ignoring(Run run, Object input) {
        try {
            throw new Unbuildable(Thread.currentThread());
        } catch (Unbuildable expected) {
            run.sleep("undo", Duration.ZERO);
        }
    }

    @Test
    void anExceptionThatCannotBeConstructedIsRefusedOnlyIfLaterCodeCouldTell() {
        assertThatThrownBy(() -> register(Snapshots.builder(), EarlyRefusalTest::telling))
                .hasMessageContaining("which later code tells from other exceptions");
        assertThat(register(Snapshots.builder(), EarlyRefusalTest::ignoring)).isEqualTo(RunInfo.Status.DONE);
    }

    /** Registers a workflow, and takes one run of it as far as it goes. */
    @Blocking
    private RunInfo.Status register(Snapshots.Builder snapshots, Engine.VoidWorkflow<Object> workflow) {
        try (Engine engine = Engine.sqlite(folder.resolve("runs.db"), snapshots.build())) {
            engine.registerDo("flow", workflow);
            engine.start("flow", "a", null);
            engine.result("a");
            return engine.find("a").orElseThrow().status();
        }
    }
}
