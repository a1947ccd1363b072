package dev.weft.durable.reflect;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes an exception of one class with a given message and cause. Only a constructor can set those, and classes differ in
 * what theirs take. So each constructor is offered the values that are to hand, until one gives the right result.
 */
public final class ExceptionFactory {
    private static final int MAX_TRIES = 256;

    /**
     * What the exception should have.
     *
     * @param sql the state and the error code of a {@link SQLException}; otherwise empty
     * @param fields the values of the class's own fields, which a constructor may want too
     * @param setFields assigns those, since {@code getMessage} may read them
     */
    public record Parts(
            @Nullable String message,
            @Nullable Throwable cause,
            List<@Nullable Object> sql,
            List<@Nullable Object> fields,
            Consumer<Throwable> setFields) {}

    private final Class<?> type;
    private final List<Constructor<?>> constructors;

    public ExceptionFactory(Class<?> type) {
        this.type = type;
        this.constructors = Stream.of(type.getDeclaredConstructors())
                .filter(constructor -> !Modifier.isAbstract(type.getModifiers()) && constructor.trySetAccessible())
                .sorted(Comparator.<Constructor<?>>comparingInt(Constructor::getParameterCount)
                        .thenComparing(Constructor::toString))
                .toList();
    }

    /** The message, or null if the class's own {@code getMessage} fails. */
    public static @Nullable String messageOf(Throwable thrown) {
        try {
            return thrown.getMessage();
        } catch (RuntimeException | StackOverflowError e) {
            return null;
        }
    }

    public static List<@Nullable Object> sqlPartsOf(Throwable thrown) {
        return thrown instanceof SQLException failure
                ? Arrays.<@Nullable Object>asList(failure.getSQLState(), failure.getErrorCode())
                : List.of();
    }

    /** An exception that has all the parts. Failing that, one that has all but the message, if that will do; or null. */
    public @Nullable Throwable create(Parts parts, boolean anyMessage) {
        Throwable nearest = null;
        for (Constructor<?> constructor : constructors) {
            List<List<@Nullable Object>> choices = choices(constructor, parts);
            for (int attempt = 0; attempt < MAX_TRIES; attempt++) {
                @Nullable Object[] arguments = combination(choices, attempt);
                if (arguments == null) {
                    break;
                }
                Throwable made = construct(constructor, arguments);
                if (made != null && complete(made, parts)) {
                    if (Objects.equals(messageOf(made), parts.message)) {
                        return made;
                    }
                    nearest = nearest == null ? made : nearest;
                }
            }
        }
        return anyMessage ? nearest : null;
    }

    /**
     * Whether {@link #create} can be expected to succeed. It can if a constructor takes only what a snapshot supplies, or
     * does without the rest.
     */
    public boolean isUsable(Predicate<Field> isStorable) {
        List<Field> fields =
                Reflection.storedFields(type).stream().filter(isStorable).toList();
        Predicate<Class<?>> supplied = parameter -> parameter.isPrimitive()
                || parameter.isEnum()
                || MessageTemplate.isPrintable(parameter)
                || Throwable.class.isAssignableFrom(parameter)
                || fields.stream().anyMatch(field -> field.getType().isAssignableFrom(parameter));
        for (Constructor<?> constructor : constructors) {
            if (Stream.of(constructor.getParameterTypes()).allMatch(supplied)) {
                return true;
            }
            @Nullable
            Object[] blanks = Stream.of(constructor.getParameterTypes())
                    .map(ExceptionFactory::blank)
                    .toArray();
            Throwable sample = construct(constructor, MessageTemplate.withMarkers(constructor, blanks));
            if (sample != null && !Objects.toString(messageOf(sample), "").contains("null")) {
                return true;
            }
        }
        return false;
    }

    /** For each parameter, the values to try, likeliest first. */
    private static List<List<@Nullable Object>> choices(Constructor<?> constructor, Parts parts) {
        List<@Nullable Object> known = new ArrayList<>(parts.fields);
        known.add(parts.message);
        known.add(parts.cause);
        known.addAll(parts.sql);
        List<List<@Nullable Object>> choices = new ArrayList<>();
        for (Class<?> parameter : constructor.getParameterTypes()) {
            List<@Nullable Object> values = new ArrayList<>(known);
            if (parameter == boolean.class) {
                values.add(true); // As for enableSuppression and writableStackTrace.
            } else if (parameter.isEnum()) {
                values.addAll(List.of(parameter.getEnumConstants()));
            }
            values.removeIf(value -> !Reflection.boxed(parameter).isInstance(value));
            values.add(blank(parameter));
            choices.add(values);
        }
        if (parts.message != null) {
            @Nullable
            Object[] marked = MessageTemplate.withMarkers(constructor, Objects.requireNonNull(combination(choices, 0)));
            Throwable sample = construct(constructor, marked);
            String template = sample == null ? null : messageOf(sample);
            Map<Integer, Object> shown = template == null
                    ? Map.of()
                    : MessageTemplate.arguments(constructor, marked, template, parts.message);
            shown.forEach((parameter, value) -> choices.get(parameter).add(0, value));
        }
        return choices;
    }

    /** One way to pick a value for each parameter, or null if there are not that many ways. */
    private static @Nullable Object @Nullable [] combination(List<List<@Nullable Object>> choices, int number) {
        @Nullable Object[] arguments = new Object[choices.size()];
        int rest = number;
        for (int i = arguments.length - 1; i >= 0; i--) {
            arguments[i] = choices.get(i).get(rest % choices.get(i).size());
            rest /= choices.get(i).size();
        }
        return rest == 0 ? arguments : null;
    }

    private static @Nullable Object blank(Class<?> type) {
        return Array.get(Array.newInstance(type, 1), 0);
    }

    private static @Nullable Throwable construct(Constructor<?> constructor, @Nullable Object[] arguments) {
        try {
            return (Throwable) constructor.newInstance(arguments);
        } catch (ReflectiveOperationException rejectsTheseArguments) {
            return null;
        }
    }

    /** Adds the fields and the cause. Returns whether the exception now has those, and the right SQL state. */
    private static boolean complete(Throwable made, Parts parts) {
        parts.setFields.accept(made);
        return setCause(made, parts.cause) && sqlPartsOf(made).equals(parts.sql);
    }

    /** Returns false if the constructor has already given the exception another cause, or none for good. */
    public static boolean setCause(Throwable thrown, @Nullable Throwable cause) {
        try {
            if (thrown.getCause() != cause) {
                thrown.initCause(cause);
            }
            return true;
        } catch (RuntimeException alreadySet) {
            return false;
        }
    }
}
