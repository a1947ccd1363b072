package dev.weft.durable.values;

import dev.weft.durable.format.ItemSink;
import dev.weft.durable.format.ItemSource;
import dev.weft.durable.format.Refusal;
import dev.weft.durable.format.Shape;
import dev.weft.durable.forms.Form;
import dev.weft.durable.forms.Form.Keys;
import dev.weft.durable.forms.JdkCollections;
import dev.weft.durable.migration.ClassChanges;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Enum constants, which are stored by name, and the two collections that must know their enum. */
@SuppressWarnings({"unchecked", "rawtypes"})
final class EnumForms {
    static final String PREFIX = "enum ";

    private EnumForms() {}

    static Form constants(Class<?> type, ClassChanges changes) {
        Shape shape = new Shape(PREFIX + type.getName(), List.of());
        HashMap<String, Enum<?>> byName = new HashMap<>();
        Stream.of((Enum<?>[]) type.getEnumConstants()).forEach(constant -> byName.put(constant.name(), constant));
        return new Form() {
            @Override
            public void write(Object constant, ItemSink out) {
                out.begin(shape, 1);
                out.add(((Enum<?>) constant).name());
            }

            @Override
            public Object create(ItemSource items) {
                if (items.size() == 0 || !(items.next() instanceof String name)) {
                    throw Refusal.malformed("a constant of " + type.getName() + " has no name");
                }
                Enum<?> constant = byName.get(name);
                return constant != null ? constant : successor(type, name, changes);
            }
        };
    }

    private static Enum<?> successor(Class<?> type, String lost, ClassChanges changes) {
        return changes.successorOf(type, lost)
                .orElseThrow(() -> new Refusal(type.getName() + " no longer has the constant " + lost
                        + ". Name its successor with migrateConstant"));
    }

    static Form set(Catalog catalog) {
        return Form.<EnumSet>built(
                Keys.NONE,
                set -> {
                    Set<Enum<?>> some = set.isEmpty() ? EnumSet.complementOf(set) : set;
                    String name = catalog.nameOf(some.iterator().next().getDeclaringClass());
                    return JdkCollections.headed(name, JdkCollections.elements("EnumSet", set));
                },
                parts -> {
                    EnumSet set = EnumSet.noneOf((Class) catalog.classNamed(parts.item(0, String.class)));
                    set.addAll(parts.items().subList(1, parts.items().size()));
                    return set;
                });
    }

    static Form map(Catalog catalog) {
        return Form.<Map<Object, Object>>filled(
                Keys.NONE,
                map -> JdkCollections.headed(
                        catalog.nameOf(keyType((EnumMap) map, catalog)), JdkCollections.entries("EnumMap", map)),
                parts -> new EnumMap(catalog.classNamed(parts.item(0, String.class))),
                (map, parts) -> JdkCollections.putAll(map, parts, 1));
    }

    /** An empty map does not say what its keys are, so a clone of it is offered each enum that could be stored. */
    private static Class<?> keyType(EnumMap map, Catalog catalog) {
        if (!map.isEmpty()) {
            return ((Enum<?>) map.keySet().iterator().next()).getDeclaringClass();
        }
        Map probe = map.clone();
        for (Class<?> candidate : catalog.enums()) {
            try {
                probe.putAll(Collections.singletonMap(candidate.getEnumConstants()[0], null));
                return candidate;
            } catch (ClassCastException | ArrayIndexOutOfBoundsException ignored) {
                // Not this one.
            }
        }
        throw new Refusal("the keys of this EnumMap are of an enum that is not allowed. Pass it to allow");
    }
}
