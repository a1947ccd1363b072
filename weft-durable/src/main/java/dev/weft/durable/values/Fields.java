package dev.weft.durable.values;

import dev.weft.durable.format.Node;
import dev.weft.durable.format.Refusal;
import dev.weft.durable.migration.Migrator;
import dev.weft.durable.reflect.FieldConstructor;
import dev.weft.durable.reflect.Reflection;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields of one of the user's classes, matched with stored ones by name and type. */
final class Fields {
    private final Class<?> type;
    private final Field[] fields;
    private final List<Node.Field> shape;
    private final List<String> names;
    private final Catalog catalog;
    private final Map<String, Migrator> migrators;

    /** The last stored shape to have matched. All objects of a class in one snapshot share theirs, so this saves comparing. */
    private volatile List<Node.Field> matched;

    /** Takes the fields that the user's classes declare; those of a superclass in the JDK are out of reach. */
    Fields(Class<?> type, Catalog catalog) {
        this.type = type;
        this.catalog = catalog;
        this.migrators = catalog.changes().migratorsOf(type);
        Stream<Field> ordered = type.isRecord()
                ? FieldConstructor.of(type).orElseThrow().fields().stream()
                : Reflection.storedFields(type).stream().sorted(Comparator.comparing(Field::getName));
        this.fields = ordered.map(field -> Reflection.open(field, type)).toArray(Field[]::new);
        this.names = Stream.of(fields).map(Field::getName).toList();
        if (Set.copyOf(names).size() < names.size()) {
            throw new Refusal(type.getName() + " hides a field of its superclass. Rename one, or give it a codec");
        }
        this.shape = Stream.of(fields)
                .map(field ->
                        new Node.Field(field.getName(), field.getGenericType().getTypeName()))
                .toList();
        this.matched = shape;
    }

    private boolean isTodays(List<Node.Field> stored) {
        if (stored == matched) {
            return true;
        } else if (!stored.equals(shape)) {
            return false;
        }
        matched = stored;
        return true;
    }

    List<Node.Field> shape() {
        return shape;
    }

    int indexOf(String name) {
        return names.indexOf(name);
    }

    List<@Nullable Object> valuesOf(Object target) {
        @Nullable Object[] values = new Object[fields.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = Reflection.get(fields[i], target);
        }
        return Arrays.asList(values);
    }

    /** A migration may read a field that is gone, unless that field's class has gone with it. */
    boolean needs(Node stored, int item) {
        if (item >= stored.fields().size()) {
            return false;
        }
        Node.Field field = stored.fields().get(item);
        return isTodays(stored.fields())
                || names.contains(field.name())
                || (!migrators.isEmpty()
                        && (!catalog.changes().isDropped(type, field.name()) || catalog.knowsType(field.type())));
    }

    /**
     * The value for each of today's fields.
     *
     * @param takesAll whether to refuse a stored field that has no place today, and was neither dropped nor read by a
     *     migration
     */
    @Nullable
    Object[] match(Node parts, boolean takesAll) {
        if (isTodays(parts.fields()) && parts.items().size() == shape.size()) {
            return parts.items().toArray();
        }
        List<String> stored = parts.fields().stream().map(Node.Field::name).toList();
        Set<String> lost = new LinkedHashSet<>(stored);
        Map<String, Supplier<@Nullable Object>> old = new HashMap<>();
        stored.forEach(name -> old.put(name, () -> {
            lost.remove(name);
            return parts.items().get(stored.indexOf(name));
        }));
        @Nullable Object[] values = new Object[shape.size()];
        for (int i = 0; i < values.length; i++) {
            Node.Field wanted = shape.get(i);
            int at = stored.indexOf(wanted.name());
            String was = at < 0 ? null : parts.fields().get(at).type();
            Migrator migrator = migrators.get(wanted.name());
            if (was != null && catalog.changes().renamed(was).equals(wanted.type())) {
                values[i] = parts.items().get(at);
            } else if (migrator != null) {
                values[i] = migrator.supply(subject(wanted.name()), fields[i].getType(), old);
            } else {
                throw new Refusal(subject(wanted.name())
                        + (was == null ? " is new" : " was " + was + " and is now " + wanted.type())
                        + ". Supply it with migrateField");
            }
            lost.remove(wanted.name());
        }
        lost.removeIf(name -> !takesAll || catalog.changes().isDropped(type, name));
        if (!lost.isEmpty()) {
            throw new Refusal(
                    subject(lost.iterator().next()) + " is stored, and this code lacks it. If this code is the"
                            + " newer one, and the value may be lost, say so with dropField");
        }
        return values;
    }

    private String subject(String field) {
        return "the field " + field + " of " + type.getName();
    }

    /** Assigns the fields that do not have these values yet, so a final one that a constructor has set is left alone. */
    void set(Object target, @Nullable Object[] values) {
        Reflection.build(type, () -> {
            for (int i = 0; i < values.length; i++) {
                Field field = fields[i];
                if (!Reflection.isFinal(field) || !GraphWriter.isSame(field.get(target), values[i])) {
                    field.set(target, values[i]);
                }
            }
            return target;
        });
    }
}
