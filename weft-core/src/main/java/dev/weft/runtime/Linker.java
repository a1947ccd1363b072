package dev.weft.runtime;

import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.util.List;

/** The bootstrap methods of woven code. */
public final class Linker {
    /** Every member that the compiler adds has this in its name, except the twin that holds the body. */
    static final String MARK = "$weft";

    private Linker() {}

    /** Links the constant {@link Code} of a method. */
    public static CallSite code(
            Lookup lookup,
            String resumerName,
            MethodType type,
            MethodHandle resume,
            String name,
            String descriptor,
            String sourceFile,
            String... points)
            throws Throwable {
        MethodType factory = MethodType.methodType(Code.Resumer.class);
        CallSite site = LambdaMetafactory.metafactory(lookup, "resume", factory, resume.type(), resume, resume.type());
        Code.Resumer resumer = (Code.Resumer) site.getTarget().invoke();
        Code code = new Code(resumer, resumerName, lookup.lookupClass(), name, descriptor, sourceFile, List.of(points));
        return new ConstantCallSite(MethodHandles.constant(type.returnType(), code));
    }

    /**
     * Links a call to a static suspending method of another class. If that class was built without the compiler, the
     * call goes to the method as written, which then counts as a plain frame.
     */
    public static CallSite staticCall(Lookup lookup, String name, MethodType type, Class<?> owner, MethodHandle plain)
            throws IllegalAccessException {
        MethodHandle target;
        try {
            target = lookup.findStatic(owner, name + MARK, type);
        } catch (NoSuchMethodException unwoven) {
            target = MethodHandles.dropArguments(plain, plain.type().parameterCount(), Strand.class);
        }
        return new ConstantCallSite(target);
    }

    /**
     * Links a call to a method of the caller's own class through an erased type. A class may hold values of a type that
     * it may not cast to; this is how they get back from a frame.
     */
    public static CallSite erasedCall(Lookup lookup, String name, MethodType type, String descriptor, int isStatic)
            throws ReflectiveOperationException {
        Class<?> owner = lookup.lookupClass();
        MethodType exact = MethodType.fromMethodDescriptorString(descriptor, owner.getClassLoader());
        MethodHandle target =
                isStatic != 0 ? lookup.findStatic(owner, name, exact) : lookup.findSpecial(owner, name, exact, owner);
        return new ConstantCallSite(target.asType(type));
    }
}
