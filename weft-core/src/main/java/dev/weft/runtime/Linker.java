package dev.weft.runtime;

import dev.weft.internal.reflect.Mocks;
import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.List;

/** The bootstrap methods of woven code. */
public final class Linker {
    /** Every member that the compiler adds has this in its name, except the twin that holds the body. */
    static final String MARK = "$weft";

    private Linker() {}

    /**
     * Links the constant {@link Code} of a method. The JDK calls a bootstrap method of this shape directly, whereas for one
     * with typed parameters it first generates an adapter.
     *
     * @param constants the version of the ABI; the handle of the method that resumes a frame; the method's name; its source
     *     file; its number of reference fields if it needs {@link DeadReferences}, or else 0; how many parts its descriptor
     *     comes in; those parts; and the text of each {@link Point}
     */
    public static CallSite method(Lookup lookup, String resumerName, MethodType type, Object... constants) {
        if ((Integer) constants[0] != AbiVersion.CURRENT) {
            throw AbiVersion.mismatch(lookup.lookupClass().getName(), (Integer) constants[0]);
        }
        int references = (Integer) constants[4];
        int firstPoint = 6 + (Integer) constants[5];
        List<String> points = List.of(Arrays.copyOfRange(constants, firstPoint, constants.length, String[].class));
        Code code = new Code(
                lookup,
                (MethodHandle) constants[1],
                resumerName,
                (String) constants[2],
                String.join("", Arrays.copyOfRange(constants, 6, firstPoint, String[].class)),
                (String) constants[3],
                points,
                references == 0 ? null : new DeadReferences(points, references));
        return new ConstantCallSite(MethodHandles.constant(Code.class, code));
    }

    /** Refuses a class that release 0.1.0 wove. A snapshot gets here without passing through a stub. */
    @SuppressWarnings("DoNotCallSuggester")
    public static CallSite code(
            Lookup lookup,
            String resumerName,
            MethodType type,
            MethodHandle resume,
            String name,
            String descriptor,
            String sourceFile,
            String... points) {
        throw AbiVersion.mismatch(lookup.lookupClass().getName(), AbiVersion.UNVERSIONED);
    }

    /**
     * Links a call to the gateway of a static suspending method of another class. If there is none, the call goes to the
     * method as written: a plain frame if its class was built without the compiler, or else a stub that reports its ABI.
     * So it does while Mockito has mocked the class's static methods.
     */
    public static CallSite staticCall(Lookup lookup, String name, MethodType type, Class<?> owner, MethodHandle plain)
            throws ReflectiveOperationException {
        MethodHandle gateway;
        try {
            gateway = lookup.findStatic(owner, name, type);
        } catch (NoSuchMethodException unwoven) {
            return new ConstantCallSite(withoutStrand(plain));
        }
        if (!Mocks.POSSIBLE) {
            return new ConstantCallSite(gateway);
        }
        MethodHandle isMock = MethodHandles.lookup()
                .findStatic(Mocks.class, "isMock", MethodType.methodType(boolean.class, Object.class));
        return new ConstantCallSite(MethodHandles.guardWithTest(isMock.bindTo(owner), withoutStrand(plain), gateway));
    }

    private static MethodHandle withoutStrand(MethodHandle plain) {
        return MethodHandles.dropArguments(plain, plain.type().parameterCount(), Strand.class);
    }

    /**
     * Links a call to a method of the caller's own class through an erased type. A class may hold values of a type that
     * it may not cast to; this is how they get back from a frame.
     */
    public static CallSite erasedCall(Lookup lookup, String name, MethodType type, int isStatic, String... descriptor)
            throws ReflectiveOperationException {
        Class<?> owner = lookup.lookupClass();
        MethodType exact = MethodType.fromMethodDescriptorString(String.join("", descriptor), owner.getClassLoader());
        MethodHandle target =
                isStatic != 0 ? lookup.findStatic(owner, name, exact) : lookup.findSpecial(owner, name, exact, owner);
        return new ConstantCallSite(target.asType(type));
    }
}
