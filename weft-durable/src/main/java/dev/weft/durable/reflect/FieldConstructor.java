package dev.weft.durable.reflect;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A constructor that takes a class's fields, as a record's canonical one does.
 *
 * @param fields the field for each parameter
 */
public record FieldConstructor(Constructor<?> constructor, List<Field> fields) {
    /**
     * Finds the constructor that takes the most fields and nothing else. It may leave out final fields, which must then
     * have initialisers.
     */
    public static Optional<FieldConstructor> of(Class<?> type) {
        List<Field> fields = Reflection.storedFields(type);
        if (type.isRecord()) {
            List<String> order =
                    Stream.of(type.getRecordComponents()).map(c -> c.getName()).toList();
            fields.sort(Comparator.comparingInt(field -> order.indexOf(field.getName())));
            Class<?>[] types = fields.stream().map(Field::getType).toArray(Class<?>[]::new);
            return Optional.of(
                    new FieldConstructor(Reflection.build(type, () -> type.getDeclaredConstructor(types)), fields));
        }
        return Stream.of(type.getDeclaredConstructors())
                .sorted(Comparator.comparing(Constructor::toString))
                .flatMap(constructor -> match(constructor, fields).stream())
                .max(Comparator.comparingInt(found -> found.fields.size()));
    }

    /** A parameter takes the field of its name, if the class file has names; otherwise the next field of its type. */
    private static Optional<FieldConstructor> match(Constructor<?> constructor, List<Field> fields) {
        List<Field> left = new ArrayList<>(fields);
        List<Field> taken = new ArrayList<>();
        for (Parameter parameter : constructor.getParameters()) {
            Optional<Field> field = left.stream()
                    .filter(each -> parameter.getType().isAssignableFrom(each.getType()))
                    .min(Comparator.comparing(each -> !each.getName().equals(parameter.getName())));
            if (field.isEmpty()) {
                return Optional.empty();
            }
            left.remove(field.get());
            taken.add(field.get());
        }
        return left.stream().allMatch(Reflection::isFinal)
                ? Optional.of(new FieldConstructor(constructor, taken))
                : Optional.empty();
    }
}
