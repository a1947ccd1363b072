package dev.weft.spring.internal.tx;

import static java.util.Objects.requireNonNull;

import dev.weft.Blocking;
import dev.weft.spring.internal.call.SuspendingMethods;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.PointcutAdvisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.transaction.interceptor.TransactionAttribute;
import org.springframework.transaction.interceptor.TransactionInterceptor;
import org.springframework.transaction.reactive.TransactionalOperator;

/**
 * Applies {@code @Transactional} to a suspending method whose transaction manager is reactive. Spring's interceptor would
 * refuse the call, since the method returns no publisher.
 */
@SuppressWarnings("serial")
final class SuspendingTransactionInterceptor extends TransactionInterceptor {
    private SuspendingTransactionInterceptor(TransactionInterceptor original, BeanFactory beans) {
        setTransactionManager(original.getTransactionManager());
        setTransactionAttributeSource(original.getTransactionAttributeSource());
        setBeanFactory(beans);
    }

    /** Puts one of these in the place of Spring's, in the proxy of each bean that has suspending methods. */
    static final class Installer implements BeanPostProcessor {
        private final BeanFactory beans;

        Installer(BeanFactory beans) {
            this.beans = beans;
        }

        @Override
        public Object postProcessAfterInitialization(Object bean, String name) {
            if (bean instanceof Advised proxy && !proxy.isFrozen()) {
                for (Advisor advisor : proxy.getAdvisors()) {
                    if (advisor instanceof PointcutAdvisor transactional
                            && advisor.getAdvice().getClass() == TransactionInterceptor.class
                            && !SuspendingMethods.of(bean).isEmpty()) {
                        var replacement = new SuspendingTransactionInterceptor(
                                (TransactionInterceptor) advisor.getAdvice(), beans);
                        Class<?> type = AopProxyUtils.ultimateTargetClass(bean);
                        SuspendingMethods.of(type).forEach(method -> replacement.refuseLazyResult(method, type));
                        proxy.replaceAdvisor(
                                advisor, new DefaultPointcutAdvisor(transactional.getPointcut(), replacement));
                    }
                }
            }
            return bean;
        }
    }

    @Override
    @Blocking
    protected @Nullable Object invokeWithinTransaction(
            Method method, @Nullable Class<?> targetClass, InvocationCallback invocation) throws Throwable {
        TransactionAttribute attribute = attributeOf(method, targetClass);
        if (attribute == null
                || !SuspendingMethods.suspends(AopUtils.getMostSpecificMethod(method, targetClass))
                || !(determineTransactionManager(attribute, targetClass)
                        instanceof ReactiveTransactionManager manager)) {
            return super.invokeWithinTransaction(method, targetClass, invocation);
        }
        return ReactiveTransactions.<@Nullable Object, Throwable>execute(
                TransactionalOperator.create(manager, attribute),
                attribute::rollbackOn,
                transaction -> invocation.proceedWithInvocation());
    }

    private @Nullable TransactionAttribute attributeOf(Method method, @Nullable Class<?> targetClass) {
        return requireNonNull(getTransactionAttributeSource()).getTransactionAttribute(method, targetClass);
    }

    private void refuseLazyResult(Method method, Class<?> targetClass) {
        TransactionAttribute attribute = attributeOf(method, targetClass);
        if (attribute != null
                && ReactiveAdapterRegistry.getSharedInstance().getAdapter(method.getReturnType()) != null
                && determineTransactionManager(attribute, targetClass) instanceof ReactiveTransactionManager) {
            throw new IllegalStateException(SuspendingMethods.nameOf(method)
                    + " is @Transactional and @Suspends, and returns a "
                    + method.getReturnType().getSimpleName()
                    + ", which would run after the reactive transaction had ended. Take @Suspends off the method and"
                    + " wait inside what it returns, or return the values themselves");
        }
    }
}
