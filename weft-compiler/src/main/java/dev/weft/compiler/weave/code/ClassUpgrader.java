package dev.weft.compiler.weave.code;

import dev.weft.compiler.model.ClassInfo;
import dev.weft.compiler.model.Resolver;
import dev.weft.compiler.model.WeaveException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.JSRInlinerAdapter;

/** Brings a class from before Java 7 up to date: woven code needs stack map frames and {@code invokedynamic}. */
public final class ClassUpgrader {
    private static final String OBJECT = "java/lang/Object";

    private ClassUpgrader() {}

    public static byte[] upgrade(byte[] classFile, Resolver resolver) {
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES) {
            @Override
            protected String getCommonSuperClass(String one, String other) {
                List<String> common = superclasses(one, resolver);
                common.retainAll(superclasses(other, resolver));
                return common.isEmpty() ? OBJECT : common.get(0);
            }
        };
        ClassVisitor upgrader = new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public void visit(int version, int access, String name, String signature, String parent, String[] faces) {
                boolean isInterface = (access & Opcodes.ACC_INTERFACE) != 0;
                int strict = isInterface ? (access | Opcodes.ACC_ABSTRACT) & ~Opcodes.ACC_SUPER : access;
                super.visit(Opcodes.V1_8, strict, name, signature, parent, faces);
            }

            @Override
            public MethodVisitor visitMethod(int access, String name, String desc, String signature, String[] thrown) {
                MethodVisitor next = super.visitMethod(access, name, desc, signature, thrown);
                return new JSRInlinerAdapter(next, access, name, desc, signature, thrown);
            }
        };
        new ClassReader(classFile).accept(upgrader, ClassReader.SKIP_FRAMES);
        return writer.toByteArray();
    }

    private static List<String> superclasses(String type, Resolver resolver) {
        List<String> chain = new ArrayList<>();
        @Nullable String next = type;
        while (next != null && !next.equals(OBJECT) && !chain.contains(next)) {
            chain.add(next);
            String name = next;
            ClassInfo info = resolver.find(name)
                    .orElseThrow(() -> new WeaveException("cannot upgrade a class from before Java 7: the type "
                            + name.replace('/', '.') + " is missing. Add it to the class path"));
            next = info.superName();
        }
        return chain;
    }
}
