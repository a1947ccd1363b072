package dev.weft.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The walk-through of docs/durable.md. */
class OrdersTest {
    private static final String CLASS_PATH = System.getProperty("java.class.path");

    private final List<Process> started = new ArrayList<>();

    @TempDir
    Path folder;

    @AfterEach
    void stop() throws InterruptedException {
        for (Process process : started) {
            process.destroyForcibly().waitFor();
        }
    }

    @Test
    void anOrderSurvivesAKillAndAnEdit() throws Exception {
        assertThat(orders("place", "A", "tea", "cups").readLine()).isEqualTo("A: placed");
        List<String> before = orders("work").lines().limit(4).toList();
        stop();
        assertThat(before).endsWith("A: packing tea", "A: shipped tea", "A: packing cups");

        String edited = Files.readString(Path.of("src/main/java/dev/weft/examples/Orders.java"))
                .replace(
                        "return new Receipt(",
                        "run.stepDo(\"thank\", key -> say(run.id(), \"thanked \" + receivedBy)); return new Receipt(");
        Path source = Files.writeString(folder.resolve("Orders.java"), edited);
        String[] options = {"-cp", CLASS_PATH, "-processorpath", CLASS_PATH, "-d", folder.toString(), source.toString()
        };
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, options))
                .isZero();

        BufferedReader worker = orders("work");
        String charge = before.get(0).substring("A: charged ".length());
        assertThat(orders("confirm", "A", "Ada").readLine())
                .isEqualTo("A: Receipt[charge=" + charge + ", receivedBy=Ada]");
        assertThat(worker.lines().limit(3)).containsExactly("A: packing cups", "A: shipped cups", "A: thanked Ada");
    }

    private BufferedReader orders(String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "--enable-native-access=ALL-UNNAMED",
                "-Dorg.sqlite.tmpdir=" + folder,
                "-cp",
                folder + File.pathSeparator + CLASS_PATH,
                Orders.class.getName(),
                folder.resolve("orders.db").toString()));
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        started.add(process);
        return process.inputReader();
    }
}
