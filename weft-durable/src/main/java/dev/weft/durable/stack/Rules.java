package dev.weft.durable.stack;

import dev.weft.durable.format.Document.Progress;
import dev.weft.durable.migration.FrameChanges;
import dev.weft.durable.values.Catalog;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Everything that a {@code Snapshots} builder was told, and what follows from that for each stack. */
public final class Rules {
    /** Mutually recursive methods can form any number of stacks, so what is known of them is dropped past this many. */
    private static final int MAX_KNOWN_STACKS = 4_096;

    final FrameChanges changes;
    final CallGraph calls;
    private final Catalog catalog;
    private final Directory directory;
    private final int maxBytes;
    private final Map<List<StoredMethod>, Catalog> catalogsByStack = new ConcurrentHashMap<>();
    private final Map<Set<StoredMethod>, Catalog> catalogsByReach = new ConcurrentHashMap<>();
    private final Map<List<Place>, Progress> progress = new ConcurrentHashMap<>();
    private final Map<StackPlan.Key, StackPlan> plans = new ConcurrentHashMap<>();

    /** Throws {@link IllegalArgumentException} if a change to frames has a target that this code lacks. */
    public Rules(Catalog catalog, Directory directory, FrameChanges changes, int maxBytes) {
        this.catalog = catalog;
        this.directory = directory;
        this.changes = changes;
        this.maxBytes = maxBytes;
        this.calls = new CallGraph(catalog::receivers);
        new MigrationTargets(directory, changes).check();
    }

    public Directory directory() {
        return directory;
    }

    public int maxBytes() {
        return maxBytes;
    }

    /** The catalog for a stack of these methods, which knows the exceptions and static fields of all that they call. */
    Catalog catalogFor(List<StoredMethod> stack) {
        return stack.isEmpty()
                ? catalog
                : remembered(
                        catalogsByStack,
                        stack,
                        key -> remembered(catalogsByReach, calls.reachableFrom(key), this::newCatalog));
    }

    private Catalog newCatalog(Set<StoredMethod> methods) {
        Set<Class<?>> code = new LinkedHashSet<>();
        Set<Class<?>> named = new LinkedHashSet<>();
        for (StoredMethod method : methods) {
            code.add(method.owner);
            for (Place place : method.places) {
                named.addAll(place.tested);
                place.slots.forEach(slot -> named.add(slot.erased()));
            }
        }
        return catalog.within(code, named);
    }

    /** Each place must be in the list only once. */
    Progress progressAt(List<Place> stack) {
        return remembered(progress, stack, key -> new CallOrder(calls).progressAt(key));
    }

    StackPlan planFor(StackPlan.Key stack) {
        return remembered(plans, stack, key -> new StackPlan(this, key));
    }

    /** Not {@code computeIfAbsent}, since the work loads the user's classes, whose initialisers may save snapshots. */
    private static <K, V> V remembered(Map<K, V> known, K key, Function<K, V> work) {
        V value = known.get(key);
        if (value == null) {
            value = work.apply(key);
            if (known.size() >= MAX_KNOWN_STACKS) {
                known.clear();
            }
            known.put(key, value);
        }
        return value;
    }
}
