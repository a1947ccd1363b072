package dev.weft.integration;

import static dev.weft.integration.tools.Workspace.CORE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.integration.tools.Workspace;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UndeployTest {
    /** It has to wait for Weft's threads to expire, which takes about twenty seconds. */
    @Test
    @Tag("stress")
    void undeployedApplicationLeavesNothingBehind(@TempDir Path temporary) throws Exception {
        var work = new Workspace(temporary);
        Path workloads = Subject.RESOURCES.resolve("workloads").toAbsolutePath();
        work.compile("application", workloads.resolve("Deployed.java")).output();
        work.compilePlain("container", workloads.resolve("Container.java")).output();

        String printed =
                work.java("-cp", "container", "Container", "application", CORE).output();

        assertThat(printed.lines()).containsExactly("beside: collected", "bundled: collected", "threads: []");
    }
}
