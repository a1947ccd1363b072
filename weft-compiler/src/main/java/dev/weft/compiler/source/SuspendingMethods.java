package dev.weft.compiler.source;

import dev.weft.compiler.model.AnnotationNames;
import dev.weft.compiler.model.ResourceTypes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.Name;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.IntersectionType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.TypeVariable;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import org.jspecify.annotations.Nullable;

/**
 * Decides from javac's symbols which methods suspend.
 *
 * <p>Every call in the program asks, so the answer is kept for each type, and is an empty list for nearly all of them.
 */
public final class SuspendingMethods {
    private final Elements elements;
    private final Map<TypeElement, List<ExecutableElement>> suspendingByType = new HashMap<>();
    private final Map<ExecutableElement, Boolean> concernsPlainCallers = new HashMap<>();

    public SuspendingMethods(Elements elements) {
        this.elements = elements;
    }

    /** Whether the element itself carries the annotation with this name. */
    public static boolean has(@Nullable Element element, String annotation) {
        return hasAny(element, Set.of(annotation));
    }

    static boolean hasAny(@Nullable Element element, Set<String> annotations) {
        if (element == null) {
            return false;
        }
        for (AnnotationMirror mirror : element.getAnnotationMirrors()) {
            if (mirror.getAnnotationType().asElement() instanceof TypeElement type
                    && annotations.contains(type.getQualifiedName().toString())) {
                return true;
            }
        }
        return false;
    }

    /** Whether the method is marked {@code @Suspends}, or overrides one that suspends. */
    public boolean suspends(ExecutableElement method) {
        return method.getEnclosingElement() instanceof TypeElement owner
                && suspendingMethods(owner).contains(method);
    }

    /**
     * Whether even a plain caller of this method must be woven. The weaver follows what becomes of a generator that a call
     * returns, speeds up the steps of one, and unwraps the failures of a call that runs a body.
     */
    boolean concernsPlainCallers(ExecutableElement callee) {
        Boolean known = concernsPlainCallers.get(callee);
        if (known == null) {
            known = isGenerator(callee.getReturnType()) || isStep(callee) || takesBody(callee);
            concernsPlainCallers.put(callee, known);
        }
        return known;
    }

    static boolean isGenerator(@Nullable TypeMirror type) {
        return type instanceof TypeVariable variable
                ? isGenerator(variable.getUpperBound())
                : ResourceTypes.isGenerator(nameOf(type));
    }

    private static boolean isStep(ExecutableElement callee) {
        return callee.getEnclosingElement() instanceof TypeElement type
                && ResourceTypes.isStep(
                        type.getQualifiedName().toString(),
                        callee.getSimpleName().toString());
    }

    private static boolean takesBody(ExecutableElement callee) {
        for (Element parameter : callee.getParameters()) {
            if (nameOf(parameter.asType()).startsWith(AnnotationNames.BODY_PREFIX)) {
                return true;
            }
        }
        return false;
    }

    private static String nameOf(@Nullable TypeMirror type) {
        return type instanceof DeclaredType declared && declared.asElement() instanceof TypeElement element
                ? element.getQualifiedName().toString()
                : "";
    }

    /** The suspending methods of a type and of all its supertypes, overridden ones included. */
    List<ExecutableElement> suspendingMethods(TypeElement type) {
        List<ExecutableElement> known = suspendingByType.get(type);
        if (known == null) {
            suspendingByType.put(type, List.of()); // Erroneous source may inherit from itself.
            known = type.getQualifiedName().toString().startsWith("java.") ? List.of() : collect(type);
            suspendingByType.put(type, known);
        }
        return known;
    }

    /** The suspending methods that a value of this type has, without those that another of them overrides. */
    List<ExecutableElement> suspendingMembers(@Nullable TypeMirror type) {
        if (type instanceof TypeVariable variable) {
            return suspendingMembers(variable.getUpperBound());
        }
        List<ExecutableElement> members = new ArrayList<>();
        if (type instanceof IntersectionType intersection) {
            for (TypeMirror bound : intersection.getBounds()) {
                members.addAll(suspendingMembers(bound));
            }
        } else if (type instanceof DeclaredType declared && declared.asElement() instanceof TypeElement element) {
            List<ExecutableElement> all = suspendingMethods(element);
            for (ExecutableElement method : all) {
                if (all.stream().noneMatch(other -> elements.overrides(other, method, element))) {
                    members.add(method);
                }
            }
        }
        return members;
    }

    /** Whether a lambda or method reference of this type suspends. */
    boolean isSuspendingFunction(@Nullable TypeMirror type) {
        for (ExecutableElement method : suspendingMembers(type)) {
            if (method.getModifiers().contains(Modifier.ABSTRACT)) {
                return true;
            }
        }
        return false;
    }

    /** A plain method that this one overrides, and whose callers therefore expect no suspension. */
    Optional<ExecutableElement> plainOverridden(ExecutableElement method) {
        TypeElement owner = owner(method);
        return plainInherited(owner, method.getSimpleName()).stream()
                .filter(plain -> elements.overrides(method, plain, owner))
                .filter(plain -> !isOfAutoCloseable(plain) || !isSuspendingCloseable(owner))
                .findFirst();
    }

    static boolean isOfAutoCloseable(ExecutableElement method) {
        return owner(method).getQualifiedName().contentEquals(AutoCloseable.class.getName());
    }

    private boolean isSuspendingCloseable(TypeElement type) {
        return suspendingMethods(type).stream()
                .anyMatch(method -> owner(method).getQualifiedName().contentEquals(ResourceTypes.SUSPENDING_CLOSEABLE));
    }

    /** The plain methods with this name in all supertypes. */
    List<ExecutableElement> plainInherited(TypeElement type, Name name) {
        List<TypeElement> supertypes = directSupertypes(type);
        supertypes.add(elements.getTypeElement("java.lang.Object")); // An interface does not list it.
        List<ExecutableElement> plain = new ArrayList<>();
        for (int i = 0; i < supertypes.size(); i++) {
            TypeElement supertype = supertypes.get(i);
            directSupertypes(supertype).stream()
                    .filter(next -> !supertypes.contains(next))
                    .forEach(supertypes::add);
            for (ExecutableElement method : ElementFilter.methodsIn(supertype.getEnclosedElements())) {
                if (name.contentEquals(method.getSimpleName()) && !suspends(method)) {
                    plain.add(method);
                }
            }
        }
        return plain;
    }

    /** The superclass, if there is one, and then the interfaces. */
    static List<TypeElement> directSupertypes(TypeElement type) {
        List<TypeMirror> mirrors = new ArrayList<>(type.getInterfaces());
        mirrors.add(0, type.getSuperclass());
        List<TypeElement> supertypes = new ArrayList<>();
        for (TypeMirror mirror : mirrors) {
            if (mirror instanceof DeclaredType declared && declared.asElement() instanceof TypeElement element) {
                supertypes.add(element);
            }
        }
        return supertypes;
    }

    static TypeElement owner(ExecutableElement method) {
        return (TypeElement) Objects.requireNonNull(method.getEnclosingElement());
    }

    /** Such as {@code Channel.send}. */
    static String display(ExecutableElement method) {
        CharSequence owner = owner(method).getSimpleName();
        return (owner.length() == 0 ? "" : owner + ".") + method.getSimpleName();
    }

    private List<ExecutableElement> collect(TypeElement type) {
        Set<ExecutableElement> inherited = new LinkedHashSet<>();
        for (TypeElement supertype : directSupertypes(type)) {
            inherited.addAll(suspendingMethods(supertype));
        }
        List<ExecutableElement> all = new ArrayList<>(inherited);
        for (Element member : type.getEnclosedElements()) {
            if (member instanceof ExecutableElement method
                    && method.getKind() == ElementKind.METHOD
                    && (has(method, AnnotationNames.SUSPENDS) || overridesAny(method, inherited, type))) {
                all.add(method);
            }
        }
        return all;
    }

    private boolean overridesAny(ExecutableElement method, Set<ExecutableElement> candidates, TypeElement type) {
        for (ExecutableElement candidate : candidates) {
            if (elements.overrides(method, candidate, type)) {
                return true;
            }
        }
        return false;
    }
}
