package dev.weft.integration;

import static dev.weft.integration.tools.Workspace.CORE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.integration.tools.Workspace;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OutOfMemoryTest {
    @TempDir
    Path temporary;

    /** Without the other modules, no thread starts JMX in the background while the heap is full. */
    private Stream<String> runInSmallHeap(String program, String argument) throws Exception {
        var work = new Workspace(temporary);
        Path source = Subject.RESOURCES.resolve("workloads/" + program + ".java");
        work.compile("classes", source.toAbsolutePath()).output();
        return work.java(
                        "-Xmx16m",
                        "-XX:+UseSerialGC",
                        "-XX:-UseTLAB",
                        "--limit-modules=java.base",
                        "-cp",
                        Workspace.path("classes", CORE),
                        program,
                        argument)
                .output()
                .lines();
    }

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "single"})
    void tasksThatHoldTheWholeHeapAreCancelled(String dispatcher) throws Exception {
        assertThat(runInSmallHeap("RunawayProducer", dispatcher)).containsExactly("ran out of memory, and recovered");
    }

    @Tag("stress")
    @ParameterizedTest
    @ValueSource(strings = {"io", "limited"})
    void alsoOnTheOtherDispatchers(String dispatcher) throws Exception {
        tasksThatHoldTheWholeHeapAreCancelled(dispatcher);
    }

    @Test
    void noLockIsKeptAndNoWakeUpIsLost() throws Exception {
        assertThat(runInSmallHeap("LastBytes", ""))
                .containsExactly(
                        "free: true, 1, a read-write mutex",
                        "no task is left",
                        "countDown woke all",
                        "close woke all",
                        "cancel woke all",
                        "cancel in a future woke all");
    }

    /** The program leaves room in its heap to start each wait, but not to save the frames above it. */
    @Test
    void aWaitWhoseFramesDoNotFitIsTakenBack() throws Exception {
        assertThat(runInSmallHeap("FullHeap", ""))
                .containsExactly(
                        "awake",
                        "receive: FULL",
                        "send: false",
                        "select: FULL false",
                        "callback: false",
                        "owned future cancelled: true");
    }
}
