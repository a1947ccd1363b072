package dev.weft.internal.reflect;

import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.regex.Pattern;

/**
 * Computes the number by which a {@code Carrier} knows a method. The compiler computes the same, and writes it as a constant.
 *
 * <p>It is a hash of the method's name, its descriptor and the version of the ABI. Packages other than the JDK's are left
 * out, since a tool that relocates them in a shaded jar cannot update the constant.
 */
public final class MethodIds {
    private static final Pattern RELOCATABLE_PACKAGE = Pattern.compile("L(?!java/)[^;]*/");

    private MethodIds() {}

    public static long of(Method method, int abi) {
        String descriptor = MethodType.methodType(method.getReturnType(), method.getParameterTypes())
                .toMethodDescriptorString();
        int types = RELOCATABLE_PACKAGE.matcher(descriptor).replaceAll("L").hashCode();
        return (long) method.getName().hashCode() << 32 | Integer.toUnsignedLong(31 * types + abi) | 1L << 63;
    }
}
