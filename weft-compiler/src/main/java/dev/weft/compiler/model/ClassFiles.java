package dev.weft.compiler.model;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Reads class files. */
public final class ClassFiles {
    private static final int MAGIC = 0xCAFEBABE;
    private static final int HEADER_BYTES = 8;
    private static final int VERSION_OF_JAVA_0 = 44;
    private static final int NEWEST = Opcodes.V27;

    private ClassFiles() {}

    /** Parses a class, with its stack map frames expanded. */
    public static ClassNode read(byte[] bytes) {
        ByteBuffer header = ByteBuffer.wrap(bytes);
        if (bytes.length < HEADER_BYTES || header.getInt() != MAGIC) {
            throw new WeaveException("corrupt class file: it does not start as a class file does");
        }
        int version = header.getChar(6);
        if (version > NEWEST) {
            throw new WeaveException("class file version " + version + " (Java " + (version - VERSION_OF_JAVA_0)
                    + ") is too new: this Weft reads up to Java " + (NEWEST - VERSION_OF_JAVA_0)
                    + ". Upgrade Weft, or compile with a lower --release");
        }
        try {
            ClassNode node = new ClassNode();
            new ClassReader(bytes).accept(node, ClassReader.EXPAND_FRAMES);
            return node;
        } catch (RuntimeException malformed) {
            throw new WeaveException("corrupt class file: it is truncated or malformed", 0, malformed);
        }
    }

    /** Describes a parsed class; {@code exported} says whether its module lets all others use its package. */
    public static ClassInfo describe(ClassNode node, boolean exported) {
        List<MethodInfo> methods = new ArrayList<>();
        for (MethodNode method : node.methods) {
            if (!method.name.startsWith("<")) {
                boolean marked = has(method, AnnotationNames.SUSPENDS);
                boolean deep = has(method, AnnotationNames.DEEP);
                methods.add(
                        new MethodInfo(method.name, method.desc, method.access, marked, deep, bridgeTarget(method)));
            }
        }
        return new ClassInfo(
                node.name,
                node.superName,
                List.copyOf(node.interfaces),
                (node.access & Opcodes.ACC_INTERFACE) != 0,
                exported && (node.access & Opcodes.ACC_PUBLIC) != 0,
                has(node.invisibleAnnotations, AnnotationNames.DIRECT),
                abiOf(node),
                List.copyOf(methods));
    }

    private static int abiOf(ClassNode node) {
        for (AnnotationNode annotation :
                Objects.requireNonNullElse(node.invisibleAnnotations, List.<AnnotationNode>of())) {
            if (annotation.desc.equals(AnnotationNames.descriptor(AnnotationNames.WOVEN))) {
                return (Integer) annotation.values.get(1);
            }
        }
        boolean hasStub = node.methods.stream().anyMatch(method -> has(method, AnnotationNames.GENERATED_STUB));
        return hasStub ? ClassInfo.UNVERSIONED : ClassInfo.NOT_WOVEN;
    }

    /** Whether a method carries one of the annotations in {@link AnnotationNames}. */
    public static boolean has(MethodNode method, String annotation) {
        return has(method.visibleAnnotations, annotation) || has(method.invisibleAnnotations, annotation);
    }

    private static boolean has(@Nullable List<AnnotationNode> annotations, String annotation) {
        return annotations != null
                && annotations.stream().anyMatch(a -> a.desc.equals(AnnotationNames.descriptor(annotation)));
    }

    private static @Nullable String bridgeTarget(MethodNode method) {
        if ((method.access & Opcodes.ACC_BRIDGE) != 0) {
            for (AbstractInsnNode insn : method.instructions) {
                if (insn instanceof MethodInsnNode call && call.name.equals(method.name)) {
                    return call.desc;
                }
            }
        }
        return null;
    }

    /** The package part of an internal name. */
    public static String packageOf(String internalName) {
        return internalName.substring(0, Math.max(0, internalName.lastIndexOf('/')));
    }
}
