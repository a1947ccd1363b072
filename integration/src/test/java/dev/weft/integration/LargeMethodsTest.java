package dev.weft.integration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.integration.tools.Outcome;
import dev.weft.integration.tools.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.commons.CodeSizeEvaluator;
import org.objectweb.asm.tree.ClassNode;

/** Methods with many suspension points and many locals, whose points share the code that saves and restores them. */
class LargeMethodsTest {
    /** The ways in which a method comes to have {@code n} points and {@code n} locals. */
    enum Shape {
        DECLARED_FIRST(n -> each(n, "long v%1$d = %1$d;") + each(n, "v%1$d += step(v%1$d, out);")),
        DECLARED_ONE_BY_ONE(n -> each(n, "long v%1$d = step(%1$d, out);")),
        ASSIGNED_IN_REVERSE(n -> each(n, "long v%d;")
                + IntStream.range(0, n)
                        .mapToObj(i -> "v" + (n - 1 - i) + " = step(" + i + ", out);")
                        .collect(Collectors.joining())),
        DYING_ONE_BY_ONE(
                n -> each(n, "String s%1$d = \"\" + %1$d;") + each(n, "long v%1$d = step(1, out) + s%1$d.length();")),
        WITH_INNER_SCOPES(n -> each(n, "long v%1$d = %1$d;")
                + each(n, "try { double d = v%1$d; v%1$d = step(2, out) + (long) d; } catch (Error e) { v%1$d = 0; }"));

        @SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
        private final IntFunction<String> body;

        Shape(IntFunction<String> body) {
            this.body = body;
        }

        List<String> source(int n) {
            return List.of(sample("""
                    @Suspends static long step(long n, Generator.Out<Long> out) { if (out != null) out.yield(n); return 3 * n; }
                    @Suspends long large(Generator.Out<Long> out) { %s long hash = 0; %s return hash; }
                    @Blocking public static void main(String[] args) {
                        if (args.length == 0) System.out.print(new Sample().large(null));
                        else System.out.print(Generator.<Long>of(out -> out.yield(new Sample().large(out))).stream().reduce((a, b) -> b).get());
                    }
                    """.formatted(body.apply(n), each(n, "hash = 31 * hash + v%d;"))));
        }
    }

    @ParameterizedTest
    @EnumSource
    void codeGrowsWithPointsPlusLocals(Shape shape) {
        Program plain = Javac.plain(shape.source(80));
        Program woven = plain.woven();

        assertThat(woven.run("Sample", "suspending")).isEqualTo(plain.run("Sample"));
        // Twice the points and twice the locals would make four times the code, if it grew with their product.
        assertThat(codeSize(woven))
                .isLessThan(codeSize(Javac.plain(shape.source(40)).woven()) * 5 / 2);
    }

    @Test
    void sharedCodeKeepsNoObjectPastItsLastUseAndCanBeCopied() {
        Program program =
                Javac.withPlugin(List.of(sample("""
                static java.lang.ref.WeakReference<Object> weak;
                @Suspends static void large(Generator.Out<String> out) {
                    Object held = new Object();
                    weak = new java.lang.ref.WeakReference<>(held);
                    %s
                    out.yield("live");
                    held.hashCode();
                    for (String word : java.util.List.of("a", "b")) out.yield(word);
                    out.yield("" + (0 %s));
                }
                public static void main(String[] args) {
                    Generator<String> steps = Generator.of(Sample::large);
                    for (int i = 0; i < 2; i++) {
                        String step = steps.next();
                        System.gc();
                        System.out.println(step + " " + weak.refersTo(null));
                    }
                    System.out.println(steps.copy().stream().toList() + " " + steps.stream().toList());
                }
                """.formatted(each(100, "int v%1$d = %1$d;"), each(100, " + v%d")))));

        assertThat(program.run("Sample")).isEqualTo("live false\na true\n[b, 4950] [b, 4950]\n");
    }

    @Test
    void thereIsAWarningOnlyIfWeavingMakesAMethodTooLargeToCompile(@TempDir Path temporary) throws IOException {
        var work = new Workspace(temporary);
        Path source = work.write("Sample.java", sample("""
                @Suspends static void pause() {}
                @Suspends static void fits(long n) { %s }
                @Suspends static void grows(long n) { %s }
                @Suspends static void wasHuge(long n) { pause(); %s }
                """.formatted(
                        "pause();".repeat(100), "pause();".repeat(400), "n *= n;".repeat(2500))));

        Outcome compiled = work.compile("out", source);

        assertThat(compiled.status()).isZero();
        assertThat(compiled.err())
                .contains("Sample.java:5: warning: Sample.grows takes", "never compiles", "1 warning");
    }

    /** The bytes of code in all the methods of the class, helpers included. */
    private static int codeSize(Program program) {
        var type = new ClassNode();
        new ClassReader(program.classes().get("Sample")).accept(type, 0);
        var size = new CodeSizeEvaluator(null);
        type.methods.forEach(method -> method.instructions.accept(size));
        return size.getMinSize();
    }

    private static String each(int count, String format) {
        return IntStream.range(0, count).mapToObj(format::formatted).collect(Collectors.joining());
    }

    private static String sample(String members) {
        return "import dev.weft.*;\npublic class Sample {\n" + members + "}\n";
    }
}
