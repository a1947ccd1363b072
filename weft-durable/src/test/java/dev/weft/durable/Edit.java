package dev.weft.durable;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/**
 * An edit to a generator. The generator is compiled, run to its first element that does not begin with "past", and saved
 * in one JVM. It is then edited, compiled again without {@code -g}, and loaded in another JVM, which has never run it and
 * is not told which class it is in.
 *
 * @param before the members of a class; {@code M} stands for the head of its durable method, and {@code M2} for the same
 *     at version 2
 * @param builder what the second JVM's builder is told; {@code K} stands for the class, and {@code N} for the name
 * @param outcome the remaining elements, or part of the refusal: by {@code build} if it begins "Cannot build", and
 *     otherwise by {@code load}
 */
record Edit(String name, String before, String after, String builder, String outcome) {
    static Stream<DynamicTest> tests(List<Edit> edits, Path folder) throws Exception {
        String saved = folder.toString();
        Build.of(folder.resolve("before"), "Main", program(edits, false), "-g").run("Main", saved);
        Map<String, String> outcomes = Build.of(folder.resolve("after"), "Main", program(edits, true), "-g:none")
                .run("Main", saved)
                .lines()
                .collect(Collectors.toMap(line -> line.split(" ", 2)[0], line -> line.split(" ", 2)[1]));
        return edits.stream()
                .map(edit -> DynamicTest.dynamicTest(edit.name, () -> {
                    String outcome = outcomes.get("C" + edits.indexOf(edit));
                    if (edit.outcome.startsWith("[")) {
                        assertThat(outcome).as(edit.name).isEqualTo(edit.outcome);
                    } else if (edit.outcome.startsWith("Cannot build")) {
                        assertThat(outcome).as(edit.name).startsWith(edit.outcome);
                    } else {
                        assertThat(outcome)
                                .as(edit.name)
                                .startsWith("Cannot load: ")
                                .contains(edit.outcome);
                    }
                }));
    }

    private static String program(List<Edit> edits, boolean edited) {
        StringBuilder classes = new StringBuilder();
        StringBuilder main = new StringBuilder();
        for (Edit edit : edits) {
            String name = "C" + edits.indexOf(edit);
            String members = edited ? edit.after : edit.before;
            String builder = "Snapshots.builder()"
                    + (members.matches("(record|enum).*") ? ".allow(K.class.getDeclaredClasses())" : "");
            classes.append(expand("class K { " + members + " }\n", name));
            main.append(expand(
                    edited
                            ? "load(N, " + builder + edit.builder + ", args[0]);\n"
                            : "save(N, " + builder + ".build(), args[0], Generator.of(out -> K.m(out)));\n",
                    name));
        }
        return """
                import dev.weft.*; import dev.weft.durable.*; import java.nio.file.*; import java.util.*;
                %s
                public class Main {
                  public static void main(String[] args) throws Exception { %s }
                  static void save(String name, Snapshots snapshots, String folder, Generator<Object> generator) throws Exception {
                    while (generator.next().toString().startsWith("past")) {}
                    Files.write(Path.of(folder, name), snapshots.save(generator));
                  }
                  static void load(String name, Snapshots.Builder builder, String folder) throws Exception {
                    try {
                      Generator<Object> generator = builder.build().load(Files.readAllBytes(Path.of(folder, name)));
                      System.out.println(name + " " + generator.stream().toList());
                    } catch (SnapshotException e) {
                      System.out.println(name + " " + e.getMessage());
                    } catch (IllegalArgumentException e) {
                      System.out.println(name + " Cannot build: " + e.getMessage());
                    }
                  }
                }""".formatted(classes, main);
    }

    static String expand(String text, String name) {
        return text.replaceAll(
                        "\\bM(\\d)\\b(?<!0)", "@Durable(value = N, version = $1) @Suspends static void m(Out out)")
                .replaceAll("\\bM0\\b", "static void m()")
                .replaceAll("\\bM\\b", "@Durable(N) @Suspends static void m(Out out)")
                .replaceAll("\\bOut\\b", "Generator.Out<Object>")
                .replaceAll("\\bN\\b", '"' + name + '"')
                .replaceAll("\\bK\\b", name);
    }
}
