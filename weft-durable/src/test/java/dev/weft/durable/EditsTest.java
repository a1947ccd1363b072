package dev.weft.durable;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.Generator;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A table of edits. Each generator is compiled, run to its first yield and saved in one JVM; then edited, compiled again
 * without {@code -g}, and loaded in another, which has never run it and is not told which class it is in.
 */
class EditsTest {
    /**
     * @param before the members of a class; {@code M} stands for the head of its durable method
     * @param builder what the second JVM's builder is told; {@code K} stands for the class, and {@code N} for the name
     * @param outcome the remaining elements, or part of the refusal
     */
    private record Edit(String name, String before, String after, String builder, String outcome) {}

    private static final String XY = "M { int x = 1; String y = \"b\"; out.yield(\"p\"); end: out.yield(y + x); }";
    private static final String ITEM =
            "record Item(String name, int n) {} M { Item i = new Item(\"a\", 2); out.yield(\"p\"); end: out.yield(i); }";
    private static final String HELPER =
            "M { int n = h(out); out.yield(n); } @Durable(N + \"h\") @Suspends static int h(Out out) { out.yield(\"p\"); return 4; }";

    private static final List<Edit> EDITS = List.of(
            new Edit("nothing", XY, XY, "", "[b1]"),
            new Edit(
                    "statements added before and after",
                    XY,
                    "M { Math.abs(1); int x = 7; x++; String y = \"c\"; out.yield(\"new\"); out.yield(\"p\"); x *= 10; end: out.yield(y + x); }",
                    "",
                    "[b10]"),
            new Edit(
                    "locals reordered",
                    XY,
                    "M { String y = \"c\"; long pad = 9; int x = 7; out.yield(\"p\"); end: out.yield(y + x); }",
                    "",
                    "[b1]"),
            new Edit("a local removed", XY, "M { String y = \"c\"; out.yield(\"p\"); end: out.yield(y); }", "", "[b]"),
            new Edit(
                    "a local removed with its class",
                    "record Gone() {} M { Gone g = new Gone(); out.yield(\"p\"); }",
                    "M { out.yield(\"p\"); out.yield(\"on\"); }",
                    "",
                    "[on]"),
            new Edit(
                    "later steps added",
                    XY,
                    "M { int x = 1; String y = \"b\"; out.yield(\"p\"); out.yield(\"more\"); end: out.yield(y + x); }",
                    "",
                    "[more, b1]"),
            new Edit(
                    "lambdas and methods added",
                    XY,
                    "static Runnable r = () -> {}; @Suspends static void a(Out out) { out.yield(0); } M { int x = 1; String y = \"b\"; out.yield(\"p\"); String z = y; end: out.yield(Optional.of(x).map(v -> z + v).get()); }",
                    "",
                    "[b1]"),
            new Edit(
                    "the method renamed and moved",
                    XY,
                    "M0 {} static class Elsewhere { @Durable(N) @Suspends static void moved(Out out) { int x = 0; String y = null; out.yield(\"p\"); end: out.yield(y + x); } }",
                    "",
                    "[b1]"),
            new Edit(
                    "a dead local is now read",
                    "M { int x = 5; String y = null; out.yield(\"p\"); }",
                    "M { int x = 0; String y = \"c\"; out.yield(\"p\"); end: out.yield(y + x); }",
                    "",
                    "[null5]"),
            new Edit(
                    "another implementation is assigned",
                    "M { List<Integer> l = new LinkedList<>(List.of(3)); out.yield(\"p\"); }",
                    "M { List<Integer> l = new ArrayList<>(); out.yield(\"p\"); end: out.yield(l); }",
                    "",
                    "[[3]]"),
            new Edit(
                    "wrapped in try and a loop",
                    XY,
                    "M { int x = 1; String y = \"c\"; try { while (x < 3) { out.yield(\"p\"); x++; } } finally { y += \"!\"; } end: out.yield(y + x); }",
                    "",
                    "[p, b!3]"),
            new Edit(
                    "a loop's source and body changed",
                    "M { for (String s : List.of(\"a\", \"b\")) out.yield(s); }",
                    "M { for (String s : Set.of(\"z\")) out.yield(s + s); }",
                    "",
                    "[bb]"),
            new Edit(
                    "a new local is needed",
                    XY,
                    "M { int x = 1, z = 2; out.yield(\"p\"); end: out.yield(x + z); }",
                    "",
                    "at \"p\": the local z is new"),
            new Edit(
                    "a new local is supplied",
                    XY,
                    "M { int x = 1; long z = 2; out.yield(\"p\"); end: out.yield(x + z); }",
                    ".migrateLocal(N, \"z\", old -> old.<Integer>get(\"x\") * 10)",
                    "[11]"),
            new Edit(
                    "a migration gives the wrong type",
                    XY,
                    "M { int z = 2; out.yield(\"p\"); end: out.yield(z); }",
                    ".migrateLocal(N, \"z\", old -> \"text\")",
                    "gave a java.lang.String for a int"),
            new Edit(
                    "a needed local is retyped",
                    XY,
                    "M { long x = 1; out.yield(\"p\"); end: out.yield(x); }",
                    "",
                    "the local x was int and is now long"),
            new Edit(
                    "a retyped local is supplied",
                    XY,
                    "M { long x = 7; out.yield(\"p\"); end: out.yield(x); }",
                    ".migrateLocal(N, \"x\", old -> old.get(\"x\"))",
                    "[1]"),
            new Edit(
                    "a type argument changed",
                    "M { List<String> l = List.of(); out.yield(\"p\"); }",
                    "M { List<Long> l = List.of(); out.yield(\"p\"); end: out.yield(l); }",
                    "",
                    "was java.util.List<java.lang.String> and is now java.util.List<java.lang.Long>"),
            new Edit(
                    "a loop is new",
                    XY,
                    "M { for (int k : new int[2]) out.yield(\"p\"); }",
                    "",
                    "the loop \"for k\" is new"),
            new Edit(
                    "the label is lost",
                    XY,
                    XY.replace("\"p\"", "\"q\""),
                    "",
                    "at \"p\": the method no longer has that label; it has \"q\", \"end\""),
            new Edit(
                    "a lost label has a successor",
                    XY,
                    XY.replace("\"p\"", "\"q\""),
                    ".migrateLabel(N, \"p\", \"q\")",
                    "[b1]"),
            new Edit(
                    "the label is on another call",
                    XY,
                    "M { p: h(out); } @Suspends static void h(Out out) {}",
                    "",
                    "the call was to Generator.Out.yield, and is now to"),
            new Edit("the method is gone", XY, "M0 {}", "", "no @Durable method is named"),
            new Edit("a helper's result changed with its caller", HELPER, HELPER.replace("int ", "long "), "", "[4]"),
            new Edit(
                    "the caller now calls another helper",
                    HELPER,
                    HELPER.replace("int n = h(out)", "h: ; int n = g(out)")
                            + "@Suspends static int g(Out out) { return 0; }",
                    "",
                    "and is now to"),
            new Edit(
                    "fields reordered and removed",
                    ITEM.replace("int n", "int n, long gone").replace("2)", "2, 3)"),
                    ITEM.replace("String name, int n", "int n, String name").replace("\"a\", 2", "0, \"\""),
                    "",
                    "[Item[n=2, name=a]]"),
            new Edit(
                    "a field is new",
                    ITEM,
                    ITEM.replace("int n", "int n, int size").replace("2)", "2, 3)"),
                    "",
                    "the field size of"),
            new Edit(
                    "a new field is supplied",
                    ITEM,
                    ITEM.replace("int n", "int n, int size").replace("2)", "2, 3)"),
                    ".migrateField(K.Item.class, \"size\", old -> old.<String>get(\"name\").length())",
                    "[Item[name=a, n=2, size=1]]"),
            new Edit(
                    "a removed field told two keys apart",
                    "record Key(int a, int b) {} M { var m = Map.of(new Key(1, 1), 1, new Key(1, 2), 2); out.yield(\"p\"); }",
                    "record Key(int a) {} M { var m = Map.of(new Key(1), 1); out.yield(\"p\"); end: out.yield(m); }",
                    "",
                    "keys of a stored Map are now equal"),
            new Edit(
                    "a removed field told two elements apart",
                    "record Key(int a, int b) {} M { var s = new HashSet<>(List.of(new Key(1, 1), new Key(1, 2))); out.yield(\"p\"); }",
                    "record Key(int a) {} M { var s = new HashSet<Key>(); out.yield(\"p\"); end: out.yield(s); }",
                    "",
                    "keys of a stored HashSet are now equal"),
            new Edit("a field is retyped", ITEM, ITEM.replace("int n", "long n"), "", "was int and is now long"),
            new Edit(
                    "a class is renamed",
                    ITEM,
                    ITEM.replace("Item", "Line"),
                    ".migrateClass(K.class.getName() + \"$Item\", K.Line.class)",
                    "[Line[name=a, n=2]]"),
            new Edit(
                    "an enum lost the constant",
                    "enum E {A, B} M { E e = E.B; out.yield(\"p\"); }",
                    "enum E {A} M { E e = E.A; out.yield(\"p\"); end: out.yield(e); }",
                    "",
                    "no longer has the constant B"));

    @TempDir
    Path folder;

    @TestFactory
    Stream<DynamicTest> edits() throws Exception {
        String saved = folder.toString();
        Build.of(folder.resolve("before"), "Main", program(false), "-g").run("Main", saved);
        Map<String, String> outcomes = Build.of(folder.resolve("after"), "Main", program(true), "-g:none")
                .run("Main", saved)
                .lines()
                .collect(Collectors.toMap(line -> line.split(" ", 2)[0], line -> line.split(" ", 2)[1]));
        return EDITS.stream()
                .map(edit -> DynamicTest.dynamicTest(edit.name, () -> {
                    String outcome = outcomes.get("C" + EDITS.indexOf(edit));
                    if (edit.outcome.startsWith("[")) {
                        assertThat(outcome).isEqualTo(edit.outcome);
                    } else {
                        assertThat(outcome).startsWith("Cannot load: ").contains(edit.outcome);
                    }
                }));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLocalThatAnEarlierLoadLackedIsNotPassedOffAsZero(boolean copied) throws Exception {
        List<String> bodies = List.of(
                "out.yield(\"p\"); out.yield(\"q\");",
                "int x = 5; out.yield(\"p\"); out.yield(\"q\");",
                "int x = 5; out.yield(\"q\"); out.yield(x);");
        byte[] bytes = null;
        for (String body : bodies) {
            String source = expand(
                    "import dev.weft.*; import dev.weft.durable.*; public class K { public static"
                            + " Generator<Object> start() { return Generator.of(K::m); } M { " + body + " } }",
                    "Gap");
            try (var loader = Build.of(folder.resolve("v" + bodies.indexOf(body)), "Gap", source)
                    .load()) {
                Class<?> type = loader.loadClass("Gap");
                Snapshots snapshots = Snapshots.builder().allow(type).build();
                byte[] stored = bytes;
                if (body.equals(bodies.get(2))) {
                    assertThatThrownBy(() -> snapshots.load(stored)).hasMessageContaining("the local x is new");
                } else {
                    Generator<?> generator = stored == null
                            ? (Generator<?>) type.getMethod("start").invoke(null)
                            : snapshots.load(stored);
                    generator.next();
                    bytes = snapshots.save(copied ? generator.copy() : generator);
                }
            }
        }
    }

    private static String program(boolean edited) {
        StringBuilder classes = new StringBuilder();
        StringBuilder main = new StringBuilder();
        for (Edit edit : EDITS) {
            String name = "C" + EDITS.indexOf(edit);
            String members = edited ? edit.after : edit.before;
            String builder = "Snapshots.builder()"
                    + (members.matches("(record|enum).*") ? ".allow(K.class.getDeclaredClasses())" : "");
            classes.append(expand("class K { " + members + " }\n", name));
            main.append(expand(
                    edited
                            ? "load(N, " + builder + edit.builder + ".build(), args[0]);\n"
                            : "save(N, " + builder + ".build(), args[0], Generator.of(out -> K.m(out)));\n",
                    name));
        }
        return """
                import dev.weft.*; import dev.weft.durable.*; import java.nio.file.*; import java.util.*;
                %s
                public class Main {
                  public static void main(String[] args) throws Exception { %s }
                  static void save(String name, Snapshots snapshots, String folder, Generator<Object> generator) throws Exception {
                    generator.next();
                    Files.write(Path.of(folder, name), snapshots.save(generator));
                  }
                  static void load(String name, Snapshots snapshots, String folder) throws Exception {
                    try {
                      Generator<Object> generator = snapshots.load(Files.readAllBytes(Path.of(folder, name)));
                      System.out.println(name + " " + generator.stream().toList());
                    } catch (SnapshotException e) {
                      System.out.println(name + " " + e.getMessage());
                    }
                  }
                }""".formatted(classes, main);
    }

    private static String expand(String text, String name) {
        return text.replaceAll("\\bM0\\b", "static void m()")
                .replaceAll("\\bM\\b", "@Durable(N) @Suspends static void m(Out out)")
                .replaceAll("\\bOut\\b", "Generator.Out<Object>")
                .replaceAll("\\bN\\b", '"' + name + '"')
                .replaceAll("\\bK\\b", name);
    }
}
