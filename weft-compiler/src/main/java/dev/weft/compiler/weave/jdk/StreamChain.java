package dev.weft.compiler.weave.jdk;

import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;

import dev.weft.compiler.model.JdkMethods;
import dev.weft.compiler.weave.flow.Operands;
import dev.weft.compiler.weave.flow.Operands.Operand;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * A stream that one expression builds, from a head that is known to be sequential and through stages that are all known.
 *
 * @param head the stream that the head returns
 * @param stages the stream that each stage returns, in order
 */
record StreamChain(Operand head, List<Operand> stages) {
    private static final Set<String> FACTORIES =
            Set.of("of", "ofNullable", "empty", "iterate", "generate", "range", "rangeClosed");

    /** The final classes whose every stream has no stages. */
    private static final Set<String> SOURCES = Set.of(
            "java/util/Arrays",
            "java/util/Optional",
            "java/util/OptionalInt",
            "java/util/OptionalLong",
            "java/util/OptionalDouble",
            "java/lang/String",
            "dev/weft/Generator",
            "dev/weft/IntGenerator",
            "dev/weft/LongGenerator",
            "dev/weft/DoubleGenerator");

    private static final Set<String> SOURCE_METHODS = Set.of("stream", "chars", "codePoints", "lines");

    private static final Set<String> PLAIN_STAGES = Set.of(
            "limit",
            "skip",
            "distinct",
            "sorted",
            "boxed",
            "asLongStream",
            "asDoubleStream",
            "sequential",
            "unordered",
            "onClose");

    private static final Set<String> PLAIN_TERMINALS = Set.of(
            "collect",
            "toList",
            "toArray",
            "min",
            "max",
            "count",
            "sum",
            "average",
            "summaryStatistics",
            "findFirst",
            "findAny");

    /** Follows a stream back to its head. Empty if that, or a stage on the way, is unknown. */
    static Optional<StreamChain> endingIn(
            Operand stream, Operands operands, Predicate<MethodInsnNode> isStreamOfCollection) {
        List<Operand> stages = new ArrayList<>();
        Optional<Operand> next = Optional.of(stream);
        while (next.isPresent() && next.get().producer() instanceof MethodInsnNode call) {
            if (isPlainHead(call) || isStreamOfCollection.test(call)) {
                return Optional.of(new StreamChain(next.get(), stages));
            }
            if (!isOperation(call)
                    || !(JdkMethods.FUNCTION_STAGES.contains(call.name) || PLAIN_STAGES.contains(call.name))) {
                break;
            }
            stages.add(0, next.get());
            next = operands.receiverOf(call);
        }
        return Optional.empty();
    }

    /** Whether a call is a head that is made as written, and then wrapped. */
    static boolean isPlainHead(MethodInsnNode call) {
        return isStream(call.owner)
                ? call.getOpcode() == INVOKESTATIC && FACTORIES.contains(call.name)
                : SOURCES.contains(call.owner) && SOURCE_METHODS.contains(call.name);
    }

    static boolean isOperation(MethodInsnNode call) {
        return call.getOpcode() == INVOKEINTERFACE && isStream(call.owner);
    }

    static boolean isTerminal(MethodInsnNode call) {
        return isOperation(call)
                && (JdkMethods.FUNCTION_TERMINALS.contains(call.name) || PLAIN_TERMINALS.contains(call.name));
    }

    private static boolean isStream(String internalName) {
        return internalName.startsWith("java/util/stream/")
                && JdkMethods.STREAMS.contains(internalName.replace('/', '.'));
    }

    static MethodInsnNode callOf(Operand stream) {
        return (MethodInsnNode) stream.producer();
    }
}
