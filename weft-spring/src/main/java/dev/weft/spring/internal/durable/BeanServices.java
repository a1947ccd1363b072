package dev.weft.spring.internal.durable;

import dev.weft.durable.Durable;
import dev.weft.spring.internal.call.SuspendingMethods;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.BeanUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Gives beans the names under which snapshots store them. */
final class BeanServices {
    private BeanServices() {}

    /**
     * Every singleton that is not a plain value, under its bean name. A suspended method's {@code this} is never a proxy, so a
     * bean with durable methods is named without its proxy. Its runs then survive a deploy that adds or removes one.
     */
    static Map<String, Object> of(ConfigurableListableBeanFactory beans) {
        Map<String, Object> services = new LinkedHashMap<>();
        for (String name : beans.getSingletonNames()) {
            Object bean = beans.getBean(name);
            if (isValue(bean)) {
                continue;
            }
            if (hasDurableMethods(AopProxyUtils.ultimateTargetClass(bean))) {
                services.put(name, targetOf(bean));
                services.put(name + " (proxy)", bean);
            } else {
                services.put(name, bean);
            }
        }
        return services;
    }

    /** Equal values may be one object, so naming a bean such as an empty list would rename other people's too. */
    private static boolean isValue(Object bean) {
        return BeanUtils.isSimpleProperty(bean.getClass())
                || bean instanceof Collection
                || bean instanceof Map
                || bean instanceof Optional;
    }

    private static boolean hasDurableMethods(Class<?> type) {
        return SuspendingMethods.mayHaveAny(type)
                && SuspendingMethods.of(type).stream().anyMatch(method -> method.isAnnotationPresent(Durable.class));
    }

    private static Object targetOf(Object bean) {
        Object target = AopProxyUtils.getSingletonTarget(bean);
        return target == null ? bean : targetOf(target);
    }
}
