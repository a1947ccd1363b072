package dev.weft.spring.internal.mvc;

import dev.weft.spring.internal.call.ApplicationTasks;
import dev.weft.spring.internal.call.BeanMethod;
import dev.weft.spring.internal.call.SuspendingMethods;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerAdapter;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;
import org.springframework.web.servlet.mvc.method.annotation.ServletInvocableHandlerMethod;

/**
 * Takes the suspending handler methods, and gives them to a copy of the application's adapter that calls them in tasks. The
 * application's own adapter stays as it is, so that it need not be Boot's.
 */
final class SuspendingServletAdapter implements HandlerAdapter, Ordered {
    private final Supplier<RequestMappingHandlerAdapter> copy;

    SuspendingServletAdapter(RequestMappingHandlerAdapter spring, ApplicationTasks tasks) {
        // It is made at the first request, when other beans have finished configuring the original.
        copy = SingletonSupplier.of(() -> new Copy(spring, tasks));
    }

    @Override
    public int getOrder() {
        return 0;
    }

    @Override
    public boolean supports(Object handler) {
        return handler instanceof HandlerMethod method && SuspendingMethods.suspends(method.getMethod());
    }

    @Override
    public @Nullable ModelAndView handle(HttpServletRequest request, HttpServletResponse response, Object handler)
            throws Exception {
        return copy.get().handle(request, response, handler);
    }

    /** Spring 6 has this method in the interface. */
    @SuppressWarnings({"unused", "EffectivelyPrivate"})
    public long getLastModified(HttpServletRequest request, Object handler) {
        return -1;
    }

    private static final class Copy extends RequestMappingHandlerAdapter {
        private final Map<Method, BeanMethod> methods = new ConcurrentHashMap<>();
        private final ApplicationTasks tasks;

        /** Many of the settings have no getter, so this copies the fields. */
        Copy(RequestMappingHandlerAdapter original, ApplicationTasks tasks) {
            this.tasks = tasks;
            ReflectionUtils.doWithFields(
                    RequestMappingHandlerAdapter.class,
                    field -> {
                        ReflectionUtils.makeAccessible(field);
                        field.set(this, field.get(original));
                    },
                    ReflectionUtils.COPYABLE_FIELDS);
        }

        @Override
        protected ServletInvocableHandlerMethod createInvocableHandlerMethod(HandlerMethod handler) {
            return new AsyncInvocation(handler, methods.computeIfAbsent(handler.getMethod(), BeanMethod::new), tasks);
        }
    }
}
