package dev.weft.compiler.model;

import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/**
 * A declared method.
 *
 * @param access the JVM's access flags
 * @param marked whether it is known to suspend. A resolver that lists no bridges must set this on every method that
 *     inherits {@code @Suspends}; one that lists them need only report the annotation.
 * @param deep whether it carries {@link AnnotationNames#DEEP}
 * @param bridgeTarget for a bridge, the descriptor of the method that it calls
 */
public record MethodInfo(
        String name,
        String descriptor,
        int access,
        boolean marked,
        boolean deep,
        @Nullable String bridgeTarget) {
    public boolean isStatic() {
        return (access & Opcodes.ACC_STATIC) != 0;
    }

    public boolean isPrivate() {
        return (access & Opcodes.ACC_PRIVATE) != 0;
    }

    public boolean isPackagePrivate() {
        return (access & (Opcodes.ACC_PUBLIC | Opcodes.ACC_PROTECTED | Opcodes.ACC_PRIVATE)) == 0;
    }
}
