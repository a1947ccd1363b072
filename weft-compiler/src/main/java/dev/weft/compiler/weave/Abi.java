package dev.weft.compiler.weave;

import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.H_INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** The contract with the package {@code dev.weft.runtime}. Classes woven by a release depend on all of it. */
final class Abi {
    private static final String RUNTIME = "dev/weft/runtime/";

    static final String STRAND = RUNTIME + "Strand";
    static final String PLAIN_STRAND = RUNTIME + "PlainStrand";
    static final String STRESS_STRAND = RUNTIME + "StressStrand";
    static final String DEEP_STRAND = RUNTIME + "DeepStrand";
    static final String SPILL = RUNTIME + "Spill";
    static final String FRAME = RUNTIME + "Frame";
    static final String WOVEN_LAMBDA = RUNTIME + "WovenLambda";
    private static final String CARRIER = RUNTIME + "Carrier";

    static final Type STRAND_TYPE = Type.getObjectType(STRAND);
    static final Type SPILL_TYPE = Type.getObjectType(SPILL);
    static final Type FRAME_TYPE = Type.getObjectType(FRAME);
    static final Type CODE_TYPE = Type.getObjectType(RUNTIME + "Code");
    static final Type OBJECT_TYPE = Type.getType(Object.class);

    /** In the name of every added member but the twin. */
    static final String MARK = "$weft";

    static final String RESUME_DESCRIPTOR = Type.getMethodDescriptor(OBJECT_TYPE, FRAME_TYPE, STRAND_TYPE);

    static final Handle LINK_CODE = bootstrap(
            "code",
            "Ljava/lang/invoke/MethodHandle;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;[Ljava/lang/String;");
    static final Handle LINK_STATIC_CALL = bootstrap("staticCall", "Ljava/lang/Class;Ljava/lang/invoke/MethodHandle;");
    static final Handle LINK_ERASED_CALL = bootstrap("erasedCall", "Ljava/lang/String;I");

    private Abi() {}

    private static Handle bootstrap(String name, String constants) {
        String descriptor = "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;"
                + constants + ")Ljava/lang/invoke/CallSite;";
        return new Handle(H_INVOKESTATIC, RUNTIME + "Linker", name, descriptor, false);
    }

    /** The identity of a method, as {@code Carrier.id} computes it. */
    static long methodId(String name, String descriptor) {
        return (long) name.hashCode() << 32 | Integer.toUnsignedLong(descriptor.hashCode()) | 1L << 63;
    }

    /** A twin takes the strand, and the frame to resume or null. */
    static String twin(String descriptor) {
        return append(descriptor, List.of(STRAND_TYPE, FRAME_TYPE));
    }

    /** A gateway is static, so it takes any receiver first; and it takes the strand last. */
    static String gateway(String owner, boolean isStatic, String descriptor) {
        String withStrand = append(descriptor, List.of(STRAND_TYPE));
        return isStatic ? withStrand : "(L" + owner + ";" + withStrand.substring(1);
    }

    static String append(String descriptor, List<Type> more) {
        List<Type> parameters = new ArrayList<>(List.of(Type.getArgumentTypes(descriptor)));
        parameters.addAll(more);
        return Type.getMethodDescriptor(Type.getReturnType(descriptor), parameters.toArray(Type[]::new));
    }

    static boolean isCurrentStrand(MethodInsnNode call) {
        return call.owner.equals(STRAND) && call.name.equals("current");
    }

    static FieldInsnNode unwinding() {
        return new FieldInsnNode(GETFIELD, STRAND, "unwinding", "Z");
    }

    static MethodInsnNode onStrand(String name, Type result, Type... parameters) {
        return new MethodInsnNode(INVOKEVIRTUAL, STRAND, name, Type.getMethodDescriptor(result, parameters));
    }

    static MethodInsnNode caught() {
        return invoke(STRAND, "caught", Type.VOID_TYPE, Type.getType(Throwable.class), STRAND_TYPE);
    }

    static MethodInsnNode returnBits() {
        return invoke(STRAND, "returnBits", OBJECT_TYPE, Type.LONG_TYPE, STRAND_TYPE);
    }

    static MethodInsnNode offer() {
        return invoke(CARRIER, "offer", Type.VOID_TYPE, OBJECT_TYPE, STRAND_TYPE, Type.LONG_TYPE);
    }

    static MethodInsnNode claim() {
        return invoke(CARRIER, "claim", STRAND_TYPE, OBJECT_TYPE, Type.getType(Class.class), Type.LONG_TYPE);
    }

    static MethodInsnNode currentCarrier() {
        return invoke(CARRIER, "current", Type.getObjectType(CARRIER));
    }

    static MethodInsnNode receiver() {
        return onCarrier("receiver", OBJECT_TYPE);
    }

    static MethodInsnNode claimLambda() {
        return onCarrier("claimLambda", STRAND_TYPE, Type.BOOLEAN_TYPE, Type.LONG_TYPE);
    }

    private static MethodInsnNode onCarrier(String name, Type result, Type... parameters) {
        return new MethodInsnNode(INVOKEVIRTUAL, CARRIER, name, Type.getMethodDescriptor(result, parameters));
    }

    static MethodInsnNode invoke(String owner, String name, Type result, Type... parameters) {
        return new MethodInsnNode(INVOKESTATIC, owner, name, Type.getMethodDescriptor(result, parameters));
    }
}
