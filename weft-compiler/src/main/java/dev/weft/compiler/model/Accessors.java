package dev.weft.compiler.model;

import java.util.Arrays;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * The static methods, such as {@code access$000}, through which an inner class reaches what only its outer class may:
 * a protected member from another package, or {@code Outer.super.method()}.
 *
 * <p>javac's symbols do not show them, so a caller knows only an accessor's descriptor. Caller and callee therefore
 * both take it to suspend if its class has a suspending method of that shape. A wrong guess costs only a needless test.
 */
public final class Accessors {
    private static final String PREFIX = "access$";

    private Accessors() {}

    public static boolean isAccessor(String methodName) {
        return methodName.startsWith(PREFIX)
                && methodName.length() > PREFIX.length()
                && methodName.chars().skip(PREFIX.length()).allMatch(Character::isDigit);
    }

    static MethodInfo describe(String name, String descriptor) {
        return new MethodInfo(name, descriptor, Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC, false, false, null);
    }

    /** Whether the accessor takes the target's parameters, after its receiver if it has one, and returns its result. */
    static boolean mayCall(MethodInfo accessor, MethodInfo target) {
        Type[] parameters = Type.getArgumentTypes(accessor.descriptor());
        int receivers = target.isStatic() ? 0 : 1;
        if (isAccessor(target.name()) || parameters.length < receivers) {
            return false;
        }
        Type[] passed = Arrays.copyOfRange(parameters, receivers, parameters.length);
        return target.descriptor().equals(Type.getMethodDescriptor(Type.getReturnType(accessor.descriptor()), passed));
    }
}
