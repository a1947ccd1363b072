package dev.weft.compiler.weave.flow;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.objectweb.asm.tree.MethodNode;

class LoopTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            for (int i = 0; i < a.length; i++) n += a[i]; # true # true
            for (int i = 0; i < n - 1; i++) a[i] = Math.abs(i); # true # true
            for (long i = 0; i < 2L * n; i++) a[0] += i; # true # true
            for (long i = 0; i < n; i += 2) a[0] = 0; # true # false
            for (int i = 0; i < 2L * n; i++) a[0] = 0; # true # false
            for (int i = 0; i < n; i += 2) a[i] = 0; # true # false
            for (int i = 0; i < n; i++) n -= a[i]; # true # false
            for (int i = 0; i < n; i++) mark(); # false # true
            while (n-- > 0) a = new int[n]; # false # false
            """)
    void aLoopIsMeasured(String body, boolean bounded, boolean counted) throws IOException {
        List<Loop> loops = Loop.findAll(Snippet.method(folder, "void m(int[] a, int n) {" + body + "}"));

        assertThat(loops).hasSize(1);
        assertThat(loops.get(0).boundedCost() != Loop.UNBOUNDED).as("bounded").isEqualTo(bounded);
        assertThat(loops.get(0).countedTest().isPresent()).as("counted").isEqualTo(counted);
    }

    @Test
    void aLoopAroundAnotherIsUnbounded() throws IOException {
        MethodNode method = Snippet.method(folder, "void m(int n) { while (n-- > 0) for (int i = 0; i < n; i++) {} }");

        assertThat(Loop.findAll(method).stream().map(loop -> loop.boundedCost() == Loop.UNBOUNDED))
                .containsExactly(false, true);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            for (Object each : all) mark(); # 1
            for (Object one : all) for (Object other : all) mark(); # 2
            for (var each = all.iterator(); each.hasNext(); ) each.next(); # 0
            for (int each : new int[1]) mark(); # 0
            """)
    void onlyAHiddenIteratorMakesAForEachLoop(String body, int count) throws IOException {
        assertThat(ForEachLoop.findAll(Snippet.method(folder, "void m(Iterable<?> all) {" + body + "}")))
                .hasSize(count);
    }
}
