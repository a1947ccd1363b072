package dev.weft.compiler.weave.link;

import static java.lang.invoke.LambdaMetafactory.FLAG_BRIDGES;
import static java.lang.invoke.LambdaMetafactory.FLAG_MARKERS;
import static java.lang.invoke.LambdaMetafactory.FLAG_SERIALIZABLE;
import static org.objectweb.asm.Opcodes.*;

import dev.weft.compiler.model.ResourceTypes;
import dev.weft.compiler.weave.code.Abi;
import dev.weft.compiler.weave.code.CodeBuilder;
import dev.weft.compiler.weave.code.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Finds the lambdas and method references whose interface method suspends. Each gets the marker interface, and a body in
 * this class that claims the strand: the lambda's own, or else a {@link Forwarder}.
 */
public final class LambdaRewriter {
    private static final String FACTORY = "java/lang/invoke/LambdaMetafactory";
    private static final String SERIALIZED = "java/lang/invoke/SerializedLambda";
    private static final Handle ALT_METAFACTORY = new Handle(
            H_INVOKESTATIC,
            FACTORY,
            "altMetafactory",
            "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;"
                    + "[Ljava/lang/Object;)Ljava/lang/invoke/CallSite;",
            false);

    /** The arguments of either metafactory. */
    private record Recipe(
            Type erased, Handle target, Type instantiated, int flags, List<Type> markers, List<Type> bridges) {
        static Recipe of(InvokeDynamicInsnNode site) {
            List<Object> arguments = List.of(site.bsmArgs);
            int flags = arguments.size() > 3 ? (Integer) arguments.get(3) : 0;
            List<Type> markers = (flags & FLAG_MARKERS) == 0 ? List.of() : counted(arguments, 4);
            int next = (flags & FLAG_MARKERS) == 0 ? 4 : 5 + markers.size();
            List<Type> bridges = (flags & FLAG_BRIDGES) == 0 ? List.of() : counted(arguments, next);
            return new Recipe(
                    (Type) arguments.get(0),
                    (Handle) arguments.get(1),
                    (Type) arguments.get(2),
                    flags,
                    markers,
                    bridges);
        }

        private static List<Type> counted(List<Object> arguments, int at) {
            return arguments.subList(at + 1, at + 1 + (Integer) arguments.get(at)).stream()
                    .map(Type.class::cast)
                    .toList();
        }

        List<Type> signatures() {
            return Stream.concat(Stream.of(erased), bridges.stream()).toList();
        }

        Object[] marked(Handle body, List<String> added) {
            List<Object> arguments = new ArrayList<>(List.of(
                    erased, body, instantiated, flags | FLAG_MARKERS | FLAG_BRIDGES, markers.size() + added.size()));
            arguments.addAll(markers);
            added.forEach(marker -> arguments.add(Type.getObjectType(marker)));
            arguments.add(bridges.size());
            arguments.addAll(bridges);
            return arguments.toArray();
        }
    }

    private final ClassNode owner;
    private final CallLinker calls;
    private final Map<MethodNode, List<Long>> bodies = new HashMap<>();
    private final Map<String, MethodNode> forwarders = new HashMap<>();
    private final Map<MethodNode, InvokeDynamicInsnNode> serializableForwarders = new LinkedHashMap<>();

    public LambdaRewriter(ClassNode owner, CallLinker calls) {
        this.owner = owner;
        this.calls = calls;
    }

    /** Rewrites the class's lambdas. Returns their bodies, each with the identities of the methods that it implements. */
    public Map<MethodNode, List<Long>> rewrite() {
        for (MethodNode method : List.copyOf(owner.methods)) {
            for (AbstractInsnNode insn : method.instructions) {
                if (insn instanceof InvokeDynamicInsnNode site
                        && site.bsm.getOwner().equals(FACTORY)) {
                    rewrite(site, Recipe.of(site));
                }
            }
        }
        serializableForwarders.forEach(this::teachDeserializer);
        return bodies;
    }

    private void rewrite(InvokeDynamicInsnNode site, Recipe recipe) {
        if (!suspends(site, recipe)) {
            return;
        }
        List<Long> ids = recipe.signatures().stream()
                .map(signature -> Abi.methodId(site.name, signature.getDescriptor()))
                .toList();
        Optional<MethodNode> lambda = bodyOf(owner, recipe.target);
        lambda.ifPresent(calls::addLambdaBody);
        // After a suspension, the body's result goes straight to the caller's frame, past the lambda class that would
        // box or drop it. A body whose result needs such a conversion therefore gets a forwarder. So does a close(),
        // because a later stage may put it under a shield, and javac may have given its body to other lambdas too.
        boolean claimsItself = lambda.isPresent()
                && !site.name.equals("close")
                && Types.erase(Type.getReturnType(lambda.get().desc)).equals(Types.erase(recipe.erased.getReturnType()))
                && bodies.computeIfAbsent(lambda.get(), body -> ids).equals(ids);
        boolean isGenerator = ResourceTypes.isBody(Type.getReturnType(site.desc).getClassName());
        site.bsmArgs = recipe.marked(
                claimsItself ? recipe.target : forwarder(site, recipe, ids),
                isGenerator ? List.of(Abi.WOVEN_LAMBDA, Abi.GENERATOR_LAMBDA) : List.of(Abi.WOVEN_LAMBDA));
        site.bsm = ALT_METAFACTORY;
    }

    private boolean suspends(InvokeDynamicInsnNode site, Recipe recipe) {
        List<Type> interfaces = new ArrayList<>(recipe.markers);
        interfaces.add(Type.getReturnType(site.desc));
        return interfaces.stream()
                .anyMatch(type -> recipe.signatures().stream()
                        .anyMatch(signature ->
                                calls.maySuspend(type.getInternalName(), site.name, signature.getDescriptor())));
    }

    /** The method that a handle names, if that is the body of one of the class's lambdas. */
    public static Optional<MethodNode> bodyOf(ClassNode owner, Handle target) {
        int flags = ACC_PRIVATE | ACC_SYNTHETIC;
        return owner.methods.stream()
                .filter(method -> target.getOwner().equals(owner.name)
                        && method.name.equals(target.getName())
                        && method.desc.equals(target.getDesc())
                        && (method.access & flags) == flags)
                .findFirst();
    }

    private Handle forwarder(InvokeDynamicInsnNode site, Recipe recipe, List<Long> ids) {
        MethodNode forwarder = forwarders.computeIfAbsent(site.name + site.desc + recipe, key -> {
            // A serialized method reference holds this name, so it depends on the reference alone.
            String name = "ref" + Abi.MARK + "$"
                    + Integer.toHexString(stableKey(site, recipe).hashCode());
            while (isTaken(name)) {
                name += "$";
            }
            MethodNode made = Forwarder.make(name, site, recipe.target, recipe.instantiated, calls.hierarchy());
            owner.methods.add(made);
            calls.addLambdaBody(made);
            bodies.put(made, ids);
            if ((recipe.flags & FLAG_SERIALIZABLE) != 0) {
                serializableForwarders.put(made, site);
            }
            return made;
        });
        return new Handle(H_INVOKESTATIC, owner.name, forwarder.name, forwarder.desc, Types.isInterface(owner));
    }

    private static String stableKey(InvokeDynamicInsnNode site, Recipe recipe) {
        Handle target = recipe.target;
        return site.desc + target.getOwner() + target.getName() + target.getDesc() + recipe.instantiated;
    }

    private boolean isTaken(String name) {
        return owner.methods.stream().anyMatch(method -> method.name.equals(name));
    }

    /** Adds a case for the forwarder to javac's {@code $deserializeLambda$}, which finds a lambda by its body's name. */
    private void teachDeserializer(MethodNode forwarder, InvokeDynamicInsnNode site) {
        for (MethodNode method : owner.methods) {
            if (!method.name.equals("$deserializeLambda$")) {
                continue;
            }
            LabelNode other = new LabelNode();
            CodeBuilder code = new CodeBuilder().constant(forwarder.name).aload(0);
            code.add(new MethodInsnNode(INVOKEVIRTUAL, SERIALIZED, "getImplMethodName", "()Ljava/lang/String;"));
            code.add(new MethodInsnNode(INVOKEVIRTUAL, "java/lang/String", "equals", "(Ljava/lang/Object;)Z"));
            code.jump(IFEQ, other);
            List<Type> captured = Types.arguments(site.desc);
            for (int i = 0; i < captured.size(); i++) {
                code.aload(0).push(i);
                code.add(new MethodInsnNode(INVOKEVIRTUAL, SERIALIZED, "getCapturedArg", "(I)Ljava/lang/Object;"));
                code.add(Forwarder.convert(Abi.OBJECT_TYPE, captured.get(i), calls.hierarchy()));
            }
            code.add(site.clone(Map.of())).op(ARETURN);
            code.target(other, List.of(SERIALIZED), List.of()).apartFrom(method.instructions.getFirst());
            method.instructions.insert(code.list);
        }
    }
}
