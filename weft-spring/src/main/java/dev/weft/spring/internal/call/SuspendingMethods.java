package dev.weft.spring.internal.call;

import dev.weft.Suspends;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.Set;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.core.MethodIntrospector;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.util.ConcurrentReferenceHashMap;
import org.springframework.util.ReflectionUtils;

/** Tells which methods suspend. */
public final class SuspendingMethods {
    private static final Map<Method, Boolean> KNOWN = new ConcurrentReferenceHashMap<>();

    private SuspendingMethods() {}

    /** Whether the method is marked, or overrides one that is. */
    public static boolean suspends(Method method) {
        return KNOWN.computeIfAbsent(
                method, unknown -> AnnotationUtils.findAnnotation(unknown, Suspends.class) != null);
    }

    /** The suspending methods of a bean's own class, whatever proxy is around it. */
    public static Set<Method> of(Object bean) {
        return of(AopProxyUtils.ultimateTargetClass(bean));
    }

    public static Set<Method> of(Class<?> type) {
        return MethodIntrospector.selectMethods(type, (ReflectionUtils.MethodFilter) SuspendingMethods::suspends);
    }

    /** Whether a class may be an application's own. Looking through the methods of the others would only slow start-up. */
    public static boolean mayHaveAny(Class<?> type) {
        String name = type.getName();
        return !name.startsWith("java.") && !name.startsWith("org.springframework.");
    }

    public static String nameOf(Method method) {
        return method.getDeclaringClass().getName() + "." + method.getName();
    }
}
