package dev.weft.spring.internal.durable;

import dev.weft.Blocking;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.util.ClassUtils;

/** The same indicator as {@link EngineHealth}, for Boot 3. Its types are in another package, so this names them by reflection. */
final class Boot3Health implements FactoryBean<Object> {
    static final String INDICATOR = "org.springframework.boot.actuate.health.HealthIndicator";

    private final Class<?> indicator = load(INDICATOR);
    private final Class<?> health = load("org.springframework.boot.actuate.health.Health");
    private final RunCounts counts;

    Boot3Health(RunCounts counts) {
        this.counts = counts;
    }

    private static Class<?> load(String name) {
        return ClassUtils.resolveClassName(name, Boot3Health.class.getClassLoader());
    }

    @Override
    public Class<?> getObjectType() {
        return indicator;
    }

    @Override
    public Object getObject() {
        return Proxy.newProxyInstance(
                indicator.getClassLoader(),
                new Class<?>[] {indicator},
                (self, method, arguments) -> switch (method.getName()) {
                    case "health" -> check();
                    case "equals" -> self == arguments[0];
                    case "hashCode", "toString" -> method.invoke(this);
                    default -> InvocationHandler.invokeDefault(self, method, arguments);
                });
    }

    @Blocking
    private Object check() throws ReflectiveOperationException {
        Object builder;
        try {
            Object runs = counts.probe();
            builder = health.getMethod("up").invoke(null);
            builder.getClass()
                    .getMethod("withDetail", String.class, Object.class)
                    .invoke(builder, "runs", runs);
        } catch (RuntimeException down) {
            builder = health.getMethod("down").invoke(null);
            builder.getClass().getMethod("withException", Throwable.class).invoke(builder, down);
        }
        return builder.getClass().getMethod("build").invoke(builder);
    }
}
