package dev.weft.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.integration.tools.Workspace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A for-each over a call must do what it would as the whole body of a try-with-resources. Each way out of a loop is put in
 * each kind of statement, in plain and in suspending code, with a generator whose clean-up succeeds and one whose fails.
 */
class LoopClosingTest {
    private static final List<String> BODIES = List.of(
            "log(x);",
            "if (x == 2) { log(x); break; }",
            "log(x); break;",
            "if (x == 1) { log(x); continue; } if (x == 3) log(0); break;",
            "if (x == 2) return x + log(5);",
            "return log(x);",
            "if (x == 2) break all;",
            "if (x == 2) throw new ArithmeticException(\"body\");",
            "try { if (x == 2) return log(x); } catch (RuntimeException e) { log(\"inner\", e); }",
            "try { if (x == 2) break; } finally { log(\"inner finally\"); }",
            "try (Resource inner = new Resource()) { if (x == 2) return 1L; }",
            "switch (x) { case 1: continue; case 2: case 3: } break;",
            "switch (x * 100) { case 100: continue; case 200: break; case 9000: log(0); } break;",
            "for (int i = 0; i < x; i++) log(i); break;",
            "synchronized (new Object()) { if (x == 2) return 3; }",
            "any = x; if (x == 2) break;",
            "<for (int y : numbers()) { if (x + y == 3) break; if (x + y == 4) return y; }>",
            "<for (int y : numbers()) { if (y == 2) throw new ArithmeticException(\"nested\"); }>");

    private static final List<String> SURROUNDINGS = List.of(
            "%s",
            "%s log(any);",
            "try { %s } catch (RuntimeException e) { log(\"outer\", e, any); }",
            "try { %s } finally { log(\"outer finally\"); }",
            "try (Resource outer = new Resource()) { try { %s } catch (Error e) { log(e); } }",
            "synchronized (LOCK) { %s }",
            "for (double turn = 0; turn < 2; turn++) %s",
            "if (any != null) %s else log(1);");

    /** Loops that are left with operands, and an object not yet constructed, on the stack. */
    private static final List<String> EXPRESSIONS = List.of(
            "log(7L, switch (log(0)) { default -> { <for (int x : numbers()) { if (x == 2) yield x; }> yield 0; } });",
            "log(new String(switch (log(0)) { default -> { <for (int x : numbers()) { if (x == 9) log(1); break; }>"
                    + " yield \"made\"; } }));");

    private static final String SUPPORT = """
            import dev.weft.*;
            import java.util.*;

            public class Loops {
                static final Object LOCK = new Object();
                static boolean failing;
                static Generator.Out<Object> pauses;

                static class Resource implements AutoCloseable {
                    public void close() { log("resource closed"); }
                }

                static int log(Object... values) {
                    for (Object value : values) {
                        System.out.print(value + (value instanceof Throwable t ? List.of(t.getSuppressed()) + " " : " "));
                    }
                    System.out.println();
                    return 1;
                }

                static Generator<Integer> numbers() {
                    return Generator.of(out -> {
                        try {
                            for (int n = 1; n <= 3; n++) out.yield(n);
                        } finally {
                            log("generator closed", Thread.holdsLock(LOCK));
                            if (failing) throw new IllegalStateException("clean-up");
                        }
                    });
                }

                public static void main(String[] args) {
                    for (boolean each : List.of(false, true)) {
                        failing = each;
                        Generator.of(out -> { pauses = out; run(); }).forEach(Loops::log);
                    }
                }
            """;

    private static String expected = "";

    @BeforeAll
    static void runTheExplicitForm() {
        expected = Javac.withPlugin(List.of(source(true))).run("Loops");
        assertThat(expected).contains("generator closed true", "body[java.lang.IllegalStateException: clean-up]");
    }

    @Test
    void underThePlugIn() {
        assertSameTrace(Javac.withPlugin(List.of(source(false)), "-g:none"));
    }

    @Test
    void underTheWeaver() {
        assertSameTrace(Javac.plain(List.of(source(false)), "-g").woven());
    }

    @Test
    void fromEclipsesCompiler(@TempDir Path temporary) throws Exception {
        var work = new Workspace(temporary);
        Path file = work.write("Loops.java", source(false));
        Path ecj = Workspace.downloaded("ecj");
        work.java("-jar", ecj, "-17", "-nowarn", "-proc:none", "-cp", Workspace.CORE, "-d", "out", file)
                .output();

        assertSameTrace(Program.read(work.resolve("out")).woven());
    }

    private static String byHand(String statements) {
        return SUPPORT + "static void run() {\n" + statements + "\nlog(\"left\"); } }";
    }

    @Test
    void aLoopWrittenByHandClosesNothingHoweverItIsCompiled() {
        String lines = byHand("""
                Iterator<Integer> all = numbers().iterator();
                while (all.hasNext()) {
                    if (all.next() == 2) break;
                }""");
        String oneLine = byHand("""
                for (var all = numbers().iterator(); all.hasNext(); ) { if (all.next() == 2) break; }
                for (int x : IntGenerator.of(out -> {})) log(x);""");

        assertThat(List.of(
                        Javac.plain(List.of(lines)).woven(),
                        Javac.withPlugin(List.of(lines)),
                        Javac.withPlugin(List.of(oneLine)),
                        Javac.withPlugin(List.of(oneLine), "-g")))
                .allSatisfy(program ->
                        assertThat(program.run("Loops")).contains("left").doesNotContain("closed"));
        assertThatThrownBy(() -> Javac.withPlugin(List.of(oneLine), "-g:none"))
                .hasMessageContaining("Put the generator in a variable");
    }

    private static void assertSameTrace(Program program) {
        String[] actual = program.run("Loops").split("(?m)^(?=case )");
        String[] wanted = expected.split("(?m)^(?=case )");
        assertThat(actual).hasSameSizeAs(wanted);
        for (int i = 0; i < wanted.length; i++) {
            assertThat(actual[i]).isEqualTo(wanted[i]);
        }
    }

    private static String source(boolean explicit) {
        var methods = new StringBuilder();
        var run = new StringBuilder("@Suspends static void run() {");
        var statements = new ArrayList<>(EXPRESSIONS);
        for (String surrounding : SURROUNDINGS) {
            for (String body : BODIES) {
                statements.add(surrounding.formatted("<for (int x : numbers()) { " + body + " }>"));
            }
        }
        int count = 0;
        for (String statement : statements) {
            for (boolean suspends : List.of(false, true)) {
                String code = suspends && !statement.contains("synchronized (LOCK)")
                        ? statement.replace("numbers()) {", "numbers()) { pauses.yield(\"pause\");")
                        : statement;
                String name = "case" + count++;
                methods.append("%s static long %s() { log(\"case %s\"); Object any = \"\"; all: { %s } return 0; }\n"
                        .formatted(suspends ? "@Suspends" : "", name, code.replace('"', '\''), expand(code, explicit)));
                run.append("try { log(%s()); } catch (RuntimeException e) { log(e); }\n".formatted(name));
            }
        }
        return SUPPORT + methods + run + "}}";
    }

    /** Angle brackets mark the loops. */
    private static String expand(String code, boolean explicit) {
        return explicit
                ? code.replaceAll(
                                "<for \\(int (.) : numbers\\(\\)\\)", "try (var $1s = numbers()) { for (int $1 : $1s)")
                        .replace("}>", "} }")
                : code.replace("<for", "for").replace("}>", "}");
    }
}
