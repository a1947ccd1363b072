package dev.weft.durable.values;

import dev.weft.durable.format.Components;
import dev.weft.durable.format.Node;
import dev.weft.durable.format.Raw;
import dev.weft.durable.format.Ref;
import dev.weft.durable.format.Refusal;
import dev.weft.durable.views.EntryLinker;
import java.util.ArrayList;
import java.util.Arrays;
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
    private final @Nullable Object port;

    /** The form of each node, once it has been needed. */
    private final @Nullable Form[] forms;

    private final EntryForm entries = new EntryForm();
    private final @Nullable Object[] objects;
    private final boolean[] complete;
    private final Hashing hashing;

    /** The object that has copied each part. */
    private final Map<Ref, Integer> copiers = new HashMap<>();

    /** The names of the classes that the code may go on to test an exception for. */
    private final Set<String> tested;

    /** Made when first needed, and again after a refusal, which leaves it half way. */
    private @Nullable Traversal traversal;

    /** The searches through the table. They are kept from value to value, since each takes memory for every node. */
    private final class Traversal implements Components.Visitor {
        final Components whole = new Components(nodes, GraphReader.this::needs, node -> complete[node]);
        private @Nullable Components emptyOrder;
        private @Nullable Components buildOrder;

        @Override
        public void single(int node) {
            try {
                rebuild(node);
            } catch (RuntimeException | StackOverflowError | LinkageError e) {
                throw cannotRebuild(node, e);
            }
        }

        @Override
        public void cycle(List<Integer> members) {
            if (emptyOrder == null || buildOrder == null) {
                emptyOrder = new Components(
                        nodes,
                        (node, item) -> form(node).isCreatedFrom(item),
                        node -> objects[node] != null || !form(node).isFilled());
                buildOrder = new Components(nodes, GraphReader.this::needs, node -> objects[node] != null);
            }
            try {
                rebuild(members, emptyOrder, buildOrder);
            } catch (RuntimeException | StackOverflowError | LinkageError e) {
                throw cannotRebuild(members.get(0), e);
            }
        }
    }

    public GraphReader(Catalog catalog, List<Node> nodes, @Nullable Object port, Set<String> tested) {
        this.tested = tested;
        this.catalog = catalog;
        this.nodes = nodes;
        this.objects = new Object[nodes.size()];
        this.hashing = new Hashing(nodes, this::form, node -> objects[node]);
        this.port = port;
        this.forms = new Form[nodes.size()];
        this.complete = new boolean[nodes.size()];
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
        Traversal current = traversal == null ? new Traversal() : traversal;
        traversal = null;
        current.whole.from(ref.index(), current);
        traversal = current;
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
        Form form = forms[node];
        if (form == null) {
            String type = nodes.get(node).type();
            form = type.equals(EntryLinker.TYPE)
                    ? entries
                    : port != null && type.equals(GraphWriter.PORT) ? portForm(port) : catalog.formOf(type);
            forms[node] = form;
        }
        return form;
    }

    private boolean needs(int node, int item) {
        return form(node).needs(nodes.get(node), item);
    }

    /** Rebuilds an object whose items all exist. */
    private void rebuild(int node) {
        Form form = form(node);
        Node parts = parts(node);
        hashing.add(node);
        Object created = create(node, parts);
        if (form.isFilled()) {
            form.fill(created, parts);
        }
        complete[node] = true;
    }

    private void rebuild(List<Integer> cycle, Components emptyOrder, Components buildOrder) {
        cycle.forEach(node -> objects[node] = null);
        cycle.forEach(member -> emptyOrder.from(member, some -> some.forEach(node -> create(node, parts(node)))));
        List<Integer> built = buildInOrder(cycle, buildOrder);
        fillAll(cycle, false);
        fillAll(cycle, true);
        if (cycle.size() > 1) {
            cycle.forEach(this::checkKeysSurvived);
            built.forEach(this::checkKeptItsItems);
        }
        cycle.forEach(node -> complete[node] = true);
    }

    private Refusal cannotRebuild(int node, Throwable cause) {
        return cause instanceof Refusal refusal
                ? refusal
                : new Refusal("a stored " + nodes.get(node).type() + " cannot be rebuilt: " + cause, cause);
    }

    private List<Integer> buildInOrder(List<Integer> members, Components order) {
        List<Integer> built = new ArrayList<>();
        for (int member : members) {
            order.from(member, cycle -> {
                int node = cycle.get(0);
                if (parts(node).items().stream().anyMatch(item -> item == Form.PENDING)) {
                    throw new Refusal("a cycle of " + nodes.get(node).type() + " has no mutable object to close it");
                }
                hashing.add(node);
                create(node, parts(node));
                built.add(node);
            });
        }
        return built;
    }

    private Object create(int node, Node parts) {
        Form form = form(node);
        checkCopiesAreItsOwn(node, form);
        Object created = form.create(parts);
        if (created == null) {
            throw new Refusal("the codec of a stored " + parts.type() + " gave null");
        } else if (form instanceof ThrowableForm) {
            checkKeepsTestedClasses((Throwable) created);
        }
        objects[node] = created;
        return created;
    }

    private void checkKeepsTestedClasses(Throwable loaded) {
        List<String> lost = ThrowableForm.lostClassesOf(loaded).toList();
        for (String name : lost) {
            if (tested.contains(name)) {
                throw new Refusal("the code tests for " + name + ", and a stored " + lost.get(0)
                        + " cannot be constructed as one. Pass its class to allow, or give it a codec");
            }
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
        List<@Nullable Object> items = stored.items();
        List<@Nullable Object> live = items;
        for (int i = 0; i < items.size(); i++) {
            Object item = items.get(i);
            if (item instanceof Ref ref) {
                Object target = objects[ref.index()];
                live = live == items ? Arrays.asList(items.toArray()) : live;
                live.set(i, !needs(node, i) ? null : target == null ? Form.PENDING : target);
            } else if (item instanceof Raw && !acceptsBytes(stored)) {
                throw Refusal.malformed("a byte string stands where a value should");
            }
        }
        return live == items ? stored : stored.with(live);
    }

    private static boolean acceptsBytes(Node node) {
        return Set.of("String", "BigInteger", "BigDecimal", "BitSet", "array byte[]")
                .contains(node.type());
    }

    /** A writer gives each its own. Shared, they would let a load take memory in the square of its size. */
    private void checkCopiesAreItsOwn(int node, Form form) {
        List<@Nullable Object> items = nodes.get(node).items();
        for (int i = 0; i < items.size(); i++) {
            if (items.get(i) instanceof Ref ref
                    && form.copies(i)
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
                        && !complete[ref.index()]
                        && !kept.contains(objects[ref.index()]))) {
            throw new Refusal("a cycle runs through " + nodes.get(node).type() + ", which copies what it is given");
        }
    }
}
