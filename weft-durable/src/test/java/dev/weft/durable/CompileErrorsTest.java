package dev.weft.durable;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class CompileErrorsTest {
    @TempDir
    Path folder;

    static Stream<Arguments> mistakes() {
        return Stream.of(
                arguments(
                        method("run.step(\"a\", k -> 1); run.step(\"a\", k -> 2);"),
                        "have the label \"a\"",
                        "again: step(...)"),
                arguments(
                        method("try { } finally { run.step(\"a\", k -> 1); }"),
                        "cannot suspend in finally",
                        "catch (Throwable e)"),
                arguments(
                        method("int n = 1; n += run.step(\"a\", k -> 1);"),
                        "middle of an expression",
                        "var value = step(...)"),
                arguments(
                        method("var r = new java.io.StringReader(\"\"); try (r) { run.step(\"a\", k -> 1); }"),
                        "has no name",
                        "try (var r = resource)"),
                arguments(
                        method("SuspendingRunnable<?> r = () -> run.step(\"a\", k -> 1);"),
                        "A lambda in Bad calls Run.step",
                        "not in a lambda"),
                arguments(
                        method(
                                "if (false) Weft.yieldNow(); Weft.<String>await(new java.util.concurrent.CompletableFuture<>());"
                                        + " if (false) { x: Weft.<String>await(new java.util.concurrent.CompletableFuture<>()); }"),
                        "cannot be told apart",
                        "Remove any that can never run"),
                arguments(
                        "@Suspends static void m(Run run) { run.step(\"a\", k -> 1); }",
                        "Bad.m calls Run.step but is not @Durable",
                        "that mark"),
                arguments("@Durable static void m() {}", "@Durable belongs on a @Suspends method", "has a body"),
                arguments(
                        "@Durable @Suspends void m() {} @Durable @Suspends void m(int i) {}",
                        "also stored as \"Bad.m\"",
                        "@Durable(\"...\")"),
                arguments(
                        "Object o = new Object() { @Durable @Suspends void m() {} };",
                        "no lasting name",
                        "@Durable(\"m\")"),
                arguments(
                        method("Missing m = missing(); for (var x : m) if (x instanceof Gone g) run.step(g, k -> 1);"),
                        "cannot find symbol",
                        "Missing"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("mistakes")
    void isRefusedWithTheFix(String members, String problem, String fix) throws IOException {
        assertThat(compile(members).errors().replaceAll("\\s+", " ")).contains("Bad.java:2", problem, fix);
    }

    @Test
    void aLayoutThatCannotBeForecastNeedsTheTable() throws IOException {
        String members = method(
                "Object o = run; if (!(o instanceof Run r)) { while (true) {} } int n = 1; run.step(\"a\", k -> n);");
        assertThat(compile(members).errors()).contains("cannot be sure where javac keeps", "Compile with -g");
        assertThat(compile(members, "-g").errors()).isEmpty();
    }

    private Build compile(String members, String... options) throws IOException {
        return Build.of(
                folder, "Bad", "import dev.weft.*; import dev.weft.durable.*;\nclass Bad { " + members + " }", options);
    }

    private static String method(String body) {
        return "@Durable @Suspends static void m(Run run) throws Exception { " + body + " }";
    }
}
