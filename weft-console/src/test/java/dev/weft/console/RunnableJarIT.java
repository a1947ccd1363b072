package dev.weft.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.Blocking;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The runnable jar, alone in a folder, beside a worker in another process. It runs once the jar is built. */
@Blocking
class RunnableJarIT {
    @TempDir
    Path folder;

    @Test
    void signalsARunAndServesTheConsole() throws Exception {
        Files.copy(Path.of(System.getProperty("cli.jar")), folder.resolve("runs.jar"));
        try (Shop shop = new Shop(folder)) {
            shop.ship("a", "Ada", "tea");
            Process signal = launch("signal", "shop.db", "a", "delivered", "Grace", "--type", "text");
            assertThat(signal.inputReader(UTF_8).lines()).containsExactly("Run a was sent \"delivered\".");
            assertThat(signal.waitFor()).isZero();

            String classes = Path.of("target/test-classes").toAbsolutePath().toString();
            String type = Shop.Order.class.getName();
            Process console = launch("console", "shop.db", "--type", type, "-cp", classes);
            try {
                String line = console.inputReader(UTF_8).readLine();
                assertThat(line).startsWith("The console is at http://127.0.0.1:");
                assertThat(shop.engine.<String>result("a")).endsWith("signed by Grace");
                Visitor operator = new Visitor(URI.create(line.substring(line.indexOf("http")))).signIn();
                assertThat(operator.get("/run?id=a").body()).contains("signed by Grace");
                assertThat(operator.get("/console.js").status()).isEqualTo(200);
                String order = "&value={\"customer\":\"Bob\",\"items\":[]}";
                assertThat(operator.post("/start", "workflow=order&id=b&type=" + type + order)
                                .body())
                        .isEqualTo("Run b was started.");
                assertThat(shop.engine.inspect("b").input()).contains("customer=\"Bob\"");
            } finally {
                console.destroy();
                console.waitFor();
            }
        }
    }

    private Process launch(String... args) throws IOException {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-jar", "runs.jar"));
        command.addAll(List.of(args));
        return new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
    }
}
