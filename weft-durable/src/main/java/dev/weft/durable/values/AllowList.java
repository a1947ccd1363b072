package dev.weft.durable.values;

import dev.weft.ChannelClosedException;
import dev.weft.TimedOutException;
import dev.weft.durable.reflect.Reflection;
import dev.weft.runtime.failure.ScopeFailure;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.math.RoundingMode;
import java.net.ConnectException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLTimeoutException;
import java.time.DayOfWeek;
import java.time.Month;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.ConcurrentModificationException;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The classes that are stored field by field, or as constants. */
final class AllowList {
    /** These hold nothing but what any exception does, and code is likely to tell them apart without a {@code catch}. */
    private static final List<Class<?>> COMMON_EXCEPTIONS = List.of(
            Throwable.class,
            Error.class,
            AssertionError.class,
            Exception.class,
            InterruptedException.class,
            RuntimeException.class,
            ArithmeticException.class,
            ArrayIndexOutOfBoundsException.class,
            StringIndexOutOfBoundsException.class,
            ClassCastException.class,
            IllegalArgumentException.class,
            IllegalStateException.class,
            IndexOutOfBoundsException.class,
            NullPointerException.class,
            NumberFormatException.class,
            SecurityException.class,
            UnsupportedOperationException.class,
            ConcurrentModificationException.class,
            NoSuchElementException.class,
            CancellationException.class,
            CompletionException.class,
            ScopeFailure.class,
            ExecutionException.class,
            RejectedExecutionException.class,
            TimeoutException.class,
            IOException.class,
            EOFException.class,
            FileNotFoundException.class,
            InterruptedIOException.class,
            UncheckedIOException.class,
            ConnectException.class,
            SocketException.class,
            SocketTimeoutException.class,
            UnknownHostException.class,
            SQLException.class,
            SQLIntegrityConstraintViolationException.class,
            SQLTimeoutException.class,
            ChannelClosedException.class,
            TimedOutException.class);

    private static final List<Class<?>> COMMON_ENUMS =
            List.of(DayOfWeek.class, Month.class, ChronoUnit.class, TimeUnit.class, RoundingMode.class);

    private final Map<String, Class<?>> classes = new HashMap<>();

    AllowList() {
        Stream.concat(COMMON_ENUMS.stream(), COMMON_EXCEPTIONS.stream())
                .forEach(type -> classes.put(type.getName(), type));
    }

    /** Whether every release allows this class of exception, so that a snapshot need not name its superclasses. */
    static boolean isAlwaysAllowed(Class<?> exception) {
        return COMMON_EXCEPTIONS.contains(exception);
    }

    /**
     * Adds classes, the subtypes of those that are sealed, and in turn the classes that their fields are declared with,
     * as far as {@code follows} accepts those.
     */
    void addAll(Collection<Class<?>> roots, Predicate<Class<?>> follows) {
        Deque<Class<?>> work = new ArrayDeque<>(roots);
        Set<Type> seen = new HashSet<>();
        while (!work.isEmpty()) {
            Class<?> type = work.pop();
            if (classes.put(type.getName(), type) == type || type.isEnum()) {
                continue;
            }
            work.addAll(type.isSealed() ? List.of(type.getPermittedSubclasses()) : List.of());
            declaredTypes(type)
                    .flatMap(declared -> classesIn(declared, seen))
                    .filter(each -> !Reflection.isJdk(each) || each.isEnum() || Throwable.class.isAssignableFrom(each))
                    .filter(follows)
                    .forEach(work::add);
        }
    }

    /** The types of the stored fields, and the arguments that the class gives to its superclass's type variables. */
    private static Stream<Type> declaredTypes(Class<?> type) {
        try {
            List<Type> types = new ArrayList<>();
            Reflection.storedFields(type).forEach(field -> types.add(field.getGenericType()));
            if (type.getGenericSuperclass() instanceof ParameterizedType parent) {
                types.addAll(List.of(parent.getActualTypeArguments()));
            }
            return types.stream();
        } catch (NoClassDefFoundError | TypeNotPresentException optionalDependency) {
            return Stream.empty();
        }
    }

    private static Stream<Class<?>> classesIn(Type type, Set<Type> seen) {
        Stream<Type> parts;
        if (type instanceof Class<?> plain) {
            return plain.isArray() ? classesIn(plain.getComponentType(), seen) : Stream.of(plain);
        } else if (!seen.add(type)) {
            return Stream.empty();
        } else if (type instanceof ParameterizedType generic) {
            parts = Stream.concat(Stream.of(generic.getRawType()), Stream.of(generic.getActualTypeArguments()));
        } else if (type instanceof GenericArrayType array) {
            parts = Stream.of(array.getGenericComponentType());
        } else {
            parts = Stream.of(
                    type instanceof WildcardType wild ? wild.getUpperBounds() : ((TypeVariable<?>) type).getBounds());
        }
        return parts.flatMap(part -> classesIn(part, seen));
    }

    boolean contains(Class<?> type) {
        return classes.get(type.getName()) == type;
    }

    @Nullable
    Class<?> named(String name) {
        return classes.get(name);
    }

    Collection<Class<?>> all() {
        return classes.values();
    }
}
