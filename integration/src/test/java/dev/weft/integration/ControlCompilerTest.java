package dev.weft.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.regex.Pattern;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the compiler does with {@code @Deep} and {@code @Preemptible}, and what works without it. */
class ControlCompilerTest {
    private static final Pattern METHOD = Pattern.compile("@Suspends ((?:static )?\\w+ (m\\d+)\\((.*)\\) \\{\n)");

    @Property(tries = 8, seed = "3", shrinking = ShrinkingMode.OFF)
    void neitherMarkChangesWhatARandomProgramDoes(@ForAll long seed) {
        check(seed);
    }

    @Tag("stress")
    @Property(tries = 150, seed = "4", shrinking = ShrinkingMode.OFF)
    void neitherMarkChangesWhatManyMoreDo(@ForAll long seed) {
        check(seed);
    }

    private static void check(long seed) {
        String source = RandomProgram.source(seed);
        String preemptible = METHOD.matcher(source).replaceAll("@dev.weft.Preemptible @Suspends $1");
        // Each run first sinks to about the depth at which recursion moves to the heap.
        String deep = METHOD.matcher(source)
                .replaceAll(method -> "@dev.weft.control.Deep $1if (sink-- > 0) return $2("
                        + method.group(3).replaceAll("\\w+ (\\w+)", "$1") + ");\n")
                .replace("public class Generated {", "@dev.weft.Blocking\npublic class Generated { static int sink;")
                .replace("fuel = 20;", "fuel = 20; sink = " + (254 + (seed & 3)) + ";");
        assertThat(preemptible).contains("Preemptible");
        assertThat(deep).contains("control.Deep", "sink = ");
        try {
            Subject polled = new Subject(preemptible);
            polled.assertSameTraceSuspending(polled.plain().woven());
            Subject sunk = new Subject(deep);
            assertThat(sunk.plain().woven().run("Driver$Direct")).isEqualTo(sunk.expected());
        } catch (AssertionError | RuntimeException | LinkageError e) {
            throw new AssertionError("This program fails once it is marked:\n" + source, e);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            @Deep int f(int n) { return g(n); } int g(int n) { return f(n); } | Mark g @Deep too
            @Deep @Suspends int f(int n) { return f(n); }                     | cannot also be @Deep
            @Deep synchronized int f(int n) { return f(n); }                  | cannot be synchronized
            @Deep int f(int n) { synchronized (this) { return f(n); } }       | inside synchronized
            @Deep void f() { Weft.yieldNow(); }                               | f is a plain method
            @Preemptible void f() { while (true) {} }                         | Mark it @Suspends too
            """)
    void misuseIsAnErrorOnItsLine(String members, String message) {
        String source = "import dev.weft.*; import dev.weft.control.*;\npublic class Misuse {\n" + members + "\n}";
        assertThatThrownBy(() -> Javac.withPlugin(List.of(source)))
                .hasMessageContainingAll("Misuse.java:3: error", message);
    }

    @Test
    void deepRecursionCrossesClassesThatWereWovenFromTheirClassFiles() {
        Program program = Javac.plain(List.of("""
                import dev.weft.control.Deep;
                public class Ping {
                    @Deep static int down(int n) { return n == 0 ? 0 : 1 + Pong.down(n - 1); }
                    public static void main(String[] args) { System.out.println(down(400_000)); }
                }
                """, """
                public class Pong {
                    @dev.weft.control.Deep static int down(int n) { return 1 + Ping.down(n - 1); }
                }
                """));
        assertThat(program.woven().run("Ping")).isEqualTo("400000\n");
    }

    @Test
    void deepOverloadsMayDifferByALastInt() {
        Program program = Javac.withPlugin(List.of("""
                import dev.weft.control.Deep;
                public class Overloads {
                    @Deep static int count(int n) { return count(n, 0); }
                    @Deep static int count(int n, int sum) { return n == 0 ? sum : count(n - 1, sum + 1); }
                    public static void main(String[] args) { System.out.println(count(400_000)); }
                }
                """));

        assertThat(program.run("Overloads")).isEqualTo("400000\n");
    }

    @Test
    void stackfulBodiesNeedNoCompilerAndAResetSaysThatItDoes() {
        Program program = Javac.plain(List.of("""
                import dev.weft.*;
                public class Unwoven {
                    public static void main(String[] args) {
                        Generator.stackful(java.util.List.of(1, 2)::forEach).forEach(System.out::println);
                        try (var doubler = Coroutine.<Integer, Integer>stackful((fiber, n) -> fiber.yield(2 * n))) {
                            System.out.println(doubler.resume(21));
                        }
                        try {
                            dev.weft.control.Control.reset(prompt -> 0);
                        } catch (IllegalStateException e) {
                            System.out.println(e.getMessage());
                        }
                    }
                }
                """));
        assertThat(program.run("Unwoven")).startsWith("1\n2\n42\n").contains("without weft-compiler");
    }
}
