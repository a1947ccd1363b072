package dev.weft.spring.internal.call;

import dev.weft.Suspends;
import dev.weft.internal.reflect.MethodIds;
import dev.weft.runtime.AbiVersion;
import dev.weft.runtime.Carrier;
import dev.weft.runtime.Frameless;
import dev.weft.runtime.Strand;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/**
 * Calls a suspending method that is known only by reflection, so that it can really suspend. {@code Method.invoke} would be a
 * plain frame, under which every wait keeps its thread.
 *
 * <p>It does by hand what the compiler does for a virtual call: it offers the strand through the {@link Carrier}, and has no
 * work left once the method has returned. A method handle has no frame to save either. A proxy does not take the offer, so the
 * method under one keeps its thread, as it does for any other caller.
 */
public final class MethodBridge {
    private final Method method;
    private final long id;

    /** It takes the receiver and an array of the arguments. */
    private final MethodHandle handle;

    public MethodBridge(Method method) {
        this.method = method;
        this.id = MethodIds.of(method, AbiVersion.CURRENT);
        ReflectionUtils.makeAccessible(method);
        try {
            MethodHandle direct = MethodHandles.lookup().unreflect(method).asFixedArity();
            if (Modifier.isStatic(method.getModifiers())) {
                direct = MethodHandles.dropArguments(direct, 0, Object.class);
            }
            handle = direct.asType(direct.type().generic()).asSpreader(Object[].class, method.getParameterCount());
        } catch (IllegalAccessException refused) {
            throw new IllegalStateException("Cannot call " + method, refused);
        }
    }

    /** Returns the method's result, boxed; or null if it has none. */
    @Suspends
    public @Nullable Object call(Object bean, @Nullable Object[] arguments) throws Throwable {
        Object result = enter(bean, arguments);
        Class<?> type = method.getReturnType();
        // A method that has suspended leaves a primitive result in the strand, and not where this call looks for it.
        return result == null && type.isPrimitive() && type != void.class
                ? box(Strand.current().takeBits(), type)
                : result;
    }

    @Suspends
    @Frameless
    private @Nullable Object enter(Object bean, @Nullable Object[] arguments) throws Throwable {
        Carrier.offer(bean, Strand.current(), id);
        return (Object) handle.invokeExact(bean, arguments);
    }

    private static Object box(long bits, Class<?> type) {
        return switch (type.getName()) {
            case "boolean" -> Boolean.valueOf(bits != 0);
            case "byte" -> Byte.valueOf((byte) bits);
            case "char" -> Character.valueOf((char) bits);
            case "short" -> Short.valueOf((short) bits);
            case "int" -> Integer.valueOf((int) bits);
            case "float" -> Float.valueOf(Float.intBitsToFloat((int) bits));
            case "double" -> Double.valueOf(Double.longBitsToDouble(bits));
            default -> Long.valueOf(bits);
        };
    }
}
