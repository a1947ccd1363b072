package dev.weft.compiler.model;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the weaver needs to know of a class. Only {@code abi} changes when the class is woven, so a caller may be woven
 * before its callee.
 *
 * @param name the internal name
 * @param superName the internal name of the superclass, or null if there is none
 * @param isPublic whether the class in hand may name it from any package: it is public to the JVM, and its module is
 *     that of the class in hand or exports its package there
 * @param isDirect whether it carries {@link AnnotationNames#DIRECT}
 * @param abi the version of the ABI that it was woven for, or {@link #NOT_WOVEN}
 * @param methods the declared methods, without constructors
 */
public record ClassInfo(
        String name,
        @Nullable String superName,
        List<String> interfaces,
        boolean isInterface,
        boolean isPublic,
        boolean isDirect,
        int abi,
        List<MethodInfo> methods) {

    public static final int NOT_WOVEN = -1;

    /** The ABI of release 0.1.0, which wrote no version. Its classes are known by their stubs. */
    public static final int UNVERSIONED = 0;

    /** The method that this class itself declares under a name and descriptor. */
    public Optional<MethodInfo> method(String methodName, String descriptor) {
        for (MethodInfo method : methods) {
            if (method.name().equals(methodName) && method.descriptor().equals(descriptor)) {
                return Optional.of(method);
            }
        }
        return Optional.empty();
    }
}
