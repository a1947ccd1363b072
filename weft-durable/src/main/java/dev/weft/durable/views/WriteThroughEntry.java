package dev.weft.durable.views;

import java.util.AbstractMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An entry as a concurrent map gives it out: it keeps the value that it was made with, and writes to the map. */
@SuppressWarnings("serial") // It is never serialised.
public final class WriteThroughEntry extends AbstractMap.SimpleEntry<@Nullable Object, @Nullable Object> {
    private final Map<@Nullable Object, @Nullable Object> map;

    @SuppressWarnings("unchecked")
    public WriteThroughEntry(Map<?, ?> map, @Nullable Object key, @Nullable Object value) {
        super(key, value);
        this.map = (Map<@Nullable Object, @Nullable Object>) map;
    }

    public Map<?, ?> map() {
        return map;
    }

    @Override
    public @Nullable Object setValue(@Nullable Object value) {
        map.put(getKey(), value);
        return super.setValue(value);
    }
}
