package dev.weft.internal.local;

import dev.weft.runtime.Strand;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Calls {@code InheritableThreadLocal.childValue}, which is protected, and which the JDK calls only for a new thread. */
final class ChildValues {
    private static final ClassValue<Optional<Method>> OVERRIDES = new ClassValue<>() {
        @Override
        protected Optional<Method> computeValue(Class<?> type) {
            if (type == InheritableThreadLocal.class) {
                return Optional.empty();
            }
            try {
                Method override = type.getDeclaredMethod("childValue", Object.class);
                if (!override.trySetAccessible()) {
                    throw new IllegalStateException("A task cannot inherit a " + type.getName()
                            + ", because Weft may not call its childValue. Open the package " + type.getPackageName()
                            + " to the module dev.weft");
                }
                return Optional.of(override);
            } catch (NoSuchMethodException inherited) {
                return get(type.getSuperclass());
            }
        }
    };

    private ChildValues() {}

    static @Nullable Object of(InheritableThreadLocal<?> local, @Nullable Object parentValue) {
        Optional<Method> override = OVERRIDES.get(local.getClass());
        try {
            return override.isEmpty() ? parentValue : override.get().invoke(local, parentValue);
        } catch (InvocationTargetException thrown) {
            throw Strand.<RuntimeException>rethrow(thrown.getTargetException());
        } catch (IllegalAccessException impossible) {
            throw new AssertionError(impossible);
        }
    }
}
