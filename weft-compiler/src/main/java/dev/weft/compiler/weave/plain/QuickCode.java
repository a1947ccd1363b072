package dev.weft.compiler.weave.plain;

import static org.objectweb.asm.Opcodes.ACC_ABSTRACT;
import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_NATIVE;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SYNCHRONIZED;
import static org.objectweb.asm.Opcodes.ATHROW;
import static org.objectweb.asm.Opcodes.MONITORENTER;

import dev.weft.compiler.weave.code.Instructions;
import dev.weft.compiler.weave.code.Types;
import dev.weft.compiler.weave.flow.ControlFlow;
import dev.weft.compiler.weave.flow.ForEachLoop;
import dev.weft.compiler.weave.flow.Loop;
import dev.weft.compiler.weave.flow.TypeFlow;
import dev.weft.compiler.weave.link.CallLinker;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Decides whether a method can hold nobody up: whether it is sure to return, or to yield to a {@code Source}, after a
 * bounded amount of work. Such a method has no handler or monitor, and yields in each round of each loop. It calls only
 * what computes with numbers and strings, what reads a collection or makes a list, and plain methods of its own class that are quick too.
 *
 * <p>The one thing that is taken on trust is that a collection has its elements at hand.
 */
final class QuickCode {
    static final String SOURCE = "dev/weft/Source";
    private static final String OUT = SOURCE + "$Out";

    /** Final classes whose methods run no other code, as long as the arguments are of these classes too. */
    private static final Set<String> VALUES = Set.of(
            "java/lang/Boolean",
            "java/lang/Byte",
            "java/lang/Character",
            "java/lang/Double",
            "java/lang/Float",
            "java/lang/Integer",
            "java/lang/Long",
            "java/lang/Math",
            "java/lang/Short",
            "java/lang/String");

    private static final Set<String> TAKING_PATTERNS =
            Set.of("matches", "replaceAll", "replaceFirst", "split", "splitWithDelimiters");

    private static final Set<String> CONTAINERS = inJavaUtil(
            "ArrayDeque ArrayList Collection Deque HashMap HashSet LinkedHashMap LinkedHashSet LinkedList List Map"
                    + " Map$Entry NavigableMap NavigableSet Queue Set SortedMap SortedSet TreeMap TreeSet");

    /** The methods of those that take no argument but an index. */
    private static final Set<String> READS =
            Set.of("entrySet", "get", "getKey", "getValue", "isEmpty", "iterator", "keySet", "size", "values");

    /** The methods that only hold their arguments. */
    private static final Set<String> HOLDERS = inJavaUtil("List.of Map.entry Optional.of Optional.ofNullable");

    private final ClassNode owner;
    private final CallLinker calls;
    private final Map<MethodNode, Boolean> verdicts = new HashMap<>();

    QuickCode(ClassNode owner, CallLinker calls) {
        this.owner = owner;
        this.calls = calls;
    }

    private static Set<String> inJavaUtil(String names) {
        return Pattern.compile(" ")
                .splitAsStream(names)
                .map("java/util/"::concat)
                .collect(Collectors.toSet());
    }

    boolean isQuick(MethodNode method) {
        // A method that is reached again while it is being judged is recursive, and so is not quick.
        if (verdicts.putIfAbsent(method, false) == null) {
            verdicts.put(method, judge(method));
        }
        return verdicts.getOrDefault(method, false);
    }

    private boolean judge(MethodNode method) {
        if ((method.access & (ACC_SYNCHRONIZED | ACC_NATIVE | ACC_ABSTRACT)) != 0 || !method.tryCatchBlocks.isEmpty()) {
            return false;
        }
        for (AbstractInsnNode insn : method.instructions) {
            if (!isQuick(insn, method)) {
                return false;
            }
        }
        return Loop.findAll(method).stream().allMatch(QuickCode::yieldsInEachRound);
    }

    private boolean isQuick(AbstractInsnNode insn, MethodNode method) {
        if (insn instanceof MethodInsnNode call) {
            return isYield(call)
                    || computesWithValues(call)
                    || HOLDERS.contains(call.owner + "." + call.name)
                    || readsContainer(call)
                    || stepsThroughCollection(call, method)
                    || yieldsCollection(call, method)
                    || isQuickHelper(call);
        }
        if (insn instanceof InvokeDynamicInsnNode site) {
            return site.bsm.getOwner().equals("java/lang/invoke/StringConcatFactory") && takesValues(site.desc);
        }
        return insn.getOpcode() != MONITORENTER && insn.getOpcode() != ATHROW;
    }

    private static boolean isYield(AbstractInsnNode insn) {
        return insn instanceof MethodInsnNode call && call.owner.equals(OUT) && call.name.equals("yield");
    }

    private static boolean computesWithValues(MethodInsnNode call) {
        return VALUES.contains(call.owner) && !TAKING_PATTERNS.contains(call.name) && takesValues(call.desc);
    }

    private static boolean takesValues(String descriptor) {
        return Types.arguments(descriptor).stream()
                .allMatch(type -> !Types.isReference(type) || VALUES.contains(type.getInternalName()));
    }

    private static boolean readsContainer(MethodInsnNode call) {
        return READS.contains(call.name) && takesValues(call.desc) && CONTAINERS.contains(call.owner);
    }

    /** Any other iterator may block, as a scanner's does. */
    private static boolean stepsThroughCollection(MethodInsnNode call, MethodNode method) {
        return call.owner.equals("java/util/Iterator")
                && ForEachLoop.findAll(method).stream()
                        .anyMatch(loop -> (call == loop.hasNext() || call == loop.next())
                                && readsContainer(loop.start())
                                && !canSkipStart(loop, call, method));
    }

    /** Whether a jump from elsewhere leads to a call of the loop, which may then be given another iterator. */
    private static boolean canSkipStart(ForEachLoop loop, MethodInsnNode call, MethodNode method) {
        InsnList code = method.instructions;
        return Arrays.stream(code.toArray())
                .filter(insn -> !loop.spans(method, insn))
                .flatMap(insn -> Instructions.targets(insn).stream())
                .anyMatch(target -> loop.spans(method, target) && code.indexOf(target) < code.indexOf(call));
    }

    private boolean yieldsCollection(MethodInsnNode call, MethodNode method) {
        if (!call.owner.equals(OUT) || !call.name.equals("yieldAll")) {
            return false;
        }
        List<Object> stack = Objects.requireNonNull(TypeFlow.before(owner.name, method, insn -> insn == call)
                        .get(call))
                .stack();
        return stack.get(stack.size() - 1) instanceof String type && CONTAINERS.contains(type);
    }

    private boolean isQuickHelper(MethodInsnNode call) {
        return call.owner.equals(owner.name)
                && owner.methods.stream()
                        .anyMatch(helper -> helper.name.equals(call.name)
                                && helper.desc.equals(call.desc)
                                && (helper.access & (ACC_STATIC | ACC_PRIVATE | ACC_FINAL)) != 0
                                && !calls.suspends(helper)
                                && isQuick(helper));
    }

    private static boolean yieldsInEachRound(Loop loop) {
        ControlFlow flow = new ControlFlow(loop.method());
        Set<AbstractInsnNode> reached = new HashSet<>();
        Deque<AbstractInsnNode> work = new ArrayDeque<>(flow.successorsOf(loop.head()));
        while (!work.isEmpty()) {
            AbstractInsnNode insn = work.pop();
            if (!isYield(insn) && reached.add(insn)) {
                work.addAll(flow.successorsOf(insn));
            }
        }
        return !reached.contains(loop.head());
    }
}
