package dev.weft.durable.values;

import dev.weft.durable.format.Node;
import dev.weft.durable.format.Refusal;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields of one of the user's classes, matched with stored ones by name and type. */
final class Fields {
    /** Reflection, whose failures become refusals. */
    interface Reflective<T extends @Nullable Object> {
        T call() throws ReflectiveOperationException;
    }

    private final Class<?> type;
    private final List<Field> fields = new ArrayList<>();
    private final List<Node.Field> shape;
    private final Catalog catalog;
    private final Map<String, Migrator> migrators;

    /** Takes the fields that the user's classes declare; those of a superclass in the JDK are out of reach. */
    Fields(Class<?> type, Catalog catalog) {
        this.type = type;
        this.catalog = catalog;
        this.migrators = catalog.migratorsOf(type);
        for (Class<?> owner = type; owner != null && !isJdk(owner); owner = owner.getSuperclass()) {
            Stream.of(owner.getDeclaredFields())
                    .filter(field -> (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0)
                    .map(field -> open(field, type))
                    .forEach(fields::add);
        }
        fields.sort(Comparator.comparing(Field::getName));
        if (type.isRecord()) {
            List<String> order =
                    Stream.of(type.getRecordComponents()).map(c -> c.getName()).toList();
            fields.sort(Comparator.comparingInt(field -> order.indexOf(field.getName())));
        }
        if (fields.stream().map(Field::getName).distinct().count() < fields.size()) {
            throw new Refusal(type.getName() + " hides a field of its superclass. Rename one, or give it a codec");
        }
        shape = fields.stream()
                .map(field ->
                        new Node.Field(field.getName(), field.getGenericType().getTypeName()))
                .toList();
    }

    static boolean isJdk(Class<?> type) {
        return type.getClassLoader() == null || type.getClassLoader() == ClassLoader.getPlatformClassLoader();
    }

    static <T extends AccessibleObject> T open(T member, Class<?> type) {
        if (!member.trySetAccessible()) {
            throw new Refusal("the module of " + type.getName()
                    + " does not open its package to dev.weft.durable. Open it, or give the class a codec");
        }
        return member;
    }

    static <T extends @Nullable Object> T reflect(Class<?> type, Reflective<T> action) {
        try {
            return action.call();
        } catch (InvocationTargetException e) {
            throw new Refusal("the constructor of " + type.getName() + " threw " + e.getCause(), e.getCause());
        } catch (ReflectiveOperationException e) {
            throw new Refusal(type.getName() + " cannot be built: " + e, e);
        }
    }

    Class<?>[] types() {
        return fields.stream().map(Field::getType).toArray(Class<?>[]::new);
    }

    Node split(String name, Object value) {
        List<@Nullable Object> items = new ArrayList<>(fields.size());
        for (Field field : fields) {
            Object item = Fields.<@Nullable Object>reflect(type, () -> field.get(value));
            catalog.checkFits(item, field.getType());
            items.add(item);
        }
        return new Node(name, shape, items);
    }

    boolean needs(Node stored, int item) {
        if (item >= stored.fields().size()) {
            return false;
        }
        String name = stored.fields().get(item).name();
        return stored.fields().equals(shape)
                || !migrators.isEmpty()
                || shape.stream().anyMatch(field -> field.name().equals(name));
    }

    /** The value for each of today's fields. */
    @Nullable
    Object[] match(Node parts) {
        if (parts.fields().equals(shape) && parts.items().size() == shape.size()) {
            return parts.items().toArray();
        }
        @Nullable Object[] values = new Object[shape.size()];
        List<String> names = parts.fields().stream().map(Node.Field::name).toList();
        for (int i = 0; i < values.length; i++) {
            Node.Field wanted = shape.get(i);
            int at = names.indexOf(wanted.name());
            String was = at < 0 ? null : parts.fields().get(at).type();
            Migrator migrator = migrators.get(wanted.name());
            String subject = "the field " + wanted.name() + " of " + type.getName();
            if (was != null && catalog.renamed(was).equals(wanted.type())) {
                values[i] = parts.items().get(at);
            } else if (migrator != null) {
                Map<String, Supplier<@Nullable Object>> old = new HashMap<>();
                names.forEach(name -> old.put(name, () -> parts.items().get(names.indexOf(name))));
                values[i] = migrator.supply(subject, fields.get(i).getType(), old);
            } else {
                throw new Refusal(subject + (was == null ? " is new" : " was " + was + " and is now " + wanted.type())
                        + ". Supply it with migrateField");
            }
        }
        return values;
    }

    void set(Object target, Node parts) {
        @Nullable Object[] values = match(parts);
        reflect(type, () -> {
            for (int i = 0; i < values.length; i++) {
                fields.get(i).set(target, values[i]);
            }
            return target;
        });
    }
}
