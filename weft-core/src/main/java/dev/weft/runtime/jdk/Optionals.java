package dev.weft.runtime.jdk;

import dev.weft.Suspends;
import dev.weft.runtime.Direct;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The methods of {@link Optional} and its primitive kin. */
@Direct
public final class Optionals {
    private Optionals() {}

    /** Stands for {@link Optional#filter}. */
    @Suspends
    public static Optional<?> filter(Optional<?> optional, PrimitiveLambda predicate) {
        return optional.isEmpty() || predicate.test(optional.get(), 0) ? optional : Optional.empty();
    }

    /** Stands for {@link Optional#map}. */
    @Suspends
    public static Optional<?> map(Optional<?> optional, ObjectLambda mapper) {
        return optional.isEmpty() ? optional : Optional.ofNullable(mapper.apply(optional.get(), null, 0, 0));
    }

    /** Stands for {@link Optional#flatMap}. */
    @Suspends
    public static Optional<?> flatMap(Optional<?> optional, ObjectLambda mapper) {
        return optional.isEmpty()
                ? optional
                : (Optional<?>) Objects.requireNonNull(mapper.apply(optional.get(), null, 0, 0));
    }

    /** Stands for {@link Optional#or}. */
    @Suspends
    public static Optional<?> or(Optional<?> optional, ObjectLambda supplier) {
        return optional.isPresent() ? optional : (Optional<?>) Objects.requireNonNull(supplier.apply(null, null, 0, 0));
    }

    /** Stands for {@link Optional#ifPresent}. */
    @Suspends
    public static void ifPresent(Optional<?> optional, ObjectLambda action) {
        if (optional.isPresent()) {
            action.accept(optional.get(), null, 0);
        }
    }

    /** Stands for {@link Optional#ifPresentOrElse}. */
    @Suspends
    public static void ifPresentOrElse(Optional<?> optional, ObjectLambda action, ObjectLambda otherwise) {
        if (optional.isPresent()) {
            ifPresent(optional, action);
        } else {
            otherwise.accept(null, null, 0);
        }
    }

    /** Stands for {@link Optional#orElseGet}. */
    @Suspends
    public static @Nullable Object orElseGet(Optional<?> optional, ObjectLambda supplier) {
        return optional.isPresent() ? optional.get() : supplier.apply(null, null, 0, 0);
    }

    /** Stands for {@link Optional#orElseThrow(java.util.function.Supplier)}. */
    @Suspends
    public static Object orElseThrow(Optional<?> optional, ObjectLambda supplier) throws Throwable {
        if (optional.isEmpty()) {
            throw exceptionFrom(supplier);
        }
        return optional.get();
    }

    /** Stands for {@link OptionalInt#ifPresent}. */
    @Suspends
    public static void ifPresent(OptionalInt optional, ObjectLambda action) {
        if (optional.isPresent()) {
            action.accept(null, null, optional.getAsInt());
        }
    }

    /** Stands for {@link OptionalInt#ifPresentOrElse}. */
    @Suspends
    public static void ifPresentOrElse(OptionalInt optional, ObjectLambda action, ObjectLambda otherwise) {
        if (optional.isPresent()) {
            ifPresent(optional, action);
        } else {
            otherwise.accept(null, null, 0);
        }
    }

    /** Stands for {@link OptionalInt#orElseGet}. */
    @Suspends
    public static int orElseGet(OptionalInt optional, PrimitiveLambda supplier) {
        return optional.isPresent() ? optional.getAsInt() : (int) supplier.apply(null, 0, 0);
    }

    /** Stands for {@link OptionalInt#orElseThrow(java.util.function.Supplier)}. */
    @Suspends
    public static int orElseThrow(OptionalInt optional, ObjectLambda supplier) throws Throwable {
        if (optional.isEmpty()) {
            throw exceptionFrom(supplier);
        }
        return optional.getAsInt();
    }

    /** Stands for {@link OptionalLong#ifPresent}. */
    @Suspends
    public static void ifPresent(OptionalLong optional, ObjectLambda action) {
        if (optional.isPresent()) {
            action.accept(null, null, optional.getAsLong());
        }
    }

    /** Stands for {@link OptionalLong#ifPresentOrElse}. */
    @Suspends
    public static void ifPresentOrElse(OptionalLong optional, ObjectLambda action, ObjectLambda otherwise) {
        if (optional.isPresent()) {
            ifPresent(optional, action);
        } else {
            otherwise.accept(null, null, 0);
        }
    }

    /** Stands for {@link OptionalLong#orElseGet}. */
    @Suspends
    public static long orElseGet(OptionalLong optional, PrimitiveLambda supplier) {
        return optional.isPresent() ? optional.getAsLong() : supplier.apply(null, 0, 0);
    }

    /** Stands for {@link OptionalLong#orElseThrow(java.util.function.Supplier)}. */
    @Suspends
    public static long orElseThrow(OptionalLong optional, ObjectLambda supplier) throws Throwable {
        if (optional.isEmpty()) {
            throw exceptionFrom(supplier);
        }
        return optional.getAsLong();
    }

    /** Stands for {@link OptionalDouble#ifPresent}. */
    @Suspends
    public static void ifPresent(OptionalDouble optional, ObjectLambda action) {
        if (optional.isPresent()) {
            action.accept(null, null, Double.doubleToRawLongBits(optional.getAsDouble()));
        }
    }

    /** Stands for {@link OptionalDouble#ifPresentOrElse}. */
    @Suspends
    public static void ifPresentOrElse(OptionalDouble optional, ObjectLambda action, ObjectLambda otherwise) {
        if (optional.isPresent()) {
            ifPresent(optional, action);
        } else {
            otherwise.accept(null, null, 0);
        }
    }

    /** Stands for {@link OptionalDouble#orElseGet}. */
    @Suspends
    public static double orElseGet(OptionalDouble optional, PrimitiveLambda supplier) {
        return optional.isPresent() ? optional.getAsDouble() : Double.longBitsToDouble(supplier.apply(null, 0, 0));
    }

    /** Stands for {@link OptionalDouble#orElseThrow(java.util.function.Supplier)}. */
    @Suspends
    public static double orElseThrow(OptionalDouble optional, ObjectLambda supplier) throws Throwable {
        if (optional.isEmpty()) {
            throw exceptionFrom(supplier);
        }
        return optional.getAsDouble();
    }

    @Suspends
    private static Throwable exceptionFrom(ObjectLambda supplier) {
        return (Throwable) Objects.requireNonNull(supplier.apply(null, null, 0, 0));
    }
}
