package dev.weft.spring.internal.tx;

import static java.util.Objects.requireNonNull;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NEVER;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NOT_SUPPORTED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_SUPPORTS;

import dev.weft.Blocking;
import dev.weft.Source;
import dev.weft.spring.internal.call.SuspendingMethods;
import dev.weft.spring.internal.reactor.TaskPublisher;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.aop.Advisor;
import org.springframework.aop.PointcutAdvisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.MethodIntrospector;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.transaction.interceptor.TransactionAttribute;
import org.springframework.transaction.interceptor.TransactionInterceptor;
import org.springframework.transaction.reactive.TransactionalOperator;
import org.springframework.util.ReflectionUtils;

/**
 * Applies {@code @Transactional} to a suspending method whose transaction manager is reactive. Spring's interceptor would
 * refuse the call, since the method returns no publisher. It also refuses results that would run after their transaction.
 */
@SuppressWarnings("serial")
final class SuspendingTransactionInterceptor extends TransactionInterceptor {
    private SuspendingTransactionInterceptor(TransactionInterceptor original, BeanFactory beans) {
        setTransactionManager(original.getTransactionManager());
        setTransactionAttributeSource(original.getTransactionAttributeSource());
        setBeanFactory(beans);
    }

    /** Puts one of these in the place of Spring's, in the proxy of each bean whose methods suspend or return a stream. */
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
                            && !candidates(bean).isEmpty()) {
                        var replacement = new SuspendingTransactionInterceptor(
                                (TransactionInterceptor) advisor.getAdvice(), beans);
                        Class<?> type = AopProxyUtils.ultimateTargetClass(bean);
                        candidates(bean).forEach(method -> replacement.checkResult(method, type));
                        proxy.replaceAdvisor(
                                advisor, new DefaultPointcutAdvisor(transactional.getPointcut(), replacement));
                    }
                }
            }
            return bean;
        }

        private static Set<Method> candidates(Object bean) {
            Class<?> type = AopProxyUtils.ultimateTargetClass(bean);
            ReflectionUtils.MethodFilter concerned = method -> SuspendingMethods.suspends(method)
                    || method.getReturnType() == Source.class
                    || Publisher.class.isAssignableFrom(method.getReturnType());
            return SuspendingMethods.mayHaveAny(type) ? MethodIntrospector.selectMethods(type, concerned) : Set.of();
        }
    }

    @Override
    @Blocking
    protected @Nullable Object invokeWithinTransaction(
            Method method, @Nullable Class<?> targetClass, InvocationCallback invocation) throws Throwable {
        TransactionAttribute attribute = attributeOf(method, targetClass);
        if (attribute == null) {
            return super.invokeWithinTransaction(method, targetClass, invocation);
        }
        if (!(determineTransactionManager(attribute, targetClass) instanceof ReactiveTransactionManager manager)) {
            return super.invokeWithinTransaction(method, targetClass, () -> {
                Object result = invocation.proceedWithInvocation();
                if (needsTransaction(attribute) && TaskPublisher.feeds(result)) {
                    throw runsTooLate(method, "Reactive.mono(…) or Reactive.flux(…)");
                }
                return result;
            });
        }
        if (!SuspendingMethods.suspends(AopUtils.getMostSpecificMethod(method, targetClass))) {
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

    /** Refuses, at start-up, a method whose result would do its work outside the transaction. */
    private void checkResult(Method method, Class<?> targetClass) {
        TransactionAttribute attribute = attributeOf(method, targetClass);
        Class<?> result = method.getReturnType();
        if (attribute == null
                || !needsTransaction(attribute)
                || Modifier.isPrivate(method.getModifiers())
                || Modifier.isStatic(method.getModifiers())
                || ReactiveAdapterRegistry.getSharedInstance().getAdapter(result) == null) {
            return;
        }
        boolean suspends = SuspendingMethods.suspends(method);
        String contextless = suspends ? null : ContextlessCalls.firstIn(method);
        if (!suspends && contextless == null && result != Source.class) {
            return; // Weft has no part in it, so its transaction manager is not made early.
        }
        if (!(determineTransactionManager(attribute, targetClass) instanceof ReactiveTransactionManager)) {
            if (result == Source.class) {
                throw runsTooLate(method, "a Source");
            }
        } else if (suspends) {
            throw new IllegalStateException(SuspendingMethods.nameOf(method)
                    + " is @Transactional and @Suspends, and returns a " + result.getSimpleName()
                    + ", which would run after the reactive transaction had ended. Take @Suspends off the method and"
                    + " wait inside what it returns, or return the values themselves");
        } else if (contextless != null && result != Source.class) {
            throw new IllegalStateException(SuspendingMethods.nameOf(method) + " is @Transactional, and calls "
                    + contextless + ", whose task would be outside the reactive transaction. Use Reactive.mono(…) or"
                    + " Reactive.flux(…) in its place");
        }
    }

    private static boolean needsTransaction(TransactionAttribute attribute) {
        return switch (attribute.getPropagationBehavior()) {
            case PROPAGATION_SUPPORTS, PROPAGATION_NOT_SUPPORTED, PROPAGATION_NEVER -> false;
            default -> true;
        };
    }

    private static IllegalStateException runsTooLate(Method method, String result) {
        return new IllegalStateException(SuspendingMethods.nameOf(method) + " is @Transactional, and returns " + result
                + ", which would run after the transaction had ended. Call Transactions.execute inside what it"
                + " returns, and take @Transactional off the method, or give it the propagation SUPPORTS");
    }
}
