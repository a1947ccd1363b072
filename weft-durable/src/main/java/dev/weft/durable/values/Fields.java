package dev.weft.durable.values;

import dev.weft.durable.format.Node;
import dev.weft.durable.format.Refusal;
import dev.weft.durable.migration.Migrator;
import dev.weft.durable.reflect.FieldConstructor;
import dev.weft.durable.reflect.Reflection;
import java.lang.reflect.Field;
import java.util.ArrayList;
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
    private final List<Field> fields;
    private final List<Node.Field> shape;
    private final List<String> names;
    private final Catalog catalog;
    private final Map<String, Migrator> migrators;

    /** Takes the fields that the user's classes declare; those of a superclass in the JDK are out of reach. */
    Fields(Class<?> type, Catalog catalog) {
        this.type = type;
        this.catalog = catalog;
        this.migrators = catalog.changes().migratorsOf(type);
        Stream<Field> ordered = type.isRecord()
                ? FieldConstructor.of(type).orElseThrow().fields().stream()
                : Reflection.storedFields(type).stream().sorted(Comparator.comparing(Field::getName));
        this.fields = ordered.map(field -> Reflection.open(field, type)).toList();
        this.names = fields.stream().map(Field::getName).toList();
        if (Set.copyOf(names).size() < names.size()) {
            throw new Refusal(type.getName() + " hides a field of its superclass. Rename one, or give it a codec");
        }
        this.shape = fields.stream()
                .map(field ->
                        new Node.Field(field.getName(), field.getGenericType().getTypeName()))
                .toList();
    }

    List<Node.Field> shape() {
        return shape;
    }

    int indexOf(String name) {
        return names.indexOf(name);
    }

    List<@Nullable Object> valuesOf(Object target) {
        List<@Nullable Object> values = new ArrayList<>(fields.size());
        for (Field field : fields) {
            values.add(Reflection.get(field, target));
        }
        return values;
    }

    /** A migration may read a field that is gone, unless that field's class has gone with it. */
    boolean needs(Node stored, int item) {
        if (item >= stored.fields().size()) {
            return false;
        }
        Node.Field field = stored.fields().get(item);
        return names.contains(field.name())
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
        if (parts.fields().equals(shape) && parts.items().size() == shape.size()) {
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
                values[i] =
                        migrator.supply(subject(wanted.name()), fields.get(i).getType(), old);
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
                Field field = fields.get(i);
                if (!Reflection.isFinal(field) || !GraphWriter.isSame(field.get(target), values[i])) {
                    field.set(target, values[i]);
                }
            }
            return target;
        });
    }
}
