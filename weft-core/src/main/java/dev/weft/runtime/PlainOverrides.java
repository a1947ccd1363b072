package dev.weft.runtime;

import dev.weft.internal.reflect.DeclaredMethods;
import dev.weft.internal.reflect.MethodIds;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Finds overrides that were never woven. When one of them calls {@code super}, the receiver and the method are those
 * that were offered, yet there is a plain frame in between. Subclass proxies do exactly that.
 */
final class PlainOverrides {
    /** A class that the compiler did not weave, and the sorted identities of its methods. */
    private static final class Unwoven {
        final Class<?> type;
        final long[] methods;

        Unwoven(Class<?> type, long[] methods) {
            this.type = type;
            this.methods = methods;
        }
    }

    private static final ClassValue<Unwoven[]> UNWOVEN_SUPERTYPES = new ClassValue<>() {
        @Override
        protected Unwoven[] computeValue(Class<?> type) {
            List<Unwoven> unwoven = new ArrayList<>();
            for (Class<?> supertype : supertypes(type)) {
                Method[] methods = DeclaredMethods.of(supertype);
                if (Arrays.stream(methods).noneMatch(PlainOverrides::isTwin)) {
                    unwoven.add(new Unwoven(supertype, identities(methods)));
                }
            }
            return unwoven.toArray(Unwoven[]::new);
        }
    };

    private PlainOverrides() {}

    /** Whether an unwoven type between {@code actual} and its supertype {@code owner} overrides the method. */
    static boolean intervene(Class<?> actual, Class<?> owner, long method) {
        for (Unwoven unwoven : UNWOVEN_SUPERTYPES.get(actual)) {
            if (Arrays.binarySearch(unwoven.methods, method) >= 0 && owner.isAssignableFrom(unwoven.type)) {
                return true;
            }
        }
        return false;
    }

    /** A class and all its supertypes, except the JDK's, in which nothing is woven. */
    static Set<Class<?>> supertypes(Class<?> type) {
        Set<Class<?>> supertypes = new LinkedHashSet<>();
        collect(type, supertypes);
        return supertypes;
    }

    private static void collect(Class<?> type, Set<Class<?>> supertypes) {
        if (type.getName().startsWith("java.") || !supertypes.add(type)) {
            return;
        }
        if (type.getSuperclass() != null) {
            collect(type.getSuperclass(), supertypes);
        }
        for (Class<?> implemented : type.getInterfaces()) {
            collect(implemented, supertypes);
        }
    }

    private static boolean isTwin(Method method) {
        int count = method.getParameterCount();
        return count >= 2 && method.getParameterTypes()[count - 1].getName().equals(Frame.class.getName());
    }

    private static long[] identities(Method[] methods) {
        return Arrays.stream(methods)
                .filter(method -> !Modifier.isAbstract(method.getModifiers()))
                .filter(method -> !method.isBridge() || leadsToOverride(method, methods))
                .mapToLong(method -> MethodIds.of(method, AbiVersion.CURRENT))
                .sorted()
                .toArray();
    }

    /**
     * A generic or covariant override has the method's identity only on its bridge. The other kind of bridge, which javac
     * adds to publish an inherited method, returns its result untouched and needs no frame.
     */
    private static boolean leadsToOverride(Method bridge, Method[] declared) {
        return Arrays.stream(declared)
                .anyMatch(method -> !method.isBridge()
                        && method.getName().equals(bridge.getName())
                        && method.getParameterCount() == bridge.getParameterCount());
    }
}
