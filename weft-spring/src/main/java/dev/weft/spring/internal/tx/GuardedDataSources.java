package dev.weft.spring.internal.tx;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Modifier;
import java.sql.Connection;
import java.util.Arrays;
import javax.sql.DataSource;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.aop.support.NameMatchMethodPointcutAdvisor;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.util.ClassUtils;

/**
 * Puts a proxy around each {@code DataSource} bean. A task that was started inside a transaction on that data source gets a
 * {@link GuardedConnection} from it, and every other caller gets the connection itself.
 */
public final class GuardedDataSources implements BeanPostProcessor {
    GuardedDataSources() {}

    private static final class Guard implements MethodInterceptor {
        @Override
        public @Nullable Object invoke(MethodInvocation call) throws Throwable {
            Object result = call.proceed();
            if (!(result instanceof Connection connection)) {
                return result;
            }
            Object source = call.getThis();
            OpenTransaction outer = OpenTransactions.on(resource -> innermost(resource) == innermost(source));
            return outer == null ? connection : GuardedConnection.of(connection, outer);
        }
    }

    /** A transaction manager and a task may reach one pool through different wrappers. */
    private static @Nullable Object innermost(@Nullable Object resource) {
        Object bare = resource instanceof DataSource source ? unguarded(source) : resource;
        return bare instanceof DelegatingDataSource wrapper ? innermost(wrapper.getTargetDataSource()) : bare;
    }

    /** The data source without its guard, for a user whose writes are meant to be apart from its caller's transaction. */
    public static DataSource unguarded(DataSource source) {
        boolean guarded = source instanceof Advised proxy
                && Arrays.stream(proxy.getAdvisors()).anyMatch(advisor -> advisor.getAdvice() instanceof Guard);
        return guarded ? (DataSource) requireNonNull(AopProxyUtils.getSingletonTarget(source)) : source;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (!(bean instanceof DataSource) || ScopedProxyUtils.isScopedTarget(name)) {
            return bean;
        }
        ProxyFactory factory = new ProxyFactory(bean);
        // A subclass can still be injected by the pool's own type.
        factory.setProxyTargetClass(canSubclass(bean.getClass()));
        NameMatchMethodPointcutAdvisor advisor = new NameMatchMethodPointcutAdvisor(new Guard());
        advisor.setMappedName("getConnection");
        factory.addAdvisor(advisor);
        return factory.getProxy(bean.getClass().getClassLoader());
    }

    /** A final method would run on the subclass's own fields, which are empty. */
    private static boolean canSubclass(Class<?> type) {
        Class<?> user = ClassUtils.getUserClass(type);
        return !Modifier.isFinal(user.getModifiers())
                && Arrays.stream(user.getMethods())
                        .noneMatch(method -> Modifier.isFinal(method.getModifiers())
                                && !Modifier.isStatic(method.getModifiers())
                                && method.getDeclaringClass() != Object.class);
    }
}
