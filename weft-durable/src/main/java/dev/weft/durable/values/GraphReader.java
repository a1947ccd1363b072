package dev.weft.durable.values;

import dev.weft.durable.format.Components;
import dev.weft.durable.format.Raw;
import dev.weft.durable.format.Ref;
import dev.weft.durable.format.Refusal;
import dev.weft.durable.format.Table;
import dev.weft.durable.forms.EntryForm;
import dev.weft.durable.forms.Form;
import dev.weft.durable.forms.PortForm;
import dev.weft.durable.views.EntryLinker;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Rebuilds the objects of one snapshot, and only those that are asked for. Items come before the objects that hold them.
 * Within a cycle, where that is impossible, the order is: create what can start empty; build the rest around those;
 * fill them in; and last of all fill those that hash their items.
 */
public final class GraphReader {
    private final Catalog catalog;
    private final Table table;
    private final @Nullable Object port;

    /** The form of each shape, once it has been needed. */
    private final @Nullable Form[] forms;

    private final @Nullable Object[] objects;
    private final boolean[] complete;
    private final StoredItems items;

    /** Whether the code may go on to test an exception for the class of this name. */
    private final Predicate<String> isTested;

    // Most snapshots need neither of these.
    private @Nullable Hashing hashing;

    /** The object that has copied each part. */
    private @Nullable Map<Integer, Integer> copiers;

    /** Made when first needed, and again after a refusal, which leaves it half way. */
    private @Nullable Traversal traversal;

    /** The searches through the table. They are kept from value to value, since each takes memory for every node. */
    private final class Traversal implements Components.Visitor {
        final Components whole = new Components(table, (node, item, target) -> !complete[target] && needs(node, item));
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
        public void cycle(int[] members) {
            if (emptyOrder == null || buildOrder == null) {
                emptyOrder = new Components(
                        table, (node, item, target) -> form(node).isCreatedFrom(item) && canStartEmpty(target));
                buildOrder =
                        new Components(table, (node, item, target) -> objects[target] == null && needs(node, item));
            }
            try {
                rebuild(members, emptyOrder, buildOrder);
            } catch (RuntimeException | StackOverflowError | LinkageError e) {
                throw cannotRebuild(members[0], e);
            }
        }
    }

    public GraphReader(Catalog catalog, Table table, @Nullable Object port, Predicate<String> isTested) {
        this.catalog = catalog;
        this.table = table;
        this.port = port;
        this.isTested = isTested;
        this.forms = new Form[table.shapeCount()];
        this.objects = new Object[table.size()];
        this.complete = new boolean[table.size()];
        this.items = new StoredItems(table, objects);
    }

    /** The live value for a stored one. After a refusal, other values can still be read. */
    public @Nullable Object read(@Nullable Object stored) {
        if (stored instanceof Raw) {
            throw StoredItems.misplacedBytes();
        }
        if (!(stored instanceof Ref ref)) {
            return stored;
        }
        if (!complete[ref.index()]) {
            Traversal current = traversal == null ? new Traversal() : traversal;
            traversal = null;
            current.whole.from(ref.index(), current);
            traversal = current;
        }
        return objects[ref.index()];
    }

    /** Whether a stored value only names something outside the snapshot, and so holds none of its state. */
    public boolean isOnlyAName(@Nullable Object stored) {
        return stored instanceof Ref ref
                && (NamedObjects.isName(table.type(ref.index()))
                        || table.type(ref.index()).equals(PortForm.TYPE));
    }

    /** Null unless something that was read leads to the node. */
    @Nullable
    Object objectAt(int node) {
        return objects[node];
    }

    private Form form(int node) {
        Form form = forms[table.shapeNumber(node)];
        if (form == null) {
            forms[table.shapeNumber(node)] = form = formOf(table.type(node));
        }
        return form;
    }

    private Form formOf(String type) {
        Object own = port;
        if (own != null && type.equals(PortForm.TYPE)) {
            return new PortForm(own);
        }
        return type.equals(EntryLinker.TYPE) ? new EntryForm() : catalog.formOf(type);
    }

    private boolean needs(int node, int item) {
        return form(node).needs(table.shape(node).fields(), item);
    }

    private boolean canStartEmpty(int node) {
        return objects[node] == null && form(node).isFilled();
    }

    /** Rebuilds an object whose items all exist. */
    private void rebuild(int node) {
        Form form = form(node);
        items.of(node);
        countKeys(node, form);
        Object created = create(node, form);
        if (form.isFilled()) {
            form.fill(created, items);
        }
        complete[node] = true;
    }

    private void rebuild(int[] cycle, Components emptyOrder, Components buildOrder) {
        for (int node : cycle) {
            objects[node] = null;
        }
        Components.Visitor createEmpty = this::createAll;
        for (int node : cycle) {
            if (canStartEmpty(node)) {
                emptyOrder.from(node, createEmpty);
            }
        }
        List<Integer> built = buildInOrder(cycle, buildOrder);
        fillAll(cycle, false);
        fillAll(cycle, true);
        if (cycle.length > 1) {
            for (int node : cycle) {
                checkKeysSurvived(node);
            }
            built.forEach(this::checkKeptItsItems);
        }
        for (int node : cycle) {
            complete[node] = true;
        }
    }

    private Refusal cannotRebuild(int node, Throwable cause) {
        return cause instanceof Refusal refusal
                ? refusal
                : new Refusal("a stored " + table.type(node) + " cannot be rebuilt: " + cause, cause);
    }

    private void createAll(int[] nodes) {
        for (int node : nodes) {
            items.of(node);
            create(node, form(node));
        }
    }

    private List<Integer> buildInOrder(int[] members, Components order) {
        List<Integer> built = new ArrayList<>();
        Components.Visitor build = cycle -> {
            int node = cycle[0];
            if (neededObjects(node).anyMatch(target -> objects[target] == null)) {
                throw new Refusal("a cycle of " + table.type(node) + " has no mutable object to close it");
            }
            items.of(node);
            countKeys(node, form(node));
            create(node, form(node));
            built.add(node);
        };
        for (int member : members) {
            if (objects[member] == null) {
                order.from(member, build);
            }
        }
        return built;
    }

    private IntStream neededObjects(int node) {
        return IntStream.range(table.firstEdge(node), table.edgesEnd(node))
                .filter(edge -> needs(node, table.itemOf(edge)))
                .map(table::targetOf);
    }

    /** {@link #items} must be at the node. */
    private void countKeys(int node, Form form) {
        if (form.hasKeys()) {
            hashing = hashing == null ? new Hashing(table, this::form) : hashing;
            hashing.add(node, items.node());
        }
    }

    /** {@link #items} must be at the node. */
    private Object create(int node, Form form) {
        checkCopiesAreItsOwn(node, form);
        Object created = form.create(items);
        if (created == null) {
            throw new Refusal("the codec of a stored " + table.type(node) + " gave null");
        } else if (form instanceof ThrowableForm) {
            checkKeepsTestedClasses((Throwable) created);
        }
        objects[node] = created;
        return created;
    }

    private void checkKeepsTestedClasses(Throwable loaded) {
        List<String> lost = ThrowableForm.lostClassesOf(loaded).toList();
        for (String name : lost) {
            if (isTested.test(name)) {
                throw new Refusal("the code tests for " + name + ", and a stored " + lost.get(0)
                        + " cannot be constructed as one. Pass its class to allow, or give it a codec");
            }
        }
    }

    private void fillAll(int[] members, boolean hashed) {
        for (int node : members) {
            Form form = form(node);
            Object target = objects[node];
            if (target != null && form.isFilled() && form.hasKeys() == hashed) {
                items.of(node);
                countKeys(node, form);
                form.fill(target, items);
            }
        }
    }

    /** A writer gives each its own. Shared, they would let a load take memory in the square of its size. */
    private void checkCopiesAreItsOwn(int node, Form form) {
        for (int edge = table.firstEdge(node), end = table.edgesEnd(node); edge < end; edge++) {
            int part = table.targetOf(edge);
            if (form.copies(table.itemOf(edge)) && table.itemCount(part) > 0) {
                copiers = copiers == null ? new HashMap<>() : copiers;
                if (copiers.computeIfAbsent(part, key -> node) != node) {
                    throw Refusal.malformed("two objects share a part that each should have to itself");
                }
            }
        }
    }

    /** A key that was hashed before it was complete is in the wrong place for good. */
    private void checkKeysSurvived(int node) {
        Object object = form(node).hasKeys() ? objects[node] : null;
        Set<?> keys = object instanceof Map<?, ?> map ? map.keySet() : object instanceof Set<?> set ? set : null;
        if (keys != null && !keys.containsAll(new ArrayList<>(keys))) {
            throw new Refusal("the keys of a " + table.type(node) + " depend on a cycle through it");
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
        if (neededObjects(node).anyMatch(target -> !complete[target] && !kept.contains(objects[target]))) {
            throw new Refusal("a cycle runs through " + table.type(node) + ", which copies what it is given");
        }
    }
}
