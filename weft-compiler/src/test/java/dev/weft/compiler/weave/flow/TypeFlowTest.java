package dev.weft.compiler.weave.flow;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

class TypeFlowTest {
    @TempDir
    Path folder;

    @Test
    void aWideLocalTakesTwoSlotsAndAWideOperandOneEntry() throws IOException {
        TypeFlow.State state = beforeValue("static long m(long a, String b) { return a + value(); }");

        assertThat(state.locals()).containsExactly(Opcodes.LONG, Opcodes.TOP, "java/lang/String");
        assertThat(state.stack()).containsExactly(Opcodes.LONG);
        assertThat(TypeFlow.compact(state.locals())).containsExactly(Opcodes.LONG, "java/lang/String");
    }

    @Test
    void branchesMeetAtTheTypeThatJavacWrote() throws IOException {
        TypeFlow.State state = beforeValue("static void m() { Number n; if (test()) n = 1; else n = 2L; value(); }");

        assertThat(state.locals()).containsExactly("java/lang/Number");
    }

    @Test
    void anObjectThatIsNotYetConstructedIsItsAllocation() throws IOException {
        TypeFlow.State state = beforeValue("static Object m() { return new StringBuilder(test() ? value() : 0); }");

        assertThat(state.stack())
                .hasSize(2)
                .allMatch(type -> type instanceof AbstractInsnNode insn && insn.getOpcode() == Opcodes.NEW);
    }

    private TypeFlow.State beforeValue(String declaration) throws IOException {
        MethodNode method = Snippet.method(folder, declaration);
        MethodInsnNode call = Snippet.calls(method, "value").get(0);
        return TypeFlow.before("Sample", method, call::equals).get(call);
    }
}
