package dev.weft.compiler.weave.failure;

import static org.objectweb.asm.Opcodes.*;

import dev.weft.compiler.model.ClassInfo;
import dev.weft.compiler.model.Hierarchy;
import dev.weft.compiler.weave.code.Abi;
import dev.weft.compiler.weave.code.CodeBuilder;
import dev.weft.compiler.weave.code.Instructions;
import dev.weft.compiler.weave.flow.TypeFlow;
import dev.weft.compiler.weave.flow.TypeFlow.State;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/**
 * Takes a checked exception out of the runtime's {@code ScopeFailure} at each call where the method expects it: where a
 * {@code catch} around the call, or the method's {@code throws}, names its type.
 *
 * <p>No checked exception may get out of a method that does not declare it. So a clause counts only if it says something
 * about the exception's type, which a type variable does not, and nor does a {@code catch} of everything that passes it on.
 */
final class CheckedUnwrapper {
    private static final String EXCEPTION = "java/lang/Exception";
    private static final String THROWABLE = "java/lang/Throwable";
    private static final String COMPLETION = "java/util/concurrent/CompletionException";
    private static final Set<String> UNCHECKED = Set.of("java/lang/RuntimeException", "java/lang/Error");

    /** A stretch of code from one call to another, all under the same handlers. */
    private record Stretch(AbstractInsnNode first, AbstractInsnNode last, List<TryCatchBlockNode> handlers) {}

    private final ClassNode owner;
    private final MethodNode method;
    private final Hierarchy hierarchy;
    private final List<String> declared;

    CheckedUnwrapper(ClassNode owner, MethodNode method, boolean suspends, Hierarchy hierarchy) {
        this.owner = owner;
        this.method = method;
        this.hierarchy = hierarchy;
        this.declared = new ArrayList<>(method.exceptions);
        if (method.signature != null) {
            // A signature lists the same exceptions, each after a caret, if any of them is a type variable.
            List<String> generic = List.of(method.signature.split("\\^", -1));
            for (int i = generic.size() - 1; i > 0; i--) {
                if (generic.get(i).startsWith("T")) {
                    declared.remove(i - 1);
                }
            }
        } else if (suspends && (method.access & ACC_SYNTHETIC) != 0) {
            // A lambda has no signature, and these are what the type variable of a body's interface is erased to.
            declared.removeAll(List.of(EXCEPTION, THROWABLE));
        }
    }

    void unwrapAtCalls(AddedHandlers added) {
        if (declared.isEmpty() && method.tryCatchBlocks.isEmpty()) {
            return;
        }
        Map<List<TryCatchBlockNode>, List<Stretch>> byHandlers = stretches().stream()
                .collect(Collectors.groupingBy(Stretch::handlers, LinkedHashMap::new, Collectors.toList()));
        byHandlers.forEach((outer, stretches) -> {
            List<String> expected = expected(outer);
            if (!expected.isEmpty()) {
                CodeBuilder code = new CodeBuilder();
                expected.forEach(type -> code.constant(Type.getObjectType(type)).add(Abi.unwrap()));
                LabelNode handler = added.add(Abi.SCOPE_FAILURE, added.localsFor(outer), code, outer);
                stretches.forEach(stretch -> cover(stretch, handler));
            }
        });
    }

    private void cover(Stretch stretch, LabelNode handler) {
        LabelNode start = new LabelNode();
        LabelNode end = new LabelNode();
        method.instructions.insertBefore(stretch.first(), start);
        method.instructions.insert(stretch.last(), end);
        method.tryCatchBlocks.add(0, new TryCatchBlockNode(start, end, handler, Abi.SCOPE_FAILURE));
    }

    /** No stretch has a {@code throw} in it: what the program itself throws stays as it is. */
    private List<Stretch> stretches() {
        Set<AbstractInsnNode> edges = new HashSet<>();
        method.tryCatchBlocks.forEach(block -> Collections.addAll(edges, block.start, block.end));
        Set<AbstractInsnNode> beforeSuper = callsBeforeSuper();
        List<Stretch> stretches = new ArrayList<>();
        boolean open = false;
        for (AbstractInsnNode insn : method.instructions) {
            if (insn.getOpcode() == ATHROW || edges.contains(insn) || beforeSuper.contains(insn)) {
                open = false;
            } else if (insn instanceof MethodInsnNode call && mayLeaveAScope(call)) {
                Stretch stretch = open
                        ? stretches.remove(stretches.size() - 1)
                        : new Stretch(call, call, Instructions.handlers(method, call));
                stretches.add(new Stretch(stretch.first(), call, stretch.handlers()));
                open = true;
            }
        }
        return stretches;
    }

    private static boolean mayLeaveAScope(MethodInsnNode call) {
        return !call.owner.equals(Abi.SUPPRESSION) && !call.owner.equals(THROWABLE);
    }

    /** A handler's frame must say whether {@code this} is constructed, and those that are added here say that it is. */
    private Set<AbstractInsnNode> callsBeforeSuper() {
        if (!method.name.equals("<init>")) {
            return Set.of();
        }
        Map<AbstractInsnNode, State> states = TypeFlow.before(owner.name, method, MethodInsnNode.class::isInstance);
        states.values().removeIf(state -> !state.locals().contains(UNINITIALIZED_THIS));
        return states.keySet();
    }

    /** The checked types that are expected under these handlers; none if one of them asks for the wrapper. */
    private List<String> expected(List<TryCatchBlockNode> handlers) {
        if (handlers.stream().anyMatch(block -> COMPLETION.equals(block.type))) {
            return List.of();
        }
        Stream<String> caught =
                handlers.stream().filter(CheckedUnwrapper::isSpecific).map(block -> block.type);
        return Stream.concat(caught, declared.stream())
                .distinct()
                .filter(type -> isChecked(type) && hierarchy.mayName(type))
                .toList();
    }

    private static boolean isSpecific(TryCatchBlockNode block) {
        return block.type != null
                && !block.type.equals(THROWABLE)
                && (!block.type.equals(EXCEPTION) || AddedHandlers.rethrow(block.handler) == null);
    }

    private boolean isChecked(String type) {
        String each = type;
        while (each != null && !each.equals(EXCEPTION) && !each.equals(THROWABLE)) {
            if (UNCHECKED.contains(each)) {
                return false;
            }
            each = hierarchy.resolver().find(each).map(ClassInfo::superName).orElse(null);
        }
        return each != null;
    }
}
