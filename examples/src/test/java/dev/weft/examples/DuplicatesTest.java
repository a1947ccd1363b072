package dev.weft.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class DuplicatesTest {
    @TempDir
    Path root;

    @Test
    void groupsByContentWithTheMostWasteFirst() throws IOException {
        for (String name : List.of("a", "a folder/b", "c")) {
            write(name, "same");
        }
        write("same size", "else");
        write("x", "0123456789");
        write("y", "0123456789");
        write("empty", "");
        write("empty too", "");

        assertThat(run(0, root, root.resolve("a folder")))
                .containsExactly(
                        "2 copies of 10 bytes:",
                        "  x",
                        "  y",
                        "3 copies of 4 bytes:",
                        "  a",
                        "  a folder/b",
                        "  c",
                        "18 bytes could be freed.");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void linksAreNotCopies() throws IOException {
        Path file = write("file", "text");
        Files.createLink(root.resolve("hard"), file);
        Files.createSymbolicLink(root.resolve("soft"), file);
        Files.createSymbolicLink(root.resolve("broken"), root.resolve("absent"));
        Path loop = Files.createSymbolicLink(root.resolve("loop"), root);

        assertThat(run(0, root, loop)).containsExactly("No duplicates.");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void oddNamesStayOnOneLine() throws IOException {
        write("-$1 %s", "text");
        write("two\nlines", "text");

        assertThat(run(0, root)).contains("  -$1 %s", "  two\\x0alines");
    }

    @Test
    void missingFolderIsReportedAndTheRestIsSearched() throws IOException {
        for (int i = 0; i < 200; i++) {
            write("file" + i, "text");
        }

        assertThat(run(2, root.resolve("absent"), root))
                .contains("200 copies of 4 bytes:", "absent: no such file or folder");
        assertThat(run(2)).containsExactly("Usage: Duplicates DIR...");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void unreadableFileIsReported() throws IOException {
        write("a", "text");
        Path secret = Files.setPosixFilePermissions(write("b", "text"), Set.of());
        assumeFalse(Files.isReadable(secret), "root can read anything");

        assertThat(run(2, root)).containsExactly("No duplicates.", "b: permission denied");
    }

    private Path write(String name, String text) throws IOException {
        Path file = root.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    private List<String> run(int status, Path... folders) {
        var bytes = new ByteArrayOutputStream();
        var out = new PrintStream(bytes, true, UTF_8);
        assertThat(Duplicates.run(Stream.of(folders).map(Path::toString).toList(), out, out))
                .isEqualTo(status);
        return bytes.toString(UTF_8)
                .replace(root + File.separator, "")
                .replace(File.separatorChar, '/')
                .lines()
                .toList();
    }
}
