package dev.weft.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Blocking;
import dev.weft.durable.Engine;
import dev.weft.durable.RunQuery;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Blocking
class AgentTest {
    @TempDir
    Path folder;

    private List<String> converse(String input) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Agent.converse(
                folder.resolve("agent.db"),
                new BufferedReader(new StringReader(input)),
                new PrintStream(out, true, StandardCharsets.UTF_8));
        return out.toString(StandardCharsets.UTF_8).lines().toList();
    }

    @Test
    void aSecondSessionGoesOnAtTheOpenQuestion() throws IOException {
        assertThat(converse("y\n"))
                .containsExactly("May I delete cache (41 GB)? [y/n]", "May I delete logs (17 GB)? [y/n]");
        assertThat(converse("n\n"))
                .containsExactly(
                        "May I delete logs (17 GB)? [y/n]", "Finished. [delete cache: 41 GB, delete logs: refused]");
        try (Engine engine = Engine.sqlite(folder.resolve("agent.db"))) {
            assertThat(engine.list(RunQuery.all().workflow("tool")).runs()).hasSize(4);
        }
    }
}
