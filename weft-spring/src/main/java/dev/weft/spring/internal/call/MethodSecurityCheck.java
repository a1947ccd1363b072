package dev.weft.spring.internal.call;

import dev.weft.Source;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.stream.Stream;
import org.reactivestreams.Publisher;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.util.ReflectionUtils;

/**
 * Refuses, at start-up, a method that reactive method security would refuse at each call. Its interceptors accept only methods
 * that return a {@code Publisher}.
 */
final class MethodSecurityCheck implements BeanPostProcessor {
    /** The bean that {@code @EnableReactiveMethodSecurity} adds. */
    private static final String REACTIVE_CONFIGURATION = "_reactiveMethodSecurityConfiguration";

    private static final List<String> RULES = Stream.of("PreAuthorize", "PostAuthorize", "PreFilter", "PostFilter")
            .map(name -> "org.springframework.security.access.prepost." + name)
            .toList();

    private final BeanFactory beans;

    MethodSecurityCheck(BeanFactory beans) {
        this.beans = beans;
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        Class<?> type = AopProxyUtils.ultimateTargetClass(bean);
        if (SuspendingMethods.mayHaveAny(type) && beans.containsBean(REACTIVE_CONFIGURATION)) {
            ReflectionUtils.doWithMethods(type, method -> check(type, method), MethodSecurityCheck::isWefts);
        }
        return bean;
    }

    private static boolean isWefts(Method method) {
        return !Modifier.isPrivate(method.getModifiers())
                && !Modifier.isStatic(method.getModifiers())
                && !Publisher.class.isAssignableFrom(method.getReturnType())
                && (SuspendingMethods.suspends(method) || method.getReturnType() == Source.class);
    }

    private static void check(Class<?> type, Method method) {
        if (hasRule(method) || hasRule(type)) {
            throw new IllegalStateException(SuspendingMethods.nameOf(method)
                    + " has a method security rule, which @EnableReactiveMethodSecurity can apply only to a method that"
                    + " returns a Mono or a Flux. Use @EnableMethodSecurity in its place, or make the method a plain one"
                    + " that returns Reactive.mono(…) or Reactive.flux(…)");
        }
    }

    private static boolean hasRule(AnnotatedElement element) {
        MergedAnnotations found = MergedAnnotations.from(element, MergedAnnotations.SearchStrategy.TYPE_HIERARCHY);
        return RULES.stream().anyMatch(found::isPresent);
    }
}
