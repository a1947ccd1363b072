package dev.weft.durable.values;

import dev.weft.durable.format.Encoder;
import dev.weft.durable.format.Node;
import dev.weft.durable.format.Raw;
import dev.weft.durable.format.Ref;
import dev.weft.durable.format.Refusal;
import java.lang.reflect.Array;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Flattens the objects of one snapshot into a table, breadth first, so a graph of any depth takes no stack. */
public final class GraphWriter {
    /** The type of the {@code out}, {@code self} or {@code run} of the coroutine that is being saved. */
    static final String PORT = "port";

    /** A longer string goes in the table, where it is stored once however often it is used. */
    private static final int MAX_INLINE_TEXT = 64;

    private static final int MAX_PATH = 12;
    private static final Set<Class<?>> SCALARS = Set.of(
            Integer.class,
            Long.class,
            Boolean.class,
            Double.class,
            Float.class,
            Character.class,
            Short.class,
            Byte.class,
            Raw.class);

    /** An object, and how it was first reached: as an item of its parent, or under a name. */
    private record Found(
            Object value, int parent, int item, @Nullable Supplier<String> root) {}

    private final Catalog catalog;
    private final @Nullable Object port;
    private final int maxBytes;
    private final EntryForm entries = new EntryForm();
    private final IdentityHashMap<Object, Ref> refs = new IdentityHashMap<>();
    private final List<Found> found = new ArrayList<>();
    private final List<Node> nodes = new ArrayList<>();
    private final List<Form> forms = new ArrayList<>();
    private long leastBytes;
    private boolean pointsBack;
    private boolean hasCostlyKeys;

    public GraphWriter(Catalog catalog, @Nullable Object port, int maxBytes) {
        this.catalog = catalog;
        this.port = port;
        this.maxBytes = maxBytes;
    }

    /** Whether a value may be written in place, with no identity. */
    public static boolean isScalar(Object value) {
        return value instanceof String || SCALARS.contains(value.getClass());
    }

    /** Returns what stands for {@code value} in the document. */
    public @Nullable Object add(@Nullable Object value, Supplier<String> name) {
        return encode(value, -1, 0, name);
    }

    /** The table of everything that can be reached from what was added. */
    public List<Node> finish() {
        while (nodes.size() < found.size()) {
            int index = nodes.size();
            Node parts = split(index);
            List<@Nullable Object> items = new ArrayList<>(parts.items().size());
            for (Object item : parts.items()) {
                // The text inside a String node is that node's own.
                boolean own = item == found.get(index).value && item instanceof String;
                items.add(own ? item : encode(item, index, items.size(), null));
                hasCostlyKeys |= items.get(items.size() - 1) instanceof Ref
                        && forms.get(index).isKey(items.size() - 1);
                leastBytes += item instanceof Raw raw
                        ? raw.bytes().length
                        : own && item instanceof String text ? text.length() : 1;
            }
            nodes.add(parts.with(items));
            hasCostlyKeys |= Hashing.mayCollide(nodes.get(index), forms.get(index));
            if (++leastBytes > maxBytes) {
                throw Encoder.tooLarge(maxBytes);
            }
        }
        linkEntries();
        if (pointsBack || hasCostlyKeys) {
            checkLoadable();
        }
        return nodes;
    }

    private @Nullable Object encode(@Nullable Object value, int parent, int item, @Nullable Supplier<String> root) {
        if (value == null
                || (value instanceof String text && text.length() <= MAX_INLINE_TEXT && JdkValues.isUnicode(text))
                || SCALARS.contains(value.getClass())) {
            return value;
        }
        Ref ref = refs.computeIfAbsent(value, key -> {
            found.add(new Found(value, parent, item, root));
            return new Ref(found.size() - 1);
        });
        pointsBack |= ref.index() <= parent;
        return ref;
    }

    private Node split(int index) {
        Object value = found.get(index).value;
        try {
            if (leastBytes + size(value) > maxBytes) {
                throw Encoder.tooLarge(maxBytes);
            }
            Form form = value == port ? GraphReader.portForm(port) : catalog.formOf(value);
            if (form == null && !EntryForm.handles(value)) {
                throw unstorable(value);
            }
            forms.add(form == null ? entries : form);
            return forms.get(index).split(value);
        } catch (Refusal refusal) {
            throw refusal.at(path(index));
        } catch (RuntimeException e) {
            throw new Refusal("reading a " + value.getClass().getName() + " threw " + e, e).at(path(index));
        }
    }

    /** Known before the object is taken apart, which for a huge one would take more memory than it does itself. */
    private int size(Object value) {
        if (value.getClass().isArray()) {
            return Array.getLength(value);
        }
        if (!catalog.isBuiltIn(value)) {
            return 0;
        }
        return value instanceof Collection<?> many ? many.size() : value instanceof Map<?, ?> map ? map.size() : 0;
    }

    private static Refusal unstorable(Object value) {
        Class<?> type = value.getClass();
        if (type.isHidden() || type.isAnonymousClass()) {
            return new Refusal("a lambda or anonymous class cannot be stored. Keep it out of scope where the method"
                    + " suspends, or name it with service");
        }
        if (value instanceof Iterator) {
            return new Refusal("an iterator cannot be stored. Use a for-each loop or an index");
        }
        if (Fields.isJdk(type)) {
            String advice = value instanceof Collection || value instanceof Map
                    ? "Copy it into an ordinary collection"
                    : "Keep it out of scope where the method suspends, or pass it to codec or service";
            return new Refusal("a " + type.getName() + " cannot be stored. " + advice);
        }
        return Catalog.notAllowed(type.getName());
    }

    private void linkEntries() {
        if (!forms.contains(entries)) {
            return;
        }
        IdentityHashMap<Object, Object> owners = EntryForm.owners(
                refs.keySet().stream().filter(catalog::isBuiltIn).toList());
        for (int i = 0; i < nodes.size(); i++) {
            Object owner = owners.get(found.get(i).value);
            if (owner != null && forms.get(i) == entries) {
                nodes.get(i).items().set(EntryForm.OWNER, refs.get(owner));
                pointsBack = true;
            }
        }
    }

    /**
     * A cycle through an object that needs its items first may be impossible to close, and keys may cost too much to hash.
     * Find out now, not on load.
     */
    private void checkLoadable() {
        Components components = new Components(nodes, (node, item) -> true, node -> false);
        GraphReader trial = new GraphReader(catalog, nodes, port);
        Hashing hashing = new Hashing(nodes, forms::get, node -> found.get(node).value);
        for (int root = 0; root < nodes.size(); root++) {
            components.from(root, members -> {
                Ref first = new Ref(members.get(0));
                boolean cycle =
                        members.size() > 1 || nodes.get(first.index()).items().contains(first);
                try {
                    members.forEach(hashing::add);
                    if (cycle
                            && members.stream().map(forms::get).anyMatch(form -> !form.isFilled() || form.hasKeys())) {
                        trial.read(first);
                    }
                } catch (Refusal refusal) {
                    throw refusal.at(path(first.index()));
                } catch (RuntimeException | StackOverflowError e) {
                    throw new Refusal("hashing a key threw " + e, e).at(path(first.index()));
                }
            });
        }
    }

    /** Such as {@code order.items[2].price}. */
    private String path(int index) {
        Deque<String> steps = new ArrayDeque<>();
        Found at = found.get(index);
        for (; at.root == null; at = found.get(at.parent)) {
            Node parent = nodes.get(at.parent);
            if (!parent.fields().isEmpty()) {
                steps.push("." + parent.fields().get(at.item).name());
            } else if (found.get(at.parent).value instanceof Map) {
                int pair = at.item - parent.items().size() % 2;
                Object key = parent.items().get(Math.max(0, at.item - 1));
                steps.push(
                        pair < 0
                                ? ".comparator()"
                                : pair % 2 == 0 ? ".keySet()" : "[" + (key instanceof Ref ? "..." : key) + "]");
            } else {
                steps.push("[" + at.item + "]");
            }
        }
        String tail = steps.stream().skip(Math.max(0, steps.size() - MAX_PATH)).collect(Collectors.joining());
        return at.root.get() + (steps.size() > MAX_PATH ? "..." : "") + tail;
    }
}
