package dev.weft.durable.values;

import dev.weft.durable.format.Node;
import dev.weft.durable.format.Refusal;
import dev.weft.durable.migration.ClassChanges;
import dev.weft.durable.values.Form.Keys;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Enum constants, which are stored by name, and the two collections that must know their enum. */
@SuppressWarnings({"unchecked", "rawtypes"})
final class EnumForms {
    static final String PREFIX = "enum ";

    private EnumForms() {}

    static Form constants(Class<?> type, ClassChanges changes) {
        String name = PREFIX + type.getName();
        Map<String, Enum<?>> byName = new HashMap<>();
        Stream.of((Enum<?>[]) type.getEnumConstants()).forEach(constant -> byName.put(constant.name(), constant));
        return Form.<Enum<?>>built(
                Keys.NONE,
                constant -> Node.of(name, constant.name()),
                parts -> Optional.<Enum<?>>ofNullable(byName.get(parts.item(0, String.class)))
                        .or(() -> changes.successorOf(type, parts.item(0, String.class)))
                        .orElseThrow(() -> new Refusal(type.getName() + " no longer has the constant "
                                + parts.item(0, String.class) + ". Name its successor with migrateConstant")));
    }

    static Form set(Catalog catalog) {
        return Form.<EnumSet>built(
                Keys.NONE,
                set -> {
                    Set<Enum<?>> some = set.isEmpty() ? EnumSet.complementOf(set) : set;
                    Node node = JdkCollections.elements("EnumSet", set);
                    node.items().add(0, catalog.nameOf(some.iterator().next().getDeclaringClass()));
                    return node;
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
                map -> JdkCollections.entries(
                        "EnumMap", new ArrayList<>(List.of(catalog.nameOf(keyType((EnumMap) map, catalog)))), map),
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
