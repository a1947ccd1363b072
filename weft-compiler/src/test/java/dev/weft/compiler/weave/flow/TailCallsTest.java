package dev.weft.compiler.weave.flow;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

class TailCallsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            int m() { return value(); } # value # true # true
            int m() { return test() ? value() : 0; } # value # true # true
            int m() { return value() + 1; } # value # false # false
            long m() { return value(); } # value # false # false
            int m() { try { return value(); } catch (Error e) { return 0; } } # value # false # false
            void m() { value(); } # value # false # true
            boolean m(int n) { return n == 0 || test(); } # test # false # true
            boolean m() { return !test(); } # test # false # false
            """)
    void aTailCallLeavesNothingToDo(String declaration, String callee, boolean inBytecode, boolean inSource)
            throws IOException {
        MethodNode method = Snippet.method(folder, declaration);
        MethodInsnNode call = Snippet.calls(method, callee).get(0);

        assertThat(TailCalls.isTail(method, call, false)).isEqualTo(inBytecode);
        assertThat(TailCalls.passesResultOn(method, call)).isEqualTo(inSource);
    }
}
