package dev.weft.durable.format;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntPredicate;

/** Tarjan's strongly connected components over a table of nodes, with its stack on the heap. */
public final class Components {
    /** Whether to follow one item of a node. */
    public interface Edges {
        boolean follows(int node, int item);
    }

    private static final class Visit {
        final int node;
        final int order;
        int lowest;
        int nextItem;
        boolean open = true;

        Visit(int node, int order) {
            this.node = node;
            this.order = order;
            this.lowest = order;
        }
    }

    private final List<Node> nodes;
    private final Edges edges;
    private final IntPredicate skipped;
    private final Map<Integer, Visit> visits = new HashMap<>();
    private final Deque<Visit> path = new ArrayDeque<>();
    private final Deque<Visit> unassigned = new ArrayDeque<>();

    public Components(List<Node> nodes, Edges edges, IntPredicate skipped) {
        this.nodes = nodes;
        this.edges = edges;
        this.skipped = skipped;
    }

    /** Reports each new component that {@code root} leads to, after all those that the component itself leads to. */
    public void from(int root, Consumer<List<Integer>> action) {
        if (!visits.containsKey(root) && !skipped.test(root)) {
            enter(root);
        }
        while (!path.isEmpty()) {
            Visit visit = path.element();
            Node node = nodes.get(visit.node);
            int item = visit.nextItem++;
            if (item == node.items().size()) {
                leave(action);
            } else if (node.items().get(item) instanceof Ref ref
                    && !skipped.test(ref.index())
                    && edges.follows(visit.node, item)) {
                Visit target = visits.get(ref.index());
                if (target == null) {
                    enter(ref.index());
                } else if (target.open) {
                    visit.lowest = Math.min(visit.lowest, target.order);
                }
            }
        }
    }

    private void enter(int node) {
        Visit visit = new Visit(node, visits.size());
        visits.put(node, visit);
        path.push(visit);
        unassigned.push(visit);
    }

    private void leave(Consumer<List<Integer>> action) {
        Visit visit = path.pop();
        if (visit.lowest < visit.order) {
            path.element().lowest = Math.min(path.element().lowest, visit.lowest);
            return;
        }
        List<Integer> members = new ArrayList<>(1);
        while (visit.open) {
            Visit member = unassigned.pop();
            member.open = false;
            members.add(member.node);
        }
        action.accept(members);
    }
}
