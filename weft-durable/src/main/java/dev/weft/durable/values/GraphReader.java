package dev.weft.durable.values;

import dev.weft.durable.format.Components;
import dev.weft.durable.format.Node;
import dev.weft.durable.format.Raw;
import dev.weft.durable.format.Ref;
import dev.weft.durable.format.Refusal;
import dev.weft.durable.views.EntryLinker;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Rebuilds the objects of one snapshot, and only those that are asked for. Items come before the objects that hold them.
 * Within a cycle, where that is impossible, the order is: create what can start empty; build the rest around those;
 * fill them in; and last of all fill those that hash their items.
 */
public final class GraphReader {
    private final Catalog catalog;
    private final List<Node> nodes;
    private final Map<String, Form> forms = new HashMap<>();
    private final @Nullable Object[] objects;
    private final BitSet complete = new BitSet();
    private final Hashing hashing;

    /** The object that has copied each part. */
    private final Map<Ref, Integer> copiers = new HashMap<>();

    /** The names of the classes that the code may go on to test an exception for. */
    private final Set<String> tested;

    public GraphReader(Catalog catalog, List<Node> nodes, @Nullable Object port, Set<String> tested) {
        this.tested = tested;
        this.catalog = catalog;
        this.nodes = nodes;
        this.objects = new Object[nodes.size()];
        this.hashing = new Hashing(nodes, this::form, node -> objects[node]);
        forms.put(EntryLinker.TYPE, new EntryForm());
        if (port != null) {
            forms.put(GraphWriter.PORT, portForm(port));
        }
    }

    static Form portForm(Object port) {
        return Form.built(Form.Keys.NONE, same -> Node.of(GraphWriter.PORT), parts -> port);
    }

    /** The live value for a stored one. After a refusal, other values can still be read. */
    public @Nullable Object read(@Nullable Object stored) {
        if (stored instanceof Raw) {
            throw Refusal.malformed("a byte string stands where a value should");
        }
        if (!(stored instanceof Ref ref)) {
            return stored;
        }
        new Components(nodes, this::needs, complete::get).from(ref.index(), this::rebuild);
        return objects[ref.index()];
    }

    /** Whether a stored value only names something outside the snapshot, and so holds none of its state. */
    public boolean isOnlyAName(@Nullable Object stored) {
        return stored instanceof Ref ref
                && (NamedObjects.isName(nodes.get(ref.index()))
                        || nodes.get(ref.index()).type().equals(GraphWriter.PORT));
    }

    /** Null unless something that was read leads to the node. */
    @Nullable
    Object objectAt(int node) {
        return objects[node];
    }

    private Form form(int node) {
        return forms.computeIfAbsent(nodes.get(node).type(), catalog::formOf);
    }

    private boolean needs(int node, int item) {
        return form(node).needs(nodes.get(node), item);
    }

    private void rebuild(List<Integer> members) {
        try {
            members.forEach(node -> objects[node] = null);
            createEmpty(members);
            List<Integer> built = buildInOrder(members);
            fillAll(members, false);
            fillAll(members, true);
            if (members.size() > 1) {
                members.forEach(this::checkKeysSurvived);
                built.forEach(this::checkKeptItsItems);
            }
            members.forEach(complete::set);
        } catch (Refusal refusal) {
            throw refusal;
        } catch (RuntimeException | StackOverflowError | LinkageError e) {
            throw new Refusal("a stored " + nodes.get(members.get(0)).type() + " cannot be rebuilt: " + e, e);
        }
    }

    private void createEmpty(List<Integer> members) {
        if (members.size() == 1) {
            members.stream().filter(node -> form(node).isFilled()).forEach(this::create);
            return;
        }
        Components order = new Components(
                nodes,
                (node, item) -> form(node).isCreatedFrom(item),
                node -> objects[node] != null || !form(node).isFilled());
        members.forEach(member -> order.from(member, cycle -> cycle.forEach(this::create)));
    }

    private List<Integer> buildInOrder(List<Integer> members) {
        List<Integer> built = new ArrayList<>();
        Components order = new Components(nodes, this::needs, node -> objects[node] != null);
        for (int member : members) {
            order.from(member, cycle -> {
                int node = cycle.get(0);
                if (parts(node).items().stream().anyMatch(item -> item == Form.PENDING)) {
                    throw new Refusal("a cycle of " + nodes.get(node).type() + " has no mutable object to close it");
                }
                hashing.add(node);
                create(node);
                built.add(node);
            });
        }
        return built;
    }

    private void create(int node) {
        checkCopiesAreItsOwn(node);
        objects[node] = form(node).create(parts(node));
        if (objects[node] == null) {
            throw new Refusal("the codec of a stored " + nodes.get(node).type() + " gave null");
        }
        if (objects[node] instanceof Throwable thrown && form(node) instanceof ThrowableForm) {
            ThrowableForm.lostClassesOf(thrown)
                    .filter(tested::contains)
                    .findFirst()
                    .ifPresent(lost -> {
                        throw new Refusal("the code tests for " + lost + ", and a stored "
                                + ThrowableForm.lostClassesOf(thrown)
                                        .findFirst()
                                        .orElse(lost)
                                + " cannot be constructed as one. Pass its class to allow, or give it a codec");
                    });
        }
    }

    private void fillAll(List<Integer> members, boolean hashed) {
        for (int node : members) {
            Form form = form(node);
            Object target = objects[node];
            if (target != null && form.isFilled() && form.hasKeys() == hashed) {
                hashing.add(node);
                form.fill(target, parts(node));
            }
        }
    }

    private Node parts(int node) {
        Node stored = nodes.get(node);
        List<@Nullable Object> items = new ArrayList<>(stored.items());
        for (int i = 0; i < items.size(); i++) {
            if (items.get(i) instanceof Ref ref) {
                Object target = objects[ref.index()];
                items.set(i, !needs(node, i) ? null : target == null ? Form.PENDING : target);
            } else if (items.get(i) instanceof Raw && !acceptsBytes(stored)) {
                throw Refusal.malformed("a byte string stands where a value should");
            }
        }
        return stored.with(items);
    }

    private static boolean acceptsBytes(Node node) {
        return Set.of("String", "BigInteger", "BigDecimal", "BitSet", "array byte[]")
                .contains(node.type());
    }

    /** A writer gives each its own. Shared, they would let a load take memory in the square of its size. */
    private void checkCopiesAreItsOwn(int node) {
        List<@Nullable Object> items = nodes.get(node).items();
        for (int i = 0; i < items.size(); i++) {
            if (form(node).copies(i)
                    && items.get(i) instanceof Ref ref
                    && !nodes.get(ref.index()).items().isEmpty()
                    && copiers.computeIfAbsent(ref, key -> node) != node) {
                throw Refusal.malformed("two objects share a part that each should have to itself");
            }
        }
    }

    /** A key that was hashed before it was complete is in the wrong place for good. */
    private void checkKeysSurvived(int node) {
        Object object = objects[node];
        Set<?> keys = object instanceof Map<?, ?> map ? map.keySet() : object instanceof Set<?> set ? set : null;
        if (keys == null || !form(node).hasKeys()) {
            return;
        }
        if (!keys.containsAll(new ArrayList<>(keys))) {
            throw new Refusal("the keys of a " + nodes.get(node).type() + " depend on a cycle through it");
        }
    }

    /** A constructor or codec that copies a part of the cycle sees it while it is still empty. */
    private void checkKeptItsItems(int node) {
        Object object = objects[node];
        if (object == null || !form(node).mayCopyItems() || object instanceof Map.Entry) {
            return;
        }
        Set<@Nullable Object> kept = Collections.newSetFromMap(new IdentityHashMap<>());
        kept.addAll(form(node).split(object).items());
        List<@Nullable Object> items = nodes.get(node).items();
        if (IntStream.range(0, items.size())
                .anyMatch(i -> items.get(i) instanceof Ref ref
                        && needs(node, i)
                        && !complete.get(ref.index())
                        && !kept.contains(objects[ref.index()]))) {
            throw new Refusal("a cycle runs through " + nodes.get(node).type() + ", which copies what it is given");
        }
    }
}
