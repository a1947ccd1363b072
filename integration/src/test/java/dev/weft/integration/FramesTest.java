package dev.weft.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.compiler.model.WeaveException;
import dev.weft.compiler.weave.WeaveResult;
import dev.weft.compiler.weave.Weaver;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.commons.CodeSizeEvaluator;
import org.objectweb.asm.tree.ClassNode;

/** What a trace cannot show: what frames hold, how large methods grow, and what the weaver reads. */
class FramesTest {
    /** HotSpot's {@code FreqInlineSize}: it inlines no hot method with more bytes of code. */
    private static final int INLINE_LIMIT = 325;

    private static final String MERGE = """
            static class Base { static { if (true) throw new Error("loaded by the weaver"); } void use() {} }
            static class Left extends Base {}
            static class Right extends Base {}
            @Suspends static void merge(boolean left, Generator.Out<String> out) {
                Base base = left ? new Left() : new Right();
                out.yield("");
                base.use();
            }
            """;

    @Test
    void deadLocalsAreNotSaved() {
        Program plain = Javac.plain(source("""
                @Suspends static long branches(boolean which, Generator.Out<String> out) {
                    long kept = System.nanoTime();
                    String spent = "x" + kept;
                    if (which) { double one = 1; kept += one; } else { String other = spent; kept += other.length(); }
                    out.yield(spent);
                    return kept;
                }
                """), "-g");

        WeaveResult woven = new Weaver(plain.resolver()).weave(plain.classes().get("Sample"));

        assertThat(woven.methods().get(0).points().get(0).saved()).containsExactly("long kept");
    }

    @Test
    void anObjectIsCollectableAfterItsLastUse() {
        List<String> source = source("""
                static java.lang.ref.WeakReference<Object> weak;
                @Suspends static void hold(Object argument, Generator.Out<String> out) {
                    weak = new java.lang.ref.WeakReference<>(argument);
                    out.yield("live");
                    argument.hashCode();
                    out.yield("dead");
                    out.yield("end");
                }
                public static void main(String[] args) {
                    try (Generator<String> steps = Generator.of(out -> hold(new Object(), out))) {
                        for (String step : steps) {
                            System.gc();
                            System.out.println(step + " " + weak.refersTo(null));
                        }
                    }
                }
                """);

        assertThat(Javac.withPlugin(source, "-g").run("Sample")).isEqualTo("live false\ndead true\nend true\n");
    }

    @Test
    void aCommonSuperclassIsFoundWithoutLoadingClasses() throws ClassNotFoundException {
        for (Program woven : List.of(
                Javac.withPlugin(source(MERGE)), Javac.plain(source(MERGE)).woven())) {
            Class<?> verified = Class.forName("Sample", true, woven.load());
            assertThat(verified.getDeclaredMethods())
                    .anyMatch(method -> method.getName().startsWith("resume$weft"));
        }
    }

    @Test
    void aMissingTypeIsNamed() {
        Program incomplete = Javac.plain(source(MERGE)).without("Sample$Base");

        assertThatThrownBy(incomplete::woven)
                .isInstanceOf(WeaveException.class)
                .hasMessageMatching("(?s).*Sample.Base.*");
    }

    @Test
    void aMethodThatOutgrowsTheJvmLimitIsAnErrorThatNamesIt() {
        List<String> source = source("@Suspends static void enormous(Generator.Out<String> out, String text) {\n"
                + "out.yield(text);\n".repeat(9000) + "}");
        Program plain = Javac.plain(source);

        assertThatThrownBy(() -> Javac.withPlugin(source))
                .isInstanceOf(Javac.Rejected.class)
                .hasMessageContainingAll("enormous", "64 KB");
        assertThatThrownBy(plain::woven)
                .isInstanceOf(WeaveException.class)
                .hasMessageContainingAll("enormous", "64 KB");
    }

    @Test
    void hundredsOfPointsAndLocalsFitInOneMethod() {
        String declarations = numbered(300, "long v%1$d = %1$d;");
        String sum = numbered(300, " + v%d");
        List<String> source = source("""
                @Suspends static void wide(Generator.Out<Long> out) { %s out.yield(0L); out.yield(0 %s); }
                @Suspends static void lengthy(Generator.Out<Long> out, long n) { %s }
                public static void main(String[] args) {
                    System.out.println(Generator.<Long>of(Sample::wide).stream().toList());
                    System.out.println(Generator.<Long>of(out -> lengthy(out, 1)).stream().mapToLong(n -> n).sum());
                }
                """.formatted(declarations, sum, "out.yield(n++);".repeat(400)));

        assertThat(Javac.withPlugin(source).run("Sample")).isEqualTo("[0, 44850]\n80200\n");
    }

    @Test
    void aSmallMethodStaysSmallEnoughToInline() {
        Program woven = Javac.withPlugin(source("""
                record Node(Node left, String value, Node right) {}
                @Suspends static void walk(Node node, Generator.Out<String> out) {
                    if (node.left() != null) walk(node.left(), out);
                    out.yield(node.value());
                    if (node.right() != null) walk(node.right(), out);
                }
                """));
        var type = new ClassNode();
        new ClassReader(woven.classes().get("Sample")).accept(type, 0);

        assertThat(type.methods).allSatisfy(method -> {
            var size = new CodeSizeEvaluator(null);
            method.accept(size);
            assertThat(size.getMinSize()).as(method.name).isLessThan(INLINE_LIMIT);
        });
    }

    @Test
    void aStackTraceKeepsNamesAndLinesAfterAResume() {
        List<String> source = source("""
                @Suspends static void inner(Generator.Out<String> out) {
                    out.yield("");
                    throw new IllegalStateException();
                }
                public static void main(String[] args) {
                    try {
                        Generator.<String>of(Sample::inner).forEach(text -> {});
                    } catch (IllegalStateException e) {
                        System.out.print(e.getStackTrace()[0]);
                    }
                }
                """);

        assertThat(Javac.withPlugin(source).run("Sample")).isEqualTo("Sample.inner(Sample.java:5)");
    }

    private static String numbered(int count, String format) {
        return IntStream.range(0, count).mapToObj(format::formatted).collect(Collectors.joining());
    }

    private static List<String> source(String members) {
        return List.of("import dev.weft.*;\npublic class Sample {\n" + members + "}\n");
    }
}
