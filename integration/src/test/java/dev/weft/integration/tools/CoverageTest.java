package dev.weft.integration.tools;

import static dev.weft.integration.tools.Workspace.CORE;
import static dev.weft.integration.tools.Workspace.downloaded;
import static dev.weft.integration.tools.Workspace.path;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CoverageTest {
    private static final Pattern LINE = Pattern.compile("<line nr=\"(\\d+)\" mi=\"\\d+\" ci=\"(\\d+)\"");
    private static final Pattern METHOD = Pattern.compile("<method name=\"([^\"]+)\"");

    @Test
    void jacocoReportsTheLinesThatRan(@TempDir Path temporary) throws Exception {
        var work = new Workspace(temporary);
        Path source = work.write("Covered.java", """
                import dev.weft.*;

                public class Covered {
                    @Suspends static void count(int last, Generator.Out<Integer> out) {
                        out.yield(1);
                        if (last > 5) {
                            out.yield(5);
                        }
                        out.yield(last);
                    }

                    public static void main(String[] args) {
                        Generator.<Integer>of(out -> {
                            count(2, out);
                            out.yield(3);
                        }).forEach(System.out::println);
                    }
                }
                """);
        work.compile("out", source).output();

        String agent = "-javaagent:" + downloaded("jacoco-agent") + "=destfile=run.exec";
        assertThat(work.java(agent, "-cp", path("out", CORE), "Covered").output())
                .isEqualTo(Samples.COUNTED);
        work.java("-jar", downloaded("jacoco-cli"), "report", "run.exec", "--classfiles", "out", "--xml", "report.xml")
                .output();

        String report = Files.readString(work.resolve("report.xml"));
        var ran = new TreeMap<Integer, Boolean>();
        LINE.matcher(report)
                .results()
                .forEach(line ->
                        ran.put(Integer.valueOf(line.group(1)), !line.group(2).equals("0")));
        assertThat(ran).as(report).containsEntry(7, false);
        for (int line : new int[] {5, 6, 9, 10, 13, 14, 15}) {
            assertThat(ran).as(report).containsEntry(line, true);
        }
        assertThat(METHOD.matcher(report).results().map(method -> method.group(1)))
                .as(report)
                .hasSize(4); // The constructor, count, main and the lambda: nothing that the weaver added.
    }
}
