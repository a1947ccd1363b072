package dev.weft.durable.forms;

import dev.weft.durable.format.ItemSource;
import dev.weft.durable.format.Node;
import dev.weft.durable.views.LoopRest;
import dev.weft.durable.views.WriteThroughEntry;
import java.util.AbstractMap;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentMap;
import org.jspecify.annotations.Nullable;

/** Rebuilds the entries that {@link EntryLinker} wrote, each as an entry of its map. An instance serves one load. */
public final class EntryForm extends Form {
    private static final int OWNER = 2;
    private static final int READ_ONLY = 3;
    private static final int OWNER_IS_NAMED = 4;

    /** For each map, its entries by key; and the same for a read-only view of it. */
    private final IdentityHashMap<Object, Map<@Nullable Object, Object>> writable = new IdentityHashMap<>();

    private final IdentityHashMap<Object, Map<@Nullable Object, Object>> readOnly = new IdentityHashMap<>();

    public EntryForm() {
        super(Keys.FIRST);
    }

    @Override
    public Object create(ItemSource items) {
        Node parts = items.node();
        Object key = parts.items().get(0);
        Object value = parts.items().get(1);
        if (parts.items().get(OWNER) == null) {
            return LoopRest.pair(key, value);
        }
        Map<?, ?> map = parts.item(OWNER, Map.class);
        boolean wrapped = isSet(parts, READ_ONLY);
        if (map instanceof ConcurrentMap) {
            return wrapped ? LoopRest.pair(key, value) : new WriteThroughEntry(map, key, value);
        }
        Object entry = (wrapped ? readOnly : writable)
                .computeIfAbsent(map, same -> byKey(wrapped ? Collections.unmodifiableMap(map) : map))
                .get(key);
        // A map outside the snapshot may have lost the key meanwhile, and then the entry is on its own, as it would be
        // in memory.
        return entry == null && isSet(parts, OWNER_IS_NAMED)
                ? new AbstractMap.SimpleEntry<>(key, value)
                : Objects.requireNonNull(entry, "its map lacks the key");
    }

    /** Format 1 has neither flag. */
    private static boolean isSet(Node parts, int flag) {
        return flag < parts.items().size() && parts.item(flag, Boolean.class);
    }

    private static Map<@Nullable Object, Object> byKey(Map<?, ?> map) {
        Map<@Nullable Object, Object> entries = new HashMap<>();
        map.entrySet().forEach(entry -> entries.put(entry.getKey(), entry));
        return entries;
    }
}
