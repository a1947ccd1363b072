package dev.weft.durable.values;

import dev.weft.durable.format.ItemSink;
import dev.weft.durable.format.ItemSource;
import dev.weft.durable.format.Node;
import dev.weft.durable.format.Refusal;
import dev.weft.durable.format.Scalars;
import dev.weft.durable.format.Shape;
import dev.weft.durable.migration.Migrator;
import dev.weft.durable.reflect.FieldConstructor;
import dev.weft.durable.reflect.FieldHandles;
import dev.weft.durable.reflect.Reflection;
import dev.weft.runtime.Strand;
import java.lang.invoke.MethodHandle;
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
    final Shape shape;

    private final Class<?> type;
    private final List<Field> fields;
    private final int count;
    private final List<String> names;
    private final Catalog catalog;
    private final Map<String, Migrator> migrators;

    // Composed when first needed, which takes some milliseconds. Threads that race make equal ones.
    private @Nullable MethodHandle writer;
    private @Nullable MethodHandle assigner;

    /** The last stored fields to have matched. Snapshots share one list for each shape, so this saves comparing. */
    private volatile List<Node.Field> matched;

    /** Takes the fields that the user's classes declare; those of a superclass in the JDK are out of reach. */
    Fields(String prefix, Class<?> type, Catalog catalog) {
        this.type = type;
        this.catalog = catalog;
        this.migrators = catalog.changes().migratorsOf(type);
        Stream<Field> ordered = type.isRecord()
                ? FieldConstructor.of(type).orElseThrow().fields().stream()
                : Reflection.storedFields(type).stream().sorted(Comparator.comparing(Field::getName));
        this.fields = ordered.map(field -> Reflection.open(field, type)).toList();
        this.count = fields.size();
        this.names = fields.stream().map(Field::getName).toList();
        if (Set.copyOf(names).size() < names.size()) {
            throw new Refusal(type.getName() + " hides a field of its superclass. Rename one, or give it a codec");
        }
        this.shape = new Shape(
                prefix + type.getName(),
                fields.stream()
                        .map(field -> new Node.Field(
                                field.getName(), field.getGenericType().getTypeName()))
                        .toList());
        this.matched = shape.fields();
    }

    private boolean isTodays(List<Node.Field> stored) {
        return stored == matched || stored == shape.fields() || matches(stored);
    }

    private boolean matches(List<Node.Field> stored) {
        boolean equal = stored.equals(shape.fields());
        if (equal) {
            matched = stored;
        }
        return equal;
    }

    int indexOf(String name) {
        return names.indexOf(name);
    }

    void write(Object target, ItemSink out) {
        MethodHandle handle = writer;
        if (handle == null) {
            writer = handle = FieldHandles.writer(fields);
        }
        out.begin(shape, count);
        try {
            handle.invokeExact(out, target);
        } catch (Throwable e) {
            throw Strand.<RuntimeException>rethrow(e);
        }
    }

    /** {@code values} are in the order of today's fields. */
    void assign(Object target, ItemSource values) {
        MethodHandle handle = assigner;
        if (handle == null) {
            assigner = handle = FieldHandles.assigner(fields);
        }
        try {
            handle.invokeExact(target, values);
        } catch (IllegalAccessException e) {
            throw new Refusal(type.getName() + " cannot be built: " + e, e);
        } catch (Throwable e) {
            throw Strand.<RuntimeException>rethrow(e);
        }
    }

    /** A migration may read a field that is gone, unless that field's class has gone with it. */
    boolean needs(List<Node.Field> stored, int item) {
        if (isTodays(stored)) {
            return item < count;
        } else if (item >= stored.size()) {
            return false;
        }
        Node.Field field = stored.get(item);
        return names.contains(field.name())
                || (!migrators.isEmpty()
                        && (!catalog.changes().isDropped(type, field.name()) || catalog.knowsType(field.type())));
    }

    /** The value for each of today's fields. While the class is unchanged, those are the stored items themselves. */
    ItemSource match(ItemSource stored) {
        return isTodays(stored.fields()) && stored.size() == count ? stored : ItemSource.of(match(stored.node(), true));
    }

    /**
     * Finds the value for each of today's fields by name and type, or has a migration supply it.
     *
     * @param takesAll whether to refuse a stored field that has no place today, and was neither dropped nor read by a
     *     migration
     */
    Node match(Node parts, boolean takesAll) {
        List<String> stored = parts.fields().stream().map(Node.Field::name).toList();
        Set<String> lost = new LinkedHashSet<>(stored);
        Map<String, Supplier<@Nullable Object>> old = new HashMap<>();
        stored.forEach(name -> old.put(name, () -> {
            lost.remove(name);
            Object value = parts.items().get(stored.indexOf(name));
            return needs(parts.fields(), stored.indexOf(name)) || Scalars.isScalar(value) ? value : null;
        }));
        @Nullable Object[] values = new Object[fields.size()];
        for (int i = 0; i < values.length; i++) {
            Node.Field wanted = shape.fields().get(i);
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
        return new Node(shape.type(), shape.fields(), Arrays.asList(values));
    }

    private String subject(String field) {
        return "the field " + field + " of " + type.getName();
    }
}
