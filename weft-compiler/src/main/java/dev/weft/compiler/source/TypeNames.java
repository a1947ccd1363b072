package dev.weft.compiler.source;

import java.util.Locale;
import java.util.stream.Collectors;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.WildcardType;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;

/** Spells types for snapshots. javac's own {@code toString} will not do: it shows annotations, and varies by release. */
record TypeNames(Elements elements, Types types) {
    /** Such as {@code java.util.List<shop.Order$Item>}. Type variables and intersections are erased. */
    String stored(TypeMirror type) {
        return switch (type.getKind()) {
            case ARRAY -> stored(((ArrayType) type).getComponentType()) + "[]";
            case DECLARED -> {
                var arguments = ((DeclaredType) type).getTypeArguments();
                String listed = arguments.stream().map(this::stored).collect(Collectors.joining(", ", "<", ">"));
                yield binaryName(type) + (arguments.isEmpty() ? "" : listed);
            }
            case WILDCARD -> {
                WildcardType wildcard = (WildcardType) type;
                yield wildcard.getExtendsBound() != null
                        ? "? extends " + stored(wildcard.getExtendsBound())
                        : wildcard.getSuperBound() != null ? "? super " + stored(wildcard.getSuperBound()) : "?";
            }
            case TYPEVAR, INTERSECTION, UNION ->
                erasure(type) instanceof ArrayType array ? stored(array) : binaryName(erasure(type));
            default -> type.getKind().name().toLowerCase(Locale.ROOT);
        };
    }

    String descriptor(TypeMirror type) {
        TypeMirror erased = erasure(type);
        return switch (erased.getKind()) {
            case BOOLEAN -> "Z";
            case LONG -> "J";
            case VOID, BYTE, CHAR, SHORT, INT, FLOAT, DOUBLE ->
                erased.getKind().name().substring(0, 1);
            case ARRAY -> "[" + descriptor(((ArrayType) erased).getComponentType());
            default -> "L" + binaryName(erased).replace('.', '/') + ";";
        };
    }

    TypeMirror erasure(TypeMirror type) {
        return type.getKind().isPrimitive() || type.getKind() == TypeKind.VOID ? type : types.erasure(type);
    }

    /** An erroneous type has no name; javac then writes no class. */
    private String binaryName(TypeMirror type) {
        return types.asElement(type) instanceof TypeElement element
                ? elements.getBinaryName(element).toString()
                : "java.lang.Object";
    }
}
