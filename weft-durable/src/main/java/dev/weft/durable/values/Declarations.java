package dev.weft.durable.values;

import dev.weft.durable.format.Node;
import dev.weft.durable.forms.Form;
import dev.weft.durable.migration.ClassChanges;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a {@code Snapshots} builder was told about values. One thread fills it, and then only services are added. */
public final class Declarations {
    static final String CODEC = "codec ";

    final List<Class<?>> allowed = new ArrayList<>();
    final Map<Class<?>, Form> codecs = new LinkedHashMap<>();
    volatile Map<String, Object> services = new HashMap<>();
    volatile IdentityHashMap<Object, String> serviceNames = new IdentityHashMap<>();
    final ClassChanges changes = new ClassChanges();

    public void allow(Class<?> type) {
        allowed.add(type);
    }

    @SuppressWarnings("unchecked")
    public <T, S> void codec(Class<T> type, Function<? super T, S> encode, Function<S, ? extends T> decode) {
        Form form = Form.<T>built(
                Form.Keys.NONE,
                value -> Node.of(CODEC + type.getName(), encode.apply(value)),
                parts -> type.cast(decode.apply((S) parts.items().get(0))));
        codecs.put(type, form);
    }

    public void service(String name, Object instance) {
        services.put(name, instance);
        serviceNames.put(instance, name);
    }

    /** Adds the services whose names are new. Other threads may be reading, so it replaces the maps. */
    public synchronized void addServices(Map<String, ?> more) {
        Map<String, Object> byName = new HashMap<>(services);
        IdentityHashMap<Object, String> names = new IdentityHashMap<>(serviceNames);
        more.forEach((name, instance) -> {
            if (byName.putIfAbsent(name, instance) == null) {
                names.putIfAbsent(instance, name);
            }
        });
        services = byName;
        serviceNames = names;
    }

    public ClassChanges changes() {
        return changes;
    }

    /** The codec for a class or for the first of its supertypes to have been given one; null if there is none. */
    @Nullable
    Form codecFor(Class<?> type) {
        for (Map.Entry<Class<?>, Form> codec : codecs.entrySet()) {
            if (codec.getKey().isAssignableFrom(type)) {
                return codec.getValue();
            }
        }
        return null;
    }

    boolean hasServiceOf(Class<?> type) {
        return services.values().stream().anyMatch(type::isInstance);
    }
}
