package dev.weft.compiler.weave.flow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.compiler.weave.code.Instructions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

class ControlFlowTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            mark(); return a; # a
            mark(); a = 1; return a + b; # b
            mark(); a++; return 0; # a
            while (a > 0) { b += a; mark(); a = value(); } return 0; # b
            try { mark(); a = 0; return a; } catch (Error e) { return a; } # a
            mark(); switch (value()) { case 1: return a; default: return b; } # a b
            if (test()) { mark(); throw new Error(); } return a + b; # ''
            """)
    void aVariableIsLiveIfSomePathReadsItBeforeWritingIt(String body, String expected) throws IOException {
        MethodNode method = Snippet.method(folder, "static int m(int a, int b) {" + body + "}");
        MethodInsnNode mark = Snippet.calls(method, "mark").get(0);

        BitSet live = new ControlFlow(method).liveness().apply(method.instructions.indexOf(mark));

        assertThat(live.stream()
                        .mapToObj(slot ->
                                Instructions.variable(method, slot, mark).orElseThrow().name)
                        .collect(Collectors.joining(" ")))
                .isEqualTo(expected);
    }

    @Test
    void aMonitorCoversItsBlockAndTheHandlersInsideIt() throws IOException {
        MethodNode method = Snippet.method(folder, """
                void m() {
                    mark();
                    try {
                        synchronized (this) { try { mark(); } catch (Error e) { mark(); } }
                    } catch (RuntimeException e) { mark(); }
                    mark();
                }""");

        Set<AbstractInsnNode> held = new ControlFlow(method).underMonitor();

        assertThat(Snippet.calls(method, "mark").stream().map(held::contains))
                .containsExactly(false, true, true, false, false);
    }
}
