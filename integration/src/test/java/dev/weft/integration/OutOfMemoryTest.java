package dev.weft.integration;

import static dev.weft.integration.tools.Workspace.CORE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.integration.tools.Workspace;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutOfMemoryTest {
    /** The program leaves room in its heap to start each wait, but not to save the frames above it. */
    @Test
    void aWaitWhoseFramesDoNotFitIsTakenBack(@TempDir Path temporary) throws Exception {
        var work = new Workspace(temporary);
        work.compile(
                        "classes",
                        Subject.RESOURCES.resolve("workloads/FullHeap.java").toAbsolutePath())
                .output();

        // Without the other modules, no thread starts JMX in the background while the heap is full.
        String printed = work.java(
                        "-Xmx16m",
                        "-XX:-UseTLAB",
                        "--limit-modules=java.base",
                        "-cp",
                        Workspace.path("classes", CORE),
                        "FullHeap")
                .output();

        assertThat(printed.lines())
                .containsExactly(
                        "awake",
                        "receive: FULL",
                        "send: false",
                        "select: FULL false",
                        "callback: false",
                        "owned future cancelled: true");
    }
}
