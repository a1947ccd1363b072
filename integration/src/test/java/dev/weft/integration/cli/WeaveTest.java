package dev.weft.integration.cli;

import static dev.weft.integration.tools.Workspace.CORE;
import static dev.weft.integration.tools.Workspace.path;
import static dev.weft.integration.tools.Workspace.tool;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.compiler.cli.Main;
import dev.weft.integration.tools.Outcome;
import dev.weft.integration.tools.Samples;
import dev.weft.integration.tools.Workspace;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WeaveTest {
    private Workspace work;
    private Path in;

    static Outcome weft(Object... arguments) {
        var out = new StringWriter();
        var err = new StringWriter();
        String[] words = Arrays.stream(arguments).map(Object::toString).toArray(String[]::new);
        int status = Main.execute(new PrintWriter(out), new PrintWriter(err), words);
        return new Outcome(status, out.toString(), err.toString());
    }

    @BeforeEach
    void setUp(@TempDir Path temporary) throws IOException {
        work = new Workspace(temporary);
        in = work.resolve("in");
        work.compilePlain("in", work.write("App.java", Samples.APP), work.write("Numbers.java", Samples.NUMBERS))
                .output();
        work.write("in/notes/read me.txt", "kept\r\n");
    }

    @Test
    void weavesAFolderAndKeepsItsResources() throws Exception {
        assertThat(weft("weave", in, work.resolve("new/out")).output())
                .isEqualTo("Rewrote 2 methods in 2 of 2 classes.\n");

        assertRuns("new/out");
        assertThat(work.contents("new")).containsEntry("out/notes/read me.txt", "kept\r\n");
    }

    @Test
    void weavesInPlaceAndASecondTimeChangesNothing() throws Exception {
        weft("weave", in, in).output();
        var once = work.contents("in");

        assertThat(weft("weave", in, in).output()).contains("in 0 of 2 classes");

        assertThat(work.contents("in")).isEqualTo(once);
        assertRuns("in");
    }

    @Test
    void anExistingFolderKeepsItsOtherFiles() throws Exception {
        work.write("out/mine.txt", "mine");

        weft("weave", in, work.resolve("out")).output();

        assertThat(work.resolve("out/mine.txt")).hasContent("mine");
        assertRuns("out");
    }

    @Test
    void weavesAJarTheSameWayEachTime() throws Exception {
        tool("jar", "cf0", work.resolve("in.jar"), "-C", in, ".").output();

        weft("weave", work.resolve("in.jar"), work.resolve("a.jar")).output();
        weft("weave", work.resolve("in.jar"), work.resolve("b.jar")).output();

        assertRuns("a.jar");
        assertThat(work.resolve("a.jar")).hasSameBinaryContentAs(work.resolve("b.jar"));
        assertThat(tool("jar", "tf", work.resolve("a.jar"))).isEqualTo(tool("jar", "tf", work.resolve("in.jar")));
        try (var jar = new JarFile(work.resolve("a.jar").toFile())) {
            assertThat(jar.getEntry("lib/Numbers.class").getMethod()).isEqualTo(ZipEntry.STORED);
        }
    }

    @Test
    void eachReleaseOfAMultiReleaseJarSeesItsOwnClasses() throws Exception {
        Path newer =
                work.write("17/Numbers.java", Samples.NUMBERS.replace("out.yield(n)", "Extra.twice(n, out)") + """
                class Extra {
                    @Suspends static void twice(int n, Generator.Out<Integer> out) { out.yield(2 * n); }
                }
                """);
        work.compilePlain("in/META-INF/versions/17", newer).output();
        work.write("in/META-INF/MANIFEST.MF", "Manifest-Version: 1.0\nMulti-Release: true\n");

        weft("weave", in, work.resolve("out.jar")).output();

        assertThat(work.java("-cp", path("out.jar", CORE), "app.App").output()).isEqualTo("2\n4\n6\n");
    }

    @Test
    void aSignatureThatNoLongerHoldsIsDropped() throws Exception {
        tool("jar", "cf", work.resolve("in.jar"), "-C", in, ".").output();
        work.run(
                        Map.of(),
                        Workspace.jdkTool("keytool"),
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-alias",
                        "me",
                        "-dname",
                        "CN=me",
                        "-keystore",
                        "keys",
                        "-storepass",
                        "throwaway")
                .output();
        work.run(
                        Map.of(),
                        Workspace.jdkTool("jarsigner"),
                        "-keystore",
                        "keys",
                        "-storepass",
                        "throwaway",
                        "in.jar",
                        "me")
                .output();

        Outcome woven = weft("weave", work.resolve("in.jar"), work.resolve("out.jar"));

        assertThat(woven.err()).contains("out.jar is unsigned");
        assertRuns("out.jar");
    }

    @Test
    void stressSaysWhatItRewroteAndSkipped() throws Exception {
        Path source = work.write("Sum.java", """
                public class Sum {
                    static int sum(int n) { return n == 0 ? 0 : n + sum(n - 1); }

                    public static void main(String[] args) { System.out.println(sum(10)); }
                }
                """);
        work.compilePlain("sum", source).output();

        String report = weft("weave", "--stress", work.resolve("sum"), work.resolve("out"))
                .output();

        assertThat(report)
                .startsWith("Rewrote 2 methods in 1 of 1 class.\nSkipped 1 method:")
                .contains("constructor");
        assertThat(work.java("-cp", path("out", CORE), "Sum").output()).isEqualTo("55\n");
    }

    @Test
    void aMissingTypeIsNamedUntilTheClassPathSuppliesIt() throws Exception {
        Files.move(
                in.resolve("lib"),
                Files.createDirectory(work.resolve("library")).resolve("lib"));
        assertRefused(in, "lib.Numbers");

        Files.createDirectory(work.resolve("jars"));
        weft("weave", work.resolve("library"), work.resolve("jars/library.jar")).output();
        weft("weave", "--class-path", work.resolve("jars") + "/*", in, work.resolve("out"))
                .output();

        assertRuns(path("out", "jars/library.jar"));
    }

    @Test
    void weavesAClassOfJava27() throws IOException {
        Path file = in.resolve("lib/Numbers.class");
        byte[] bytes = Files.readAllBytes(file);
        bytes[7] = 44 + 27;
        Files.write(file, bytes);

        assertThat(weft("weave", in, work.resolve("out")).output()).contains("in 2 of 2 classes");
    }

    @Test
    void refusesCorruptAndTooNewClasses() throws IOException {
        Path file = in.resolve("lib/Numbers.class");
        byte[] bytes = Files.readAllBytes(file);

        Files.write(file, Arrays.copyOf(bytes, bytes.length / 2));
        assertRefused(in, "Numbers");
        Files.write(file, new byte[0]);
        assertRefused(in, "Numbers");
        bytes[7] = 120;
        Files.write(file, bytes);
        assertRefused(in, "Numbers", "120");
    }

    @Test
    void refusesWhatIsNotAJar() throws IOException {
        assertRefused(work.resolve("absent.jar"), "absent.jar: no such file or folder");
        assertRefused(work.write("text.jar", "words"), "text.jar is not a folder or a sound jar");
    }

    @Test
    void refusesBadTargets() throws IOException {
        Path precious = work.write("precious.txt", "mine");
        work.write("blocked/lib", "a file where a folder must go");
        var before = work.contents("");

        assertThat(weft("weave", in, precious).refusal()).contains("precious.txt is a file");
        assertThat(weft("weave", in, in.resolve("out")).refusal()).contains("is inside");
        assertThat(weft("weave", in, work.resolve("blocked")).refusal()).contains("lib is in the way");
        assertThat(weft("weave", "-cp", "absent.jar", in, work.resolve("out")).refusal())
                .contains("absent.jar");

        assertThat(work.contents("")).isEqualTo(before);
    }

    @Test
    void refusesAnEntryThatLeavesTheFolder() throws IOException {
        try (var zip = new ZipOutputStream(Files.newOutputStream(work.resolve("odd.jar")))) {
            zip.putNextEntry(new ZipEntry("../../stray.txt"));
        }

        assertThat(weft("weave", work.resolve("odd.jar"), work.resolve("out")).refusal())
                .contains("outside");

        assertThat(work.resolve("stray.txt")).doesNotExist();
        assertThat(work.resolve("out")).doesNotExist();
    }

    private void assertRefused(Path input, String... words) throws IOException {
        work.write("earlier.jar", "an earlier output");
        var before = work.contents("");

        assertThat(weft("weave", input, work.resolve("earlier.jar")).refusal())
                .hasLineCount(1)
                .contains(words);
        weft("weave", input, work.resolve("folder")).refusal();

        assertThat(work.contents("")).isEqualTo(before);
        assertThat(work.resolve("folder")).doesNotExist();
    }

    private void assertRuns(String classes) throws Exception {
        assertThat(work.java("-cp", path(classes, CORE), "app.App").output()).isEqualTo(Samples.COUNTED);
    }
}
