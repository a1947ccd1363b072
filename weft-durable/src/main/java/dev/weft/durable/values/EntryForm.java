package dev.weft.durable.values;

import dev.weft.durable.format.Node;
import java.util.AbstractMap;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The JDK's map entries: a key, a value, and the map if that is in the snapshot too, so that {@code setValue} still
 * reaches it. Any other entry comes back read-only. An instance serves one save or one load.
 */
final class EntryForm implements Form {
    static final String TYPE = "Map.Entry";
    static final int OWNER = 2;

    private final IdentityHashMap<Object, Map<@Nullable Object, Object>> entriesByKey = new IdentityHashMap<>();

    static boolean handles(Object value) {
        return value instanceof Map.Entry && value.getClass().getClassLoader() == null;
    }

    /** The map of each entry that belongs to one of these objects. */
    static IdentityHashMap<Object, Object> owners(Collection<Object> objects) {
        IdentityHashMap<Object, Object> owners = new IdentityHashMap<>();
        for (Object object : objects) {
            if (object instanceof Map<?, ?> map) {
                map.entrySet().forEach(entry -> owners.put(entry, map));
            }
        }
        return owners;
    }

    @Override
    public Node split(Object value) {
        Map.Entry<?, ?> entry = (Map.Entry<?, ?>) value;
        return Node.of(TYPE, entry.getKey(), entry.getValue(), null);
    }

    @Override
    public Object create(Node parts) {
        Object key = parts.items().get(0);
        if (parts.items().get(OWNER) == null) {
            return new AbstractMap.SimpleImmutableEntry<>(key, parts.items().get(1));
        }
        Map<@Nullable Object, Object> entries = entriesByKey.computeIfAbsent(parts.item(OWNER, Map.class), map -> {
            Map<@Nullable Object, Object> byKey = new HashMap<>();
            ((Map<?, ?>) map).entrySet().forEach(entry -> byKey.put(entry.getKey(), entry));
            return byKey;
        });
        return Objects.requireNonNull(entries.get(key), "its map lacks the key");
    }

    @Override
    public boolean isKey(int item) {
        return item == 0;
    }
}
