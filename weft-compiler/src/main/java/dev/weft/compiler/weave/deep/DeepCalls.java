package dev.weft.compiler.weave.deep;

import static org.objectweb.asm.Opcodes.*;

import dev.weft.compiler.model.AnnotationNames;
import dev.weft.compiler.model.ClassFiles;
import dev.weft.compiler.model.Hierarchy;
import dev.weft.compiler.model.Hierarchy.Declaration;
import dev.weft.compiler.weave.code.Abi;
import dev.weft.compiler.weave.flow.ControlFlow;
import dev.weft.compiler.weave.link.CallLinker;
import dev.weft.compiler.weave.link.CallLinker.Link;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Decides which calls of a {@code @Deep} method may go on with its recursion, and how each passes the strand. */
public final class DeepCalls {
    private final ClassNode owner;
    private final CallLinker calls;
    private final Hierarchy hierarchy;

    DeepCalls(ClassNode owner, CallLinker calls) {
        this.owner = owner;
        this.calls = calls;
        this.hierarchy = calls.hierarchy();
    }

    public static boolean isDeep(MethodNode method) {
        return ClassFiles.has(method, AnnotationNames.DEEP);
    }

    /** A private method with the same code. Coverage tools should see one copy, so the others are synthetic. */
    static MethodNode copy(MethodNode method, int synthetic) {
        int access = ACC_PRIVATE | synthetic | (method.access & (ACC_STATIC | ACC_STRICT));
        MethodNode code = new MethodNode(access, method.name, method.desc, null, null);
        code.instructions = method.instructions;
        code.tryCatchBlocks = method.tryCatchBlocks;
        code.localVariables = method.localVariables;
        code.maxLocals = method.maxLocals;
        MethodNode copy = new MethodNode(access, method.name, method.desc, null, null);
        code.accept(copy);
        method.instructions.resetLabels();
        return copy;
    }

    /** Finds some calls of a method again in a copy of it. */
    static List<MethodInsnNode> inCopy(MethodNode method, Collection<MethodInsnNode> calls, MethodNode copy) {
        return calls.stream()
                .map(call -> (MethodInsnNode) copy.instructions.get(method.instructions.indexOf(call)))
                .toList();
    }

    /** The calls of a method that may go on with its recursion. None is made under a monitor. */
    List<MethodInsnNode> allIn(MethodNode method) {
        Set<AbstractInsnNode> underMonitor = new ControlFlow(method).underMonitor();
        List<MethodInsnNode> found = new ArrayList<>();
        for (AbstractInsnNode insn : method.instructions) {
            if (insn instanceof MethodInsnNode call && !underMonitor.contains(call) && link(call) != Link.PLAIN) {
                found.add(call);
            }
        }
        return found;
    }

    /** Whether the method that a call names has the mark. */
    boolean isMarked(MethodInsnNode call) {
        return declarations(call).stream()
                .limit(1)
                .anyMatch(found -> found.method().deep());
    }

    public Link link(MethodInsnNode call) {
        if (call.name.equals("<init>") || calls.link(call) != Link.PLAIN) {
            return Link.PLAIN;
        }
        List<Declaration> found = declarations(call);
        boolean isPrivate = !found.isEmpty() && found.get(0).method().isPrivate();
        if (call.getOpcode() != INVOKESTATIC
                && call.getOpcode() != INVOKESPECIAL
                && !isPrivate
                && bound(call).isEmpty()) {
            return mayBeOverriddenDeeply(call, found) ? Link.CARRIER : Link.PLAIN;
        }
        if (!isMarked(call)) {
            return Link.PLAIN;
        }
        Abi.requireCompatible(found.get(0).owner());
        if (isPrivate || bound(call).isPresent()) {
            return Link.TWIN;
        }
        return call.getOpcode() == INVOKESPECIAL ? Link.CARRIER : calls.staticLink(call);
    }

    /**
     * The implementations of an interface may be marked though it is not, and one of the JDK's cannot be. Offering the
     * strand to a method that does not claim it costs a little time and does no harm.
     */
    private boolean mayBeOverriddenDeeply(MethodInsnNode call, List<Declaration> found) {
        boolean isAbstract = !found.isEmpty() && (found.get(0).method().access() & ACC_ABSTRACT) != 0;
        return isAbstract
                || found.stream().anyMatch(each -> each.method().deep())
                || hierarchy
                        .self()
                        .method(call.name, call.desc)
                        .filter(own -> own.deep())
                        .isPresent();
    }

    private List<Declaration> declarations(MethodInsnNode call) {
        return hierarchy.declarations(call.owner, call.name, call.desc);
    }

    private Optional<MethodNode> own(MethodInsnNode call) {
        return owner.methods.stream()
                .filter(method ->
                        call.owner.equals(owner.name) && method.name.equals(call.name) && method.desc.equals(call.desc))
                .findFirst();
    }

    /** The method of this class that a call is sure to reach. */
    Optional<MethodNode> bound(MethodInsnNode call) {
        return own(call).filter(method -> (method.access & ACC_ABSTRACT) == 0).filter(method -> isBound(owner, method));
    }

    /** Whether a method cannot be overridden. */
    static boolean isBound(ClassNode owner, MethodNode method) {
        return (method.access & (ACC_STATIC | ACC_PRIVATE | ACC_FINAL)) != 0 || (owner.access & ACC_FINAL) != 0;
    }

    /** Whether a call names a deep method whose code is in this class. */
    boolean staysInClass(MethodInsnNode call) {
        return own(call)
                .filter(method -> isDeep(method) && (method.access & (ACC_ABSTRACT | ACC_NATIVE)) == 0)
                .isPresent();
    }

    /** A call from {@code method} to a method of this class that lacks the mark, and that leads back to it. */
    Optional<MethodInsnNode> unmarkedCycle(MethodNode method) {
        for (AbstractInsnNode insn : method.instructions) {
            if (insn instanceof MethodInsnNode call
                    && own(call)
                            .filter(callee -> isUnmarked(callee) && reaches(callee, method))
                            .isPresent()) {
                return Optional.of(call);
            }
        }
        return Optional.empty();
    }

    private static boolean isUnmarked(MethodNode method) {
        return !isDeep(method) && !method.name.equals("<init>") && (method.access & ACC_SYNTHETIC) == 0;
    }

    private boolean reaches(MethodNode from, MethodNode to) {
        Set<MethodNode> seen = new HashSet<>(Set.of(from));
        Deque<MethodNode> work = new ArrayDeque<>(seen);
        while (!work.isEmpty()) {
            for (AbstractInsnNode insn : work.pop().instructions) {
                if (insn instanceof MethodInsnNode call) {
                    own(call).filter(seen::add).ifPresent(work::push);
                }
            }
        }
        return seen.contains(to);
    }
}
