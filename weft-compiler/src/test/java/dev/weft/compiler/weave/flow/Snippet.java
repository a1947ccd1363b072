package dev.weft.compiler.weave.flow;

import dev.weft.compiler.javac.WeftPlugin;
import dev.weft.compiler.model.ClassFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import javax.tools.ToolProvider;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Compiles Java text with plain javac, so that the analyses are tested on the bytecode that they really meet. */
final class Snippet {
    private Snippet() {}

    /** The method {@code m} of a class that also has {@code mark()} and {@code value()} for it to call. */
    static MethodNode method(Path folder, String declaration) throws IOException {
        Path source = Files.writeString(folder.resolve("Sample.java"), """
                class Sample {
                    static void mark() {}
                    static int value() { return 1; }
                    static boolean test() { return true; }
                    %s
                }
                """.formatted(declaration));
        if (ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-g", "-proc:none", WeftPlugin.OFF, source.toString())
                != 0) {
            throw new AssertionError("Does not compile: " + declaration);
        }
        return ClassFiles.read(Files.readAllBytes(folder.resolve("Sample.class"))).methods.stream()
                .filter(method -> method.name.equals("m"))
                .findFirst()
                .orElseThrow();
    }

    /** The calls to methods of this name, in code order. */
    static List<MethodInsnNode> calls(MethodNode method, String name) {
        return Arrays.stream(method.instructions.toArray())
                .filter(insn -> insn instanceof MethodInsnNode call && call.name.equals(name))
                .map(MethodInsnNode.class::cast)
                .toList();
    }
}
