package dev.weft.spring.internal.webflux;

import dev.weft.spring.internal.call.SuspendingMethods;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.List;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.InitBinder;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.bind.annotation.RequestMapping;

/** Refuses, at start-up, suspending methods that WebFlux would call on an event loop, where they could not wait. */
final class ControllerCheck implements BeanPostProcessor {
    private static final List<Class<? extends Annotation>> CALLED_IN_PLACE =
            List.of(ExceptionHandler.class, InitBinder.class, ModelAttribute.class);

    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        Class<?> type = AopProxyUtils.ultimateTargetClass(bean);
        if (AnnotatedElementUtils.hasAnnotation(type, Controller.class)
                || AnnotatedElementUtils.hasAnnotation(type, ControllerAdvice.class)) {
            SuspendingMethods.of(type).forEach(ControllerCheck::check);
        }
        return bean;
    }

    private static void check(Method method) {
        for (Class<? extends Annotation> kind : CALLED_IN_PLACE) {
            if (AnnotatedElementUtils.hasAnnotation(method, kind)
                    && !AnnotatedElementUtils.hasAnnotation(method, RequestMapping.class)) {
                throw new IllegalStateException(SuspendingMethods.nameOf(method) + " cannot be both @Suspends and @"
                        + kind.getSimpleName() + ", since WebFlux calls it on an event loop. "
                        + (kind == InitBinder.class
                                ? "Move the wait to the handler method"
                                : "Make it a plain method that returns Reactive.mono(…)"));
            }
        }
    }
}
