package dev.weft.durable.values;

import dev.weft.durable.format.Components;
import dev.weft.durable.format.Encoder;
import dev.weft.durable.format.Node;
import dev.weft.durable.format.Raw;
import dev.weft.durable.format.Ref;
import dev.weft.durable.format.Refusal;
import dev.weft.durable.views.EntryLinker;
import dev.weft.durable.views.Wrappers;
import java.lang.reflect.Array;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.ConcurrentModificationException;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Flattens the objects of one snapshot into a table, breadth first, so a graph of any depth takes no stack. */
public final class GraphWriter {
    /** The type of the {@code out}, {@code self} or {@code run} of the coroutine that is being saved. */
    public static final String PORT = "port";

    /** A longer string goes in the table, where it is stored once however often it is used. */
    private static final int MAX_INLINE_TEXT = 64;

    private static final int MAX_PATH = 12;
    static final Set<Class<?>> SCALARS = Set.of(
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
    private final Omissions omissions;
    private final ExceptionWriter exceptions;
    private IdentityHashMap<Object, Ref> refs = new IdentityHashMap<>();
    private final List<Found> found = new ArrayList<>();
    private final List<Node> nodes = new ArrayList<>();
    private final List<Form> forms = new ArrayList<>();
    private final BitSet shared = new BitSet();
    private final List<Integer> unresolved = new ArrayList<>();
    private final List<Integer> builtByCode = new ArrayList<>();
    private @Nullable ViewLinker views;

    /** The last class met whose instances all have one form. Most large graphs have long runs of one class. */
    private @Nullable Class<?> lastClass;

    private @Nullable ObjectForm lastForm;

    /** The nodes that refer to no other, and so are in no cycle. */
    private final BitSet leaves = new BitSet();

    private long leastBytes;
    private boolean pointsBack;
    private boolean hasCostlyKeys;

    /** A refusal adds to {@code omissions} whatever a new writer could leave out in order to succeed. */
    public GraphWriter(Catalog catalog, @Nullable Object port, int maxBytes, Omissions omissions) {
        this.catalog = catalog;
        this.port = port;
        this.maxBytes = maxBytes;
        this.omissions = omissions;
        this.exceptions = new ExceptionWriter(omissions, maxBytes);
    }

    /** Whether a value may be written in place, with no identity. */
    public static boolean isScalar(Object value) {
        return value instanceof String || isBoxOrBytes(value);
    }

    /** Tests for {@link #SCALARS} without hashing, since every item passes through here. */
    private static boolean isBoxOrBytes(Object value) {
        return value instanceof Integer
                || value instanceof Long
                || value instanceof Boolean
                || value instanceof Double
                || value instanceof Float
                || value instanceof Character
                || value instanceof Short
                || value instanceof Byte
                || value instanceof Raw;
    }

    /** Whether two values are one object, or equal scalars. */
    static boolean isSame(@Nullable Object one, @Nullable Object other) {
        return one == other || (one != null && isScalar(one) && one.equals(other));
    }

    /** Returns what stands for {@code value} in the document. */
    public @Nullable Object add(@Nullable Object value, Supplier<String> name) {
        return encode(value, -1, 0, name);
    }

    /** The table of everything that can be reached from what was added. */
    public List<Node> finish() {
        resolveViews();
        if (!builtByCode.isEmpty()) {
            new ConstructorTrial(catalog, this).run(builtByCode);
        }
        if (pointsBack || hasCostlyKeys) {
            checkLoadable();
        }
        return nodes;
    }

    /** The refusal for a snapshot that is over the limit. If it holds exceptions, the next attempt cuts those down. */
    public Refusal tooLarge() {
        if (found.stream().anyMatch(each -> each.value instanceof Throwable)) {
            omissions.omitExceptionDetails();
        }
        return Encoder.tooLarge(maxBytes);
    }

    /** Takes apart each object that has been found, and each that it leads to. A view gives only its contents so far. */
    void drain() {
        while (nodes.size() < found.size()) {
            int index = nodes.size();
            nodes.add(encodeItems(index, split(index)));
        }
    }

    void resolveViews() {
        drain();
        if (!unresolved.isEmpty()) {
            views().settle(found.stream().map(Found::value).toList());
        }
        for (int i = 0; i < unresolved.size(); i++) {
            int index = unresolved.get(i);
            Node parts;
            try {
                parts = views().resolve(found.get(index).value);
            } catch (RuntimeException e) {
                throw refuseMeaning(index, asRefusal(e, index));
            }
            forms.set(index, formOf(parts));
            nodes.set(index, encodeItems(index, parts));
            drain();
        }
    }

    private ViewLinker views() {
        views = views == null ? new ViewLinker(catalog) : views;
        return views;
    }

    private Form formOf(Node link) {
        return link.type().equals(EntryLinker.TYPE) ? new EntryForm() : catalog.formOf(link.type());
    }

    /** Replaces a node's live items with what stands for them. */
    private Node encodeItems(int index, Node parts) {
        Object owner = found.get(index).value;
        Form form = forms.get(index);
        @Nullable Object[] items = parts.items().toArray();
        boolean isLeaf = form != ViewForms.UNRESOLVED;
        long bytes = 0;
        for (int i = 0; i < items.length; i++) {
            Object item = items[i];
            if (item == owner && item instanceof String text) { // The text inside a String node is that node's own.
                bytes += text.length();
                continue;
            }
            bytes += item instanceof Raw raw ? raw.bytes().length : 1;
            items[i] = encode(item, index, i, null);
            if (items[i] != item) {
                if (isLeaf) {
                    makeRoom(items.length);
                }
                isLeaf = false;
                hasCostlyKeys |= form.isKey(i);
            }
        }
        leaves.set(index, isLeaf);
        Node node = parts.with(Arrays.asList(items));
        hasCostlyKeys |= Hashing.mayCollide(node, form);
        leastBytes += form == ViewForms.UNRESOLVED ? 1 : bytes + 1;
        if (leastBytes > maxBytes) {
            throw tooLarge();
        }
        return node;
    }

    /** Grows the map once for a long collection of objects, which is much cheaper than letting it double many times. */
    private void makeRoom(int items) {
        if (items > 4 * refs.size() + 64) {
            IdentityHashMap<Object, Ref> larger = new IdentityHashMap<>(refs.size() + items);
            larger.putAll(refs);
            refs = larger;
        }
    }

    private @Nullable Object encode(@Nullable Object value, int parent, int item, @Nullable Supplier<String> root) {
        if (value == null
                || (value instanceof String text && text.length() <= MAX_INLINE_TEXT && JdkValues.isUnicode(text))
                || isBoxOrBytes(value)) {
            return value;
        }
        Ref ref = refs.get(value);
        if (ref == null) {
            ref = new Ref(found.size());
            refs.put(value, ref);
            found.add(new Found(value, parent, item, root));
        } else {
            shared.set(ref.index());
        }
        pointsBack |= ref.index() <= parent && !leaves.get(ref.index());
        return ref;
    }

    private Node split(int index) {
        Object value = found.get(index).value;
        try {
            if (value.getClass() == lastClass && lastForm != null) {
                return splitObject(index, lastForm, value);
            } else if (leastBytes + size(value) > maxBytes) {
                throw tooLarge();
            }
            Form form = value == port ? GraphReader.portForm(port) : catalog.formOf(value);
            if (form == null) {
                throw Catalog.unstorable(value.getClass());
            } else if (form == ViewForms.UNRESOLVED) {
                return splitView(index, value);
            } else if (form instanceof ObjectForm object) {
                if (!catalog.named.mayHold(value.getClass())) {
                    lastClass = value.getClass();
                    lastForm = object;
                }
                return splitObject(index, object, value);
            }
            forms.add(form);
            if (form instanceof ThrowableForm throwable) {
                return exceptions.split(throwable, (Throwable) value);
            }
            return form == ThrowableForm.CANCELLED
                    ? exceptions.splitCancellation((Throwable) value)
                    : form.split(value);
        } catch (ConcurrentModificationException viewOfAChangedList) {
            throw refuseMeaning(index, asRefusal(viewOfAChangedList, index));
        } catch (RuntimeException e) {
            throw refuse(index, asRefusal(e, index));
        }
    }

    private Node splitObject(int index, ObjectForm form, Object value) {
        if (form.runsCode()) {
            builtByCode.add(index);
        }
        forms.add(form);
        return form.split(value);
    }

    private Node splitView(int index, Object view) {
        Node link = views().link(view);
        forms.add(link == null ? ViewForms.UNRESOLVED : formOf(link));
        if (link != null) {
            return link;
        }
        unresolved.add(index);
        return new Node("", List.of(), ViewLinker.contentsOf(view));
    }

    /** Known before the object is taken apart, which for a huge one would take more memory than it does itself. */
    private int size(Object value) {
        if (value.getClass().isArray()) {
            return catalog.isNamed(value) ? 0 : Array.getLength(value);
        }
        if (!(value instanceof Collection || value instanceof Map) || !catalog.isBuiltIn(value)) {
            return 0;
        }
        return value instanceof Collection<?> many ? many.size() : ((Map<?, ?>) value).size();
    }

    private Refusal asRefusal(RuntimeException e, int index) {
        return e instanceof Refusal refusal
                ? refusal
                : new Refusal("reading a " + found.get(index).value.getClass().getName() + " threw " + e, e);
    }

    /** Adds the path to a refusal. If that path runs through a field of an exception, the next attempt omits the field. */
    private Refusal refuse(int index, Refusal refusal) {
        for (Found at = found.get(index); at.root == null; at = found.get(at.parent)) {
            if (forms.get(at.parent) instanceof ThrowableForm form && form.isOwnField(at.item)) {
                omissions.omitField((Throwable) found.get(at.parent).value, at.item, at.value);
                break;
            }
        }
        return refusal.at(path(index));
    }

    /** Refuses an object that can be stored, but would come back with another meaning. */
    Refusal refuseMeaning(int index, Refusal refusal) {
        int omitted = omissions.count();
        Refusal placed = refuse(index, refusal);
        if (omissions.count() == omitted) {
            omissions.omitUnreadVariables();
        }
        return placed;
    }

    List<Node> nodes() {
        return nodes;
    }

    Object valueAt(int index) {
        return found.get(index).value;
    }

    Form formAt(int index) {
        return forms.get(index);
    }

    @Nullable
    Ref refTo(@Nullable Object value) {
        return refs.get(value);
    }

    /** Whether more than one variable, field or element refers to an object. */
    boolean isShared(int index) {
        return shared.get(index);
    }

    /** Moves an object to the end of the table, and puts a link in its place. Returns where it now is. */
    Ref displace(int index, Node link) {
        found.add(found.get(index));
        forms.add(forms.set(index, formOf(link)));
        nodes.add(nodes.set(index, link));
        leaves.clear(index);
        pointsBack = true;
        return new Ref(nodes.size() - 1);
    }

    GraphReader newReader() {
        return new GraphReader(catalog, nodes, port, Set.of());
    }

    GraphWriter newWriter() {
        return new GraphWriter(catalog, port, Integer.MAX_VALUE, omissions);
    }

    /**
     * A cycle through an object that needs its items first may be impossible to close, and keys may cost too much to hash.
     * Find out now, not on load.
     */
    private void checkLoadable() {
        Components components = new Components(nodes, (node, item) -> true, node -> false);
        GraphReader trial = newReader();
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
                    throw refuse(first.index(), refusal);
                } catch (RuntimeException | StackOverflowError e) {
                    throw refuse(first.index(), new Refusal("hashing a key threw " + e, e));
                }
            });
        }
    }

    /** Such as {@code order.items[2].price}. */
    String path(int index) {
        Deque<String> steps = new ArrayDeque<>();
        Found at = found.get(index);
        for (; at.root == null; at = found.get(at.parent)) {
            Node parent = nodes.get(at.parent);
            if (Wrappers.factories().containsKey(parent.type())) {
                continue; // A wrapper's backing goes by the wrapper's name.
            }
            if (forms.get(at.parent) == ViewForms.UNRESOLVED
                    || at.item >= parent.items().size()) {
                steps.push("[...]");
            } else if (!parent.fields().isEmpty()) {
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
