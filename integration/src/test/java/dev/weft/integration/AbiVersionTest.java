package dev.weft.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.compiler.model.WeaveException;
import dev.weft.compiler.weave.code.Abi;
import dev.weft.runtime.AbiVersion;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** A class that an incompatible compiler wove is refused by name, whichever way it is reached. */
class AbiVersionTest {
    private static final Path RELEASED = Subject.RESOURCES.resolve("release-0.1.0");
    private static final String LIBRARY = Subject.read(RELEASED.resolve("Library.java"));
    private static final String REFUSAL = "Library was woven by weft-compiler 0.1.0";

    @Test
    void theCompilerAndTheRuntimeAgree() {
        assertThat(Abi.VERSION).isEqualTo(AbiVersion.CURRENT);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Generator.<String>of(out -> Library.statically(out)).next();",
                "Generator.<String>of(out -> new Library().virtually(out)).next();",
                "Library.lambda().next();",
                "Library.statically(null);",
                "Library.depth(1000);"
            })
    void theRuntimeRefusesAClassOfTheFirstRelease(String statement) throws IOException {
        Program current = Javac.withPlugin(List.of(LIBRARY, caller(statement)));
        Program mixed = current.plus(Program.read(RELEASED));

        assertThatThrownBy(() -> mixed.run("Caller"))
                .rootCause()
                .isInstanceOf(IncompatibleClassChangeError.class)
                .hasMessageContainingAll(REFUSAL, "Rebuild");
    }

    @Test
    void aSnapshotCannotResumeInAClassOfTheFirstRelease() throws IOException {
        Program current = Javac.withPlugin(List.of(LIBRARY, caller("""
                var snapshots = dev.weft.durable.Snapshots.builder().allow(Library.class).build();
                if (args.length == 0) {
                    var generator = Generator.<String>of(Library::stored);
                    generator.next();
                    System.out.print(java.util.HexFormat.of().formatHex(snapshots.save(generator)));
                } else {
                    Generator<String> loaded = snapshots.load(java.util.HexFormat.of().parseHex(args[0]));
                    System.out.print(loaded.next());
                }""")));
        String snapshot = current.run("Caller");
        Program mixed = current.plus(Program.read(RELEASED));

        assertThat(current.run("Caller", snapshot)).isEqualTo("second");
        assertThatThrownBy(() -> mixed.run("Caller", snapshot)).cause().hasMessageContaining(REFUSAL);
    }

    @Test
    void theWeaverRefusesItAsInputAndAsACallee() throws IOException {
        Program released = Program.read(RELEASED);
        List<String> caller = List.of(caller("Generator.<String>of(out -> new Library().virtually(out));"));
        String classPath = RELEASED + File.pathSeparator + Javac.CLASS_PATH;
        String[] options = {"-classpath", classPath, "-sourcepath", "absent"};

        assertThatThrownBy(released::woven)
                .isInstanceOf(WeaveException.class)
                .hasMessageContainingAll(REFUSAL, "Rebuild");
        assertThatThrownBy(() -> Javac.withPlugin(caller, options)).hasMessageContainingAll("Caller.java", REFUSAL);
        assertThatThrownBy(Javac.plain(caller, options).plus(released)::woven).hasMessageContaining(REFUSAL);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Library.statically(null);", "Library.depth(1);"})
    void aClassOfALaterReleaseIsRefusedToo(String statement) {
        Program current = Javac.withPlugin(List.of(LIBRARY, caller(statement)));
        Program mixed = current.plus(
                new Program(Map.of("Library", withVersion(current.classes().get("Library"), 99))));

        assertThatThrownBy(() -> mixed.run("Caller"))
                .rootCause()
                .hasMessageStartingWith("Library was woven for Weft's ABI 99");
        assertThatThrownBy(mixed::woven).hasMessageStartingWith("Library was woven for Weft's ABI 99");
    }

    /** Changes the version in the class's annotation, and wherever its code passes the version to the runtime. */
    private static byte[] withVersion(byte[] classFile, int version) {
        var node = new ClassNode();
        new ClassReader(classFile).accept(node, 0);
        node.invisibleAnnotations.get(0).values.set(1, version);
        for (MethodNode method : node.methods) {
            for (AbstractInsnNode insn : method.instructions.toArray()) {
                if (insn instanceof MethodInsnNode call
                        && call.owner.startsWith("dev/weft/runtime/")
                        && call.desc.equals("(I)V")) {
                    method.instructions.set(call.getPrevious(), new IntInsnNode(Opcodes.BIPUSH, version));
                }
            }
        }
        var writer = new ClassWriter(0);
        node.accept(writer);
        return writer.toByteArray();
    }

    private static String caller(String statements) {
        return """
                import dev.weft.*;
                public class Caller {
                    @Blocking public static void main(String[] args) { %s }
                }
                """.formatted(statements);
    }
}
