package dev.weft.compiler.weave.code;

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
public final class Abi {
    private static final String RUNTIME = "dev/weft/runtime/";

    public static final String STRAND = RUNTIME + "Strand";
    public static final String PLAIN_STRAND = RUNTIME + "PlainStrand";
    public static final String STRESS_STRAND = RUNTIME + "StressStrand";
    public static final String DEEP_STRAND = RUNTIME + "DeepStrand";
    public static final String SPILL = RUNTIME + "Spill";
    public static final String FRAME = RUNTIME + "Frame";
    public static final String WOVEN_LAMBDA = RUNTIME + "WovenLambda";
    private static final String CARRIER = RUNTIME + "Carrier";

    public static final Type STRAND_TYPE = Type.getObjectType(STRAND);
    public static final Type SPILL_TYPE = Type.getObjectType(SPILL);
    public static final Type FRAME_TYPE = Type.getObjectType(FRAME);
    public static final Type CODE_TYPE = Type.getObjectType(RUNTIME + "Code");
    public static final Type OBJECT_TYPE = Type.getType(Object.class);

    /** In the name of every added member but the twin. */
    public static final String MARK = "$weft";

    /** The JVM allows 255, and the methods that save a frame take three more than the user's. */
    public static final int MAX_PARAMETER_SLOTS = 252;

    public static final String RESUME_DESCRIPTOR = Type.getMethodDescriptor(OBJECT_TYPE, FRAME_TYPE, STRAND_TYPE);

    public static final Handle LINK_CODE = bootstrap(
            "code",
            "Ljava/lang/invoke/MethodHandle;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;[Ljava/lang/String;");
    public static final Handle LINK_STATIC_CALL =
            bootstrap("staticCall", "Ljava/lang/Class;Ljava/lang/invoke/MethodHandle;");
    public static final Handle LINK_ERASED_CALL = bootstrap("erasedCall", "Ljava/lang/String;I");

    private Abi() {}

    private static Handle bootstrap(String name, String constants) {
        String descriptor = "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;"
                + constants + ")Ljava/lang/invoke/CallSite;";
        return new Handle(H_INVOKESTATIC, RUNTIME + "Linker", name, descriptor, false);
    }

    /** The identity of a method, as {@code Carrier.id} computes it. */
    public static long methodId(String name, String descriptor) {
        return (long) name.hashCode() << 32 | Integer.toUnsignedLong(descriptor.hashCode()) | 1L << 63;
    }

    /** A twin takes the strand, and the frame to resume or null. */
    public static String twin(String descriptor) {
        return append(descriptor, List.of(STRAND_TYPE, FRAME_TYPE));
    }

    /** A gateway is static, so it takes any receiver first; and it takes the strand last. */
    public static String gateway(String owner, boolean isStatic, String descriptor) {
        String withStrand = append(descriptor, List.of(STRAND_TYPE));
        return isStatic ? withStrand : "(L" + owner + ";" + withStrand.substring(1);
    }

    public static String append(String descriptor, List<Type> more) {
        List<Type> parameters = new ArrayList<>(List.of(Type.getArgumentTypes(descriptor)));
        parameters.addAll(more);
        return Type.getMethodDescriptor(Type.getReturnType(descriptor), parameters.toArray(Type[]::new));
    }

    public static boolean isCurrentStrand(MethodInsnNode call) {
        return call.owner.equals(STRAND) && call.name.equals("current");
    }

    public static FieldInsnNode unwinding() {
        return new FieldInsnNode(GETFIELD, STRAND, "unwinding", "Z");
    }

    public static MethodInsnNode onStrand(String name, Type result, Type... parameters) {
        return new MethodInsnNode(INVOKEVIRTUAL, STRAND, name, Type.getMethodDescriptor(result, parameters));
    }

    public static MethodInsnNode caught() {
        return invoke(STRAND, "caught", Type.VOID_TYPE, Type.getType(Throwable.class), STRAND_TYPE);
    }

    public static MethodInsnNode returnBits() {
        return invoke(STRAND, "returnBits", OBJECT_TYPE, Type.LONG_TYPE, STRAND_TYPE);
    }

    public static MethodInsnNode offer() {
        return invoke(CARRIER, "offer", Type.VOID_TYPE, OBJECT_TYPE, STRAND_TYPE, Type.LONG_TYPE);
    }

    public static MethodInsnNode claim() {
        return invoke(CARRIER, "claim", STRAND_TYPE, OBJECT_TYPE, Type.getType(Class.class), Type.LONG_TYPE);
    }

    public static MethodInsnNode currentCarrier() {
        return invoke(CARRIER, "current", Type.getObjectType(CARRIER));
    }

    public static MethodInsnNode receiver() {
        return onCarrier("receiver", OBJECT_TYPE);
    }

    public static MethodInsnNode claimLambda() {
        return onCarrier("claimLambda", STRAND_TYPE, Type.BOOLEAN_TYPE, Type.LONG_TYPE);
    }

    private static MethodInsnNode onCarrier(String name, Type result, Type... parameters) {
        return new MethodInsnNode(INVOKEVIRTUAL, CARRIER, name, Type.getMethodDescriptor(result, parameters));
    }

    public static MethodInsnNode invoke(String owner, String name, Type result, Type... parameters) {
        return new MethodInsnNode(INVOKESTATIC, owner, name, Type.getMethodDescriptor(result, parameters));
    }
}
