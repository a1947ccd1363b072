package dev.weft.durable.reflect;

import dev.weft.durable.format.Refusal;
import java.lang.invoke.MethodType;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reflection on the user's classes, whose failures become refusals. */
public final class Reflection {
    /** A reflective call. */
    public interface Action<T extends @Nullable Object> {
        T call() throws ReflectiveOperationException;
    }

    private Reflection() {}

    public static boolean isJdk(Class<?> type) {
        return type.getClassLoader() == null || type.getClassLoader() == ClassLoader.getPlatformClassLoader();
    }

    /** The nearest class of the JDK that a class extends, or the class itself. */
    public static Class<?> jdkBase(Class<?> type) {
        Class<?> base = type;
        while (!isJdk(base)) {
            base = base.getSuperclass();
        }
        return base;
    }

    /** The fields that are stored: those that are neither static nor transient, nor the JDK's. Inherited ones come first. */
    public static List<Field> storedFields(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        for (Class<?> owner = type; owner != null && !isJdk(owner); owner = owner.getSuperclass()) {
            fields.addAll(
                    0,
                    Stream.of(owner.getDeclaredFields())
                            .filter(field -> (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0)
                            .toList());
        }
        return fields;
    }

    /** A class's stored fields, opened, if they are all final and are all the state that it has. */
    public static Optional<List<Field>> fixedFields(Class<?> type) {
        List<Field> fields = storedFields(type);
        boolean fixed = (type.isRecord() || jdkBase(type) == Object.class)
                && fields.stream().allMatch(field -> isFinal(field) && field.trySetAccessible());
        return fixed ? Optional.of(fields) : Optional.empty();
    }

    public static boolean isFinal(Field field) {
        return Modifier.isFinal(field.getModifiers());
    }

    /** The wrapper of a primitive type, or any other type itself. */
    public static Class<?> boxed(Class<?> type) {
        return type.isPrimitive() ? MethodType.methodType(type).wrap().returnType() : type;
    }

    /** Loads a class that the program's own class files name, and does not initialise it. Null if it is absent. */
    public static @Nullable Class<?> load(String name, Class<?> user) {
        try {
            return Class.forName(name, false, user.getClassLoader());
        } catch (ClassNotFoundException | LinkageError optionalDependency) {
            return null;
        }
    }

    public static <T extends AccessibleObject> T open(T member, Class<?> type) {
        if (!member.trySetAccessible()) {
            throw new Refusal("the module of " + type.getName()
                    + " does not open its package to dev.weft.durable. Open it, or give the class a codec");
        }
        return member;
    }

    /** Reads a field that has been opened. */
    public static @Nullable Object get(Field field, @Nullable Object target) {
        try {
            return field.get(target);
        } catch (IllegalAccessException e) {
            throw new Refusal(field + " cannot be read: " + e, e);
        }
    }

    public static <T extends @Nullable Object> T build(Class<?> type, Action<T> action) {
        try {
            return action.call();
        } catch (InvocationTargetException e) {
            throw constructorThrew(type, e.getCause());
        } catch (ReflectiveOperationException e) {
            throw new Refusal(type.getName() + " cannot be built: " + e, e);
        }
    }

    public static Refusal constructorThrew(Class<?> type, @Nullable Throwable thrown) {
        return new Refusal("the constructor of " + type.getName() + " threw " + thrown, thrown);
    }
}
