package dev.weft.compiler.model;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** The classes as one of them sees them: supertypes, inherited methods, and the types that it may name. */
public final class Hierarchy {
    /** A method and the class that declares it. */
    public record Declaration(ClassInfo owner, MethodInfo method) {}

    private final Resolver resolver;
    private final ClassInfo self;

    private final Map<String, List<ClassInfo>> lineages = new HashMap<>();

    public Hierarchy(Resolver resolver, ClassInfo self) {
        this.resolver = resolver;
        this.self = self;
    }

    public Resolver resolver() {
        return resolver;
    }

    public ClassInfo self() {
        return self;
    }

    /**
     * Every declaration of a method in {@code type} and its supertypes, in the order that the JVM searches them. The
     * JDK's {@code java.*} classes are left out, since nothing in them suspends.
     */
    public List<Declaration> declarations(String type, String name, String descriptor) {
        List<Declaration> found = new ArrayList<>();
        for (ClassInfo owner : lineage(type)) {
            owner.method(name, descriptor).ifPresent(method -> found.add(new Declaration(owner, method)));
        }
        if (found.isEmpty() && Accessors.isAccessor(name)) {
            find(type).ifPresent(owner -> found.add(new Declaration(owner, Accessors.describe(name, descriptor))));
        }
        return found;
    }

    /** Whether a type, or one that it inherits from, passes a test. Of the JDK's types, only those that others name are tried. */
    public boolean hasSupertype(String type, Predicate<String> test) {
        return test.test(type)
                || lineage(type).stream()
                        .anyMatch(each -> (each.superName() != null && test.test(each.superName()))
                                || each.interfaces().stream().anyMatch(test));
    }

    /** Whether a method is marked, or overrides one that is, directly or through a bridge. */
    public boolean suspends(Declaration declaration) {
        MethodInfo method = declaration.method();
        if (method.isStatic() && Accessors.isAccessor(method.name())) {
            return lineage(declaration.owner().name()).stream()
                    .anyMatch(type -> type.methods().stream()
                            .anyMatch(target ->
                                    Accessors.mayCall(method, target) && suspends(new Declaration(type, target))));
        }
        if (method.marked() || method.isStatic() || method.isPrivate()) {
            return method.marked();
        }
        ClassInfo owner = declaration.owner();
        for (Declaration above : declarations(owner.name(), method.name(), method.descriptor())) {
            if (!above.owner().name().equals(owner.name()) && isOverriddenIn(owner, above) && suspends(above)) {
                return true;
            }
        }
        // A bridge to an inherited method is a same-named method of its own class, and so never matches here.
        return method.bridgeTarget() == null
                && owner.methods().stream()
                        .filter(bridge -> bridge.name().equals(method.name())
                                && method.descriptor().equals(bridge.bridgeTarget()))
                        .anyMatch(bridge -> suspends(new Declaration(owner, bridge)));
    }

    private static boolean isOverriddenIn(ClassInfo subtype, Declaration above) {
        MethodInfo method = above.method();
        return !method.isStatic()
                && !method.isPrivate()
                && (!method.isPackagePrivate()
                        || inSamePackage(subtype.name(), above.owner().name()));
    }

    /** Whether this class may cast to the class with this internal name. One that cannot be found is taken on trust. */
    public boolean mayName(String type) {
        return inSamePackage(type, self.name())
                || resolver.find(type).map(ClassInfo::isPublic).orElse(true);
    }

    private static boolean inSamePackage(String one, String other) {
        return ClassFiles.packageOf(one).equals(ClassFiles.packageOf(other));
    }

    /** A type, its superclasses, then all their interfaces. */
    private List<ClassInfo> lineage(String type) {
        return lineages.computeIfAbsent(type, start -> {
            Map<String, ClassInfo> found = new LinkedHashMap<>();
            Optional<ClassInfo> next = find(start);
            while (next.isPresent() && found.putIfAbsent(next.get().name(), next.get()) == null) {
                next = Optional.ofNullable(next.get().superName()).flatMap(this::find);
            }
            List<ClassInfo> all = new ArrayList<>(found.values());
            for (int i = 0; i < all.size(); i++) {
                for (String implemented : all.get(i).interfaces()) {
                    find(implemented)
                            .filter(info -> found.putIfAbsent(implemented, info) == null)
                            .ifPresent(all::add);
                }
            }
            return all;
        });
    }

    private Optional<ClassInfo> find(String type) {
        if (type.equals(self.name())) {
            return Optional.of(self);
        }
        if (type.startsWith("java/") || type.startsWith("[")) {
            return Optional.empty();
        }
        Optional<ClassInfo> info = resolver.find(type);
        if (info.isEmpty()) {
            throw new WeaveException("cannot weave " + self.name().replace('/', '.') + ": the type "
                    + type.replace('/', '.') + " is missing. Add it to the class path");
        }
        return info;
    }
}
