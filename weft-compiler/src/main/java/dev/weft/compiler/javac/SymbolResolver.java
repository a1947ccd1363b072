package dev.weft.compiler.javac;

import dev.weft.compiler.model.AnnotationNames;
import dev.weft.compiler.model.ClassInfo;
import dev.weft.compiler.model.MethodInfo;
import dev.weft.compiler.model.Resolver;
import dev.weft.compiler.source.SuspendingMethods;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.ModuleElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** Describes classes to the weaver from javac's symbols, which exist before the class files do. It lists no bridges. */
final class SymbolResolver {
    private final Elements elements;
    private final Types types;
    private final SuspendingMethods marks;

    /** Classes that a search by name may miss: local and anonymous ones, and supertypes that a module conceals. */
    private final Map<String, TypeElement> known = new HashMap<>();

    SymbolResolver(Elements elements, Types types, SuspendingMethods marks) {
        this.elements = elements;
        this.types = types;
        this.marks = marks;
    }

    /** Makes a class findable, and returns its internal name. */
    String add(TypeElement type) {
        String name = internalName(type);
        known.put(name, type);
        return name;
    }

    String internalName(TypeElement type) {
        return elements.getBinaryName(type).toString().replace('.', '/');
    }

    /** Resolves names as code in this module sees them. */
    Resolver resolver(@Nullable ModuleElement from) {
        Map<String, Optional<ClassInfo>> described = new HashMap<>();
        return internalName -> described.computeIfAbsent(
                internalName,
                name -> Optional.ofNullable(find(from, name))
                        .filter(type -> type.asType().getKind() != TypeKind.ERROR)
                        .map(type -> describe(type, from)));
    }

    private @Nullable TypeElement find(@Nullable ModuleElement from, String name) {
        TypeElement added = known.get(name);
        if (added != null) {
            return added;
        }
        // Any '$' may part a member from its outer class, or be a letter of a name.
        for (int end = name.lastIndexOf('$'); end > name.lastIndexOf('/') + 1; end = name.lastIndexOf('$', end - 1)) {
            TypeElement outer = find(from, name.substring(0, end));
            if (outer != null) {
                for (TypeElement member : ElementFilter.typesIn(outer.getEnclosedElements())) {
                    if (internalName(member).equals(name)) {
                        return member;
                    }
                }
            }
        }
        String canonical = name.replace('/', '.');
        return from == null ? elements.getTypeElement(canonical) : elements.getTypeElement(from, canonical);
    }

    private ClassInfo describe(TypeElement type, @Nullable ModuleElement from) {
        boolean isInterface = type.getKind().isInterface();
        String superName = type.getSuperclass() instanceof DeclaredType superclass ? add(superclass) : null;
        List<MethodInfo> methods = ElementFilter.methodsIn(type.getEnclosedElements()).stream()
                .map(this::describe)
                .toList();
        return new ClassInfo(
                internalName(type),
                isInterface ? "java/lang/Object" : superName,
                type.getInterfaces().stream()
                        .map(face -> add((DeclaredType) face))
                        .toList(),
                isInterface,
                isPublic(type, from),
                SuspendingMethods.has(type, AnnotationNames.DIRECT),
                abiOf(type),
                methods);
    }

    private static int abiOf(TypeElement type) {
        for (AnnotationMirror mirror : type.getAnnotationMirrors()) {
            if (mirror.getAnnotationType().toString().equals(AnnotationNames.WOVEN)) {
                return (Integer)
                        mirror.getElementValues().values().iterator().next().getValue();
            }
        }
        boolean hasStub = type.getEnclosedElements().stream()
                .anyMatch(member -> SuspendingMethods.has(member, AnnotationNames.GENERATED_STUB));
        return hasStub ? ClassInfo.UNVERSIONED : ClassInfo.NOT_WOVEN;
    }

    private String add(DeclaredType type) {
        return add((TypeElement) type.asElement());
    }

    private boolean isPublic(TypeElement type, @Nullable ModuleElement from) {
        // The JVM knows no protected classes: javac writes them as public.
        if (!type.getModifiers().contains(Modifier.PUBLIC)
                && !type.getModifiers().contains(Modifier.PROTECTED)) {
            return false;
        }
        ModuleElement module = elements.getModuleOf(type);
        return module == null
                || module.isUnnamed()
                || module.equals(from)
                || ElementFilter.exportsIn(module.getDirectives()).stream()
                        .anyMatch(exports -> (exports.getTargetModules() == null
                                        || exports.getTargetModules().contains(from))
                                && exports.getPackage().equals(elements.getPackageOf(type)));
    }

    MethodInfo describe(ExecutableElement method) {
        ExecutableType erased = (ExecutableType) types.erasure(method.asType());
        StringBuilder descriptor = new StringBuilder("(");
        erased.getParameterTypes().forEach(parameter -> descriptor.append(descriptor(parameter)));
        descriptor.append(')').append(descriptor(erased.getReturnType()));
        int access = method.isVarArgs() ? Opcodes.ACC_VARARGS : 0;
        for (Modifier modifier : method.getModifiers()) {
            access |= flag(modifier);
        }
        return new MethodInfo(
                method.getSimpleName().toString(),
                descriptor.toString(),
                access,
                marks.suspends(method),
                SuspendingMethods.has(method, AnnotationNames.DEEP),
                null);
    }

    private String descriptor(TypeMirror erased) {
        return switch (erased.getKind()) {
            case VOID -> "V";
            case BOOLEAN -> "Z";
            case BYTE -> "B";
            case CHAR -> "C";
            case SHORT -> "S";
            case INT -> "I";
            case LONG -> "J";
            case FLOAT -> "F";
            case DOUBLE -> "D";
            case ARRAY -> "[" + descriptor(((ArrayType) erased).getComponentType());
            default -> "L" + internalName((TypeElement) ((DeclaredType) erased).asElement()) + ";";
        };
    }

    private static int flag(Modifier modifier) {
        return switch (modifier) {
            case PUBLIC -> Opcodes.ACC_PUBLIC;
            case PROTECTED -> Opcodes.ACC_PROTECTED;
            case PRIVATE -> Opcodes.ACC_PRIVATE;
            case STATIC -> Opcodes.ACC_STATIC;
            case FINAL -> Opcodes.ACC_FINAL;
            case ABSTRACT -> Opcodes.ACC_ABSTRACT;
            case SYNCHRONIZED -> Opcodes.ACC_SYNCHRONIZED;
            case NATIVE -> Opcodes.ACC_NATIVE;
            default -> 0;
        };
    }
}
