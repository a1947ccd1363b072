package dev.weft.compiler.model;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the weaver needs to know of a class. None of it changes when the class is woven, so a caller may be woven
 * before its callee.
 *
 * @param name the internal name
 * @param superName the internal name of the superclass, or null if there is none
 * @param isPublic whether any class may name it: public to the JVM, in a package that its module exports to all
 * @param isDirect whether it carries {@link AnnotationNames#DIRECT}
 * @param methods the declared methods, without constructors
 */
public record ClassInfo(
        String name,
        @Nullable String superName,
        List<String> interfaces,
        boolean isInterface,
        boolean isPublic,
        boolean isDirect,
        List<MethodInfo> methods) {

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
