package dev.weft.examples;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class GrepTest {
    @TempDir
    Path root;

    private final List<Path> unreadable = new ArrayList<>();
    private final Grep grep = new Grep((path, failure) -> unreadable.add(path));

    private record Outcome(int status, List<String> out, String err) {}

    @Test
    void printsMatchesInPathOrderWithLineNumbers() throws IOException {
        write("b.txt", "no\nneedle two");
        write("a folder/deep/a.txt", "needle one\n");
        write("empty", "");

        assertThat(run("needle", root.toString()))
                .isEqualTo(new Outcome(0, List.of("a folder/deep/a.txt:1:needle one", "b.txt:2:needle two"), ""));
        assertThat(run("needle", root.toString(), "1").out()).hasSize(1);
        assertThat(run("needle", root.resolve("b.txt").toString()).out()).containsExactly("b.txt:2:needle two");
        assertThat(run("absent", root.toString())).isEqualTo(new Outcome(1, List.of(), ""));
    }

    @Test
    void readsWindowsFilesAndOtherScripts() throws IOException {
        write("windows.txt", "\uFEFFПривет\r\ntwo words\r\n東京\r\n");

        assertThat(run("^\\w+$", root.toString()).out()).containsExactly("windows.txt:1:Привет", "windows.txt:3:東京");
    }

    @Test
    void skipsBinaryFilesButNotTextInAnotherEncoding() throws IOException {
        write("binary", "needle\n\0");
        Files.writeString(root.resolve("latin"), "café\nneedle", ISO_8859_1);

        assertThat(run("needle", root.toString())).isEqualTo(new Outcome(0, List.of("latin:2:needle"), ""));
    }

    @Test
    @EnabledOnOs({OS.LINUX, OS.MAC})
    void followsALinkOnlyWhenItIsTheArgument() throws IOException {
        write("a", "needle");
        Path loop = Files.createSymbolicLink(root.resolve("loop"), root);

        assertThat(run("needle", root.toString()).out()).containsExactly("a:1:needle");
        assertThat(run("needle", loop.toString()).out()).containsExactly("loop/a:1:needle");
    }

    @Test
    void reportsAFileThatCannotBeReadAndGoesOn() throws IOException {
        write("a", "needle");
        Path vanishing = write("b", "needle");
        write("c", "needle");

        try (var matches = grep.matches(Pattern.compile("needle"), root)) {
            assertThat(matches.next().file()).hasFileName("a");
            Files.delete(vanishing);
            assertThat(matches.next().file()).hasFileName("c");
        }
        assertThat(unreadable).containsExactly(vanishing);
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void stoppingEarlyClosesEveryFile() throws IOException {
        Path first = write("a/b/first", "needle\nneedle");
        write("a/second", "needle");

        try (var matches = grep.matches(Pattern.compile("needle"), root)) {
            assertThat(openFiles()).isEmpty();
            assertThat(matches.next().number()).isEqualTo(1);
            assertThat(openFiles()).containsExactly(first.toRealPath());
        }
        assertThat(openFiles()).isEmpty();
    }

    @Test
    void badArgumentsNameTheirCause() {
        assertRefused("usage", "needle");
        assertRefused("MAX_MATCHES is 1 or more", "needle", root.toString(), "0");
        assertRefused("Unclosed group", "(", root.toString());
        assertRefused(
                "missing: no such file or folder",
                "needle",
                root.resolve("missing").toString());
    }

    private void assertRefused(String message, String... args) {
        Outcome outcome = run(args);
        assertThat(outcome.status()).isEqualTo(2);
        assertThat(outcome.err()).contains(message);
    }

    private List<Path> openFiles() throws IOException {
        Path realRoot = root.toRealPath();
        var open = new ArrayList<Path>();
        for (File descriptor : new File("/proc/self/fd").listFiles()) {
            open.add(descriptor.getCanonicalFile().toPath());
        }
        open.removeIf(path -> !path.startsWith(realRoot));
        return open;
    }

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(root.resolve(name).getParent());
        return Files.writeString(root.resolve(name), text);
    }

    private Outcome run(String... args) {
        var out = new ByteArrayOutputStream();
        var err = new ByteArrayOutputStream();
        int status = Grep.run(args, new PrintStream(out, true, UTF_8), new PrintStream(err, true, UTF_8));
        String relative = out.toString(UTF_8).replace(root + File.separator, "").replace(File.separatorChar, '/');
        return new Outcome(status, relative.lines().toList(), err.toString(UTF_8));
    }
}
