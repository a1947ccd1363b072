package dev.weft.durable.values;

import dev.weft.durable.format.Node;
import dev.weft.durable.format.Refusal;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An unmodifiable view, or an {@code Arrays.asList}, whose collection or array is in the snapshot too, so that it still
 * shows what is done to that. Any other is stored as a copy, by {@link JdkCollections}.
 */
final class ViewForm implements Form {
    static final String TYPE = "view";
    static final ViewForm INSTANCE = new ViewForm();

    @SuppressWarnings("JdkObsolete") // The view of a list without random access has a class of its own.
    private static final Set<Class<?>> CLASSES = Set.of(
            Arrays.asList().getClass(),
            Collections.unmodifiableList(new ArrayList<>()).getClass(),
            Collections.unmodifiableList(new LinkedList<>()).getClass(),
            Collections.unmodifiableSet(new HashSet<>()).getClass(),
            Collections.unmodifiableMap(new HashMap<>()).getClass());

    /**
     * No method of a view says what it wraps, but its serialized form, which the JDK specifies, has just that. This stream
     * is offered the view and then what it wraps, goes no further, and writes nowhere.
     */
    private static final class Probe extends ObjectOutputStream {
        private final List<Object> offered = new ArrayList<>();

        Probe() throws IOException {
            super(OutputStream.nullOutputStream());
            enableReplaceObject(true);
        }

        @Override
        protected @Nullable Object replaceObject(Object object) {
            offered.add(object);
            return offered.size() == 1 ? object : null;
        }
    }

    private ViewForm() {}

    static boolean handles(Object value) {
        return CLASSES.contains(value.getClass());
    }

    /** What a view wraps. A collection that is serialized as another object gives that, which nothing else holds. */
    static @Nullable Object backing(Object value) {
        try (Probe probe = new Probe()) {
            probe.writeObject(value);
            return probe.offered.get(1);
        } catch (IOException | RuntimeException e) {
            return null; // It wraps a class of the user's, which will not be serialized.
        }
    }

    @Override
    public Node split(Object value) {
        return Node.of(TYPE, backing(value));
    }

    @Override
    public Object create(Node parts) {
        Object backing = parts.item(0, Object.class);
        if (backing instanceof Object[] array) {
            return Arrays.asList(array);
        } else if (backing instanceof List<?> list) {
            return Collections.unmodifiableList(list);
        } else if (backing instanceof Set<?> set) {
            return Collections.unmodifiableSet(set);
        } else if (backing instanceof Map<?, ?> map) {
            return Collections.unmodifiableMap(map);
        }
        throw Refusal.malformed("a view is of no collection or array");
    }
}
