package dev.weft.spring.internal.call;

import dev.weft.Suspends;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.framework.DefaultAdvisorChainFactory;
import org.springframework.aop.interceptor.ExposeInvocationInterceptor;
import org.springframework.core.BridgeMethodResolver;

/**
 * A suspending method of a bean. One advised method puts a proxy around the whole bean, so a call to any other goes straight
 * to the target, where it can suspend.
 */
public final class BeanMethod {
    private final Method method;
    private final MethodBridge bridge;
    private final String name;

    /** The last answer of {@link #adviceOf}, since matching pointcuts is slow. */
    private volatile @Nullable Chain chain;

    private record Chain(Class<?> targetClass, List<Advisor> advisors, List<Object> advice) {}

    public BeanMethod(Method declared) {
        method = BridgeMethodResolver.findBridgedMethod(declared);
        bridge = new MethodBridge(method);
        name = method.getDeclaringClass().getSimpleName() + "." + method.getName();
    }

    /** What to call a task that runs it. */
    public String name() {
        return name;
    }

    @Suspends
    public @Nullable Object call(Object bean, @Nullable Object[] arguments) throws Throwable {
        return bridge.call(receiver(bean), arguments);
    }

    private Object receiver(Object bean) {
        if (!(bean instanceof Advised proxy) || proxy.isExposeProxy()) {
            return bean;
        }
        Object target = AopProxyUtils.getSingletonTarget(bean);
        return target == null || !method.getDeclaringClass().isInstance(target) || isAdvised(proxy, target.getClass())
                ? bean
                : receiver(target);
    }

    /** Spring adds one interceptor to every method, only for the sake of the aspects that come after it. */
    private boolean isAdvised(Advised proxy, Class<?> targetClass) {
        return adviceOf(proxy, targetClass).stream().anyMatch(advice -> advice != ExposeInvocationInterceptor.INSTANCE);
    }

    private List<Object> adviceOf(Advised proxy, Class<?> targetClass) {
        Advisor[] advisors = proxy.getAdvisors();
        Chain known = chain;
        if (known == null || known.targetClass != targetClass || !known.advisors.equals(Arrays.asList(advisors))) {
            List<Object> advice = DefaultAdvisorChainFactory.INSTANCE.getInterceptorsAndDynamicInterceptionAdvice(
                    proxy, method, targetClass);
            chain = known = new Chain(targetClass, List.of(advisors), advice);
        }
        return known.advice;
    }
}
