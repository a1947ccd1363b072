package dev.weft.compiler.source;

import dev.weft.compiler.model.AnnotationNames;
import java.util.Optional;
import java.util.Set;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.util.Types;

/** Checks which methods may be declared to suspend. The main rule is that none may override a plain method. */
final class DeclarationRules {
    private final Types types;
    private final SuspendingMethods marks;

    DeclarationRules(Types types, SuspendingMethods marks) {
        this.types = types;
        this.marks = marks;
    }

    /** Checks the declaration of a method that suspends. */
    Optional<String> checkMethod(ExecutableElement method) {
        String name = method.getSimpleName().toString();
        boolean marked = SuspendingMethods.has(method, AnnotationNames.SUSPENDS);
        String subject = name + (marked ? " is @Suspends" : " inherits @Suspends");
        if (SuspendingMethods.has(method, AnnotationNames.BLOCKING)) {
            return Optional.of(
                    subject + ", so it cannot also be @Blocking. Remove " + (marked ? "one of the two" : "@Blocking"));
        }
        if (method.getModifiers().contains(Modifier.NATIVE)) {
            return Optional.of(subject + ", but a native method cannot suspend. Call a plain native method from a"
                    + " @Suspends one");
        }
        return marks.plainOverridden(method)
                .map(plain -> subject + ", but it overrides the plain method " + SuspendingMethods.display(plain)
                        + ", whose callers cannot suspend. " + remedy(plain) + ", or "
                        + (marked ? "mark this one @Blocking instead" : "rename one of them"));
    }

    private static String remedy(ExecutableElement plain) {
        TypeElement declarer = SuspendingMethods.owner(plain);
        return SuspendingMethods.isOfAutoCloseable(plain)
                        || declarer.getQualifiedName().contentEquals("java.io.Closeable")
                ? "Implement SuspendingCloseable in place of " + declarer.getSimpleName()
                : "Mark " + SuspendingMethods.display(plain) + " @Suspends too";
    }

    /** Checks that a type does not join a suspending method of one supertype with a plain one of another. */
    Optional<String> checkInheritance(TypeElement type) {
        for (ExecutableElement suspending : marks.suspendingMembers(type.asType())) {
            if (SuspendingMethods.owner(suspending).equals(type) || !isVirtual(suspending)) {
                continue;
            }
            for (ExecutableElement plain : marks.plainInherited(type, suspending.getSimpleName())) {
                if (yieldsTo(plain, suspending)
                        && sameSignature(type, suspending, plain)
                        && firstMeetIn(type, suspending, plain)
                        && !hasPlainBody(type, suspending)) {
                    return Optional.of(SuspendingMethods.display(suspending)
                            + " suspends, but here it also stands for the plain"
                            + " method " + SuspendingMethods.display(plain) + ", whose callers cannot suspend. Mark "
                            + SuspendingMethods.display(plain) + " @Suspends too, or rename one of them");
                }
            }
        }
        return Optional.empty();
    }

    /** Whether a call of the plain method can arrive in the suspending one, or in an override of it. */
    private static boolean yieldsTo(ExecutableElement plain, ExecutableElement suspending) {
        return isVirtual(plain) && (isAbstract(plain) || (inInterface(plain) && !inInterface(suspending)));
    }

    /** Whether a superclass implements the suspending interface method with a plain body, which suits any caller. */
    private boolean hasPlainBody(TypeElement type, ExecutableElement suspending) {
        return inInterface(suspending)
                && marks.plainInherited(type, suspending.getSimpleName()).stream()
                        .anyMatch(body -> isVirtual(body)
                                && !isAbstract(body)
                                && !inInterface(body)
                                && sameSignature(type, suspending, body));
    }

    private boolean sameSignature(TypeElement type, ExecutableElement first, ExecutableElement second) {
        DeclaredType site = (DeclaredType) type.asType();
        ExecutableType one = (ExecutableType) types.asMemberOf(site, first);
        ExecutableType other = (ExecutableType) types.asMemberOf(site, second);
        return types.isSubsignature(one, other) || types.isSubsignature(other, one);
    }

    /** False if one supertype already has both methods, since the error was reported for that type. */
    private boolean firstMeetIn(TypeElement type, ExecutableElement first, ExecutableElement second) {
        return SuspendingMethods.directSupertypes(type).stream()
                .noneMatch(supertype -> inherits(supertype, first) && inherits(supertype, second));
    }

    private boolean inherits(TypeElement type, ExecutableElement member) {
        return types.isSubtype(
                types.erasure(type.asType()),
                types.erasure(SuspendingMethods.owner(member).asType()));
    }

    private static boolean isVirtual(ExecutableElement method) {
        Set<Modifier> modifiers = method.getModifiers();
        return !modifiers.contains(Modifier.STATIC) && !modifiers.contains(Modifier.PRIVATE);
    }

    private static boolean isAbstract(ExecutableElement method) {
        return method.getModifiers().contains(Modifier.ABSTRACT);
    }

    private static boolean inInterface(ExecutableElement method) {
        return SuspendingMethods.owner(method).getKind().isInterface();
    }
}
