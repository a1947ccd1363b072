package dev.weft.compiler.weave.code;

import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.H_INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;

import dev.weft.compiler.model.ClassInfo;
import dev.weft.compiler.model.WeaveException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** The compiler's side of the contract with {@code dev.weft.runtime}, whose {@code AbiVersion} explains the version. */
public final class Abi {
    /** It must equal the runtime's {@code AbiVersion.CURRENT}. */
    public static final int VERSION = 1;

    private static final Pattern RELOCATABLE_PACKAGE = Pattern.compile("L(?!java/)[^;]*/");
    private static final Pattern DESCRIPTOR_PART = Pattern.compile("L[^;]+;|[^L]+");
    private static final String RUNTIME = "dev/weft/runtime/";

    /** The package of the suspending versions of the JDK's methods. */
    public static final String JDK = RUNTIME + "jdk/";

    public static final String THREAD = RUNTIME + "thread/";

    /** The package of what shields the closing of a resource. */
    public static final String RESOURCE = RUNTIME + "resource/";

    /** The package of what makes, steps and closes generators. */
    public static final String GENERATOR = RUNTIME + "generator/";

    public static final String GENERATOR_LOOPS = GENERATOR + "GeneratorLoops";
    public static final String GENERATOR_LAMBDA = RUNTIME + "port/GeneratorLambda";
    public static final String STRAND = RUNTIME + "Strand";
    public static final String PLAIN_STRAND = RUNTIME + "PlainStrand";
    public static final String STRESS_STRAND = RUNTIME + "StressStrand";
    public static final String DEEP_STRAND = RUNTIME + "DeepStrand";
    public static final String SPILL = RUNTIME + "Spill";
    public static final String FRAME = RUNTIME + "Frame";
    public static final String WOVEN_LAMBDA = RUNTIME + "WovenLambda";
    public static final String PLAIN_LAMBDA = RUNTIME + "PlainLambda";
    public static final String QUICK_LAMBDA = RUNTIME + "stream/QuickLambda";
    public static final String SCOPE_FAILURE = RUNTIME + "failure/ScopeFailure";
    public static final String SUPPRESSION = RUNTIME + "failure/Suppression";
    private static final String CARRIER = RUNTIME + "Carrier";

    public static final Type STRAND_TYPE = Type.getObjectType(STRAND);
    public static final Type SPILL_TYPE = Type.getObjectType(SPILL);
    public static final Type FRAME_TYPE = Type.getObjectType(FRAME);
    public static final Type CODE_TYPE = Type.getObjectType(RUNTIME + "Code");
    public static final Type THROWABLE_TYPE = Type.getType(Throwable.class);
    public static final Type STEPPABLE = Type.getObjectType(GENERATOR + "Steppable");
    public static final String PORTS = RUNTIME + "port/Ports";
    public static final Type PORT = Type.getObjectType(RUNTIME + "port/Port");
    public static final Type OBJECT_LAMBDA = Type.getObjectType(JDK + "ObjectLambda");
    public static final Type PRIMITIVE_LAMBDA = Type.getObjectType(JDK + "PrimitiveLambda");
    public static final Type OBJECT_TYPE = Type.getType(Object.class);

    /** In the name of every added member but the twin. */
    public static final String MARK = "$weft";

    /** The JVM allows 255, and the methods that save a frame take three more than the user's. */
    public static final int MAX_PARAMETER_SLOTS = 252;

    public static final String RESUME_DESCRIPTOR = Type.getMethodDescriptor(OBJECT_TYPE, FRAME_TYPE, STRAND_TYPE);

    public static final Handle LINK_CODE = bootstrap("method", "[Ljava/lang/Object;");
    public static final Handle LINK_STATIC_CALL =
            bootstrap("staticCall", "Ljava/lang/Class;Ljava/lang/invoke/MethodHandle;");
    public static final Handle LINK_ERASED_CALL = bootstrap("erasedCall", "I[Ljava/lang/String;");

    private Abi() {}

    private static Handle bootstrap(String name, String constants) {
        String descriptor = "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;"
                + constants + ")Ljava/lang/invoke/CallSite;";
        return new Handle(H_INVOKESTATIC, RUNTIME + "Linker", name, descriptor, false);
    }

    /** Refuses a class that an incompatible compiler wove. */
    public static void requireCompatible(ClassInfo type) {
        if (type.abi() != ClassInfo.NOT_WOVEN && type.abi() != VERSION) {
            String theirs =
                    type.abi() == ClassInfo.UNVERSIONED ? "by weft-compiler 0.1.0" : "for Weft's ABI " + type.abi();
            throw new WeaveException(
                    type.name().replace('/', '.') + " was woven " + theirs + ", but this weft-compiler needs ABI "
                            + VERSION
                            + ". Rebuild it from clean sources with this weft-compiler, or use a release of it that was built so");
        }
    }

    /** The identity of a method, as the runtime's {@code MethodIds} computes and explains it. */
    public static long methodId(String name, String descriptor) {
        int types = RELOCATABLE_PACKAGE.matcher(descriptor).replaceAll("L").hashCode();
        return (long) name.hashCode() << 32 | Integer.toUnsignedLong(31 * types + VERSION) | 1L << 63;
    }

    /**
     * Cuts a descriptor into strings that the runtime joins again. Each class has a string of its own, because tools that
     * relocate packages rewrite a string that names one class, but not one that describes a method.
     */
    public static List<String> relocatable(String descriptor) {
        return DESCRIPTOR_PART
                .matcher(descriptor)
                .results()
                .map(MatchResult::group)
                .toList();
    }

    /** The name of a method's gateway. It includes the version, so that no caller links to one of another ABI. */
    public static String gatewayName(String method) {
        return method + MARK + VERSION;
    }

    /** Ends the names of the private helpers of one method, and sets them apart from those of the others. */
    public static String helperSuffix(ClassNode owner, MethodNode method) {
        return MARK + "$" + owner.methods.indexOf(method);
    }

    public static MethodInsnNode clearDeadReferences() {
        return invoke(RUNTIME + "DeadReferences", "clear", Type.VOID_TYPE, FRAME_TYPE);
    }

    public static MethodInsnNode requireVersion() {
        return invoke(RUNTIME + "AbiVersion", "require", Type.VOID_TYPE, Type.INT_TYPE);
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

    /** Stands for the strand of the suspending method that it is put in. */
    public static MethodInsnNode currentStrand() {
        return invoke(STRAND, "current", STRAND_TYPE);
    }

    /** Whether a call runs a function that was passed to the JDK. It has the strand among its arguments already. */
    public static boolean entersFunction(MethodInsnNode call) {
        return call.name.equals("enter")
                && (call.owner.equals(OBJECT_LAMBDA.getInternalName())
                        || call.owner.equals(PRIMITIVE_LAMBDA.getInternalName()));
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

    public static MethodInsnNode caught(boolean seen) {
        return invoke(STRAND, seen ? "caught" : "caughtUnseen", Type.VOID_TYPE, THROWABLE_TYPE, STRAND_TYPE);
    }

    public static MethodInsnNode unwrap() {
        return invoke(SCOPE_FAILURE, "unwrap", THROWABLE_TYPE, THROWABLE_TYPE, Type.getType(Class.class));
    }

    public static MethodInsnNode keepOn() {
        return invoke(SUPPRESSION, "keepOn", THROWABLE_TYPE, THROWABLE_TYPE, THROWABLE_TYPE);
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

    public static MethodInsnNode claimFromPort() {
        return invoke(PORTS, "claim", STRAND_TYPE, PORT);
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
