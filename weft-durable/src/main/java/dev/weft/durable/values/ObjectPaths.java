package dev.weft.durable.values;

import dev.weft.durable.format.Node;
import dev.weft.durable.format.Ref;
import dev.weft.durable.views.Wrappers;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Says how a save came to an object, such as {@code order.items[2].price}. */
final class ObjectPaths {
    private static final int MAX_STEPS = 12;

    private ObjectPaths() {}

    /** {@code stored} gives what has been written of an object, or null for a view that is not resolved yet. */
    static String to(int index, FoundObjects found, List<Supplier<String>> roots, IntFunction<@Nullable Node> stored) {
        Deque<String> steps = new ArrayDeque<>();
        int at = index;
        for (; found.parentOf(at) != FoundObjects.ROOT; at = found.parentOf(at)) {
            String step = steps.size() > MAX_STEPS
                    ? ""
                    : step(found.get(found.parentOf(at)), stored.apply(found.parentOf(at)), found.itemOf(at));
            if (!step.isEmpty()) {
                steps.push(steps.size() == MAX_STEPS ? "..." : step);
            }
        }
        return roots.get(found.itemOf(at)).get() + String.join("", steps);
    }

    private static String step(Object parent, @Nullable Node stored, int item) {
        if (stored != null && Wrappers.factories().containsKey(stored.type())) {
            return ""; // A wrapper's backing goes by the wrapper's name.
        } else if (stored == null || item >= stored.items().size()) {
            return "[...]";
        } else if (!stored.fields().isEmpty()) {
            return "." + stored.fields().get(item).name();
        } else if (!(parent instanceof Map)) {
            return "[" + item + "]";
        }
        int inPairs = item - stored.items().size() % 2;
        if (inPairs < 0 || inPairs % 2 == 0) {
            return inPairs < 0 ? ".comparator()" : ".keySet()";
        }
        Object key = stored.items().get(item - 1);
        return "[" + (key instanceof Ref ? "..." : key) + "]";
    }
}
