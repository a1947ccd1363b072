package dev.weft.durable.format;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Tarjan's strongly connected components over a table of nodes, with its stack on the heap. */
public final class Components {
    /** Whether to follow one item of a node. */
    public interface Edges {
        boolean follows(int node, int item);
    }

    /** Is told of each component. */
    public interface Visitor {
        /** Nodes that each lead to all the others, or one node that refers to itself. */
        void cycle(List<Integer> members);

        /** A node that is in no cycle. */
        default void single(int node) {
            cycle(List.of(node));
        }
    }

    /** The place of a node whose component has been reported. */
    private static final int REPORTED = Integer.MAX_VALUE;

    /** A node on the path from the root. */
    private static final class Visit {
        final int node;
        final List<@Nullable Object> items;
        final @Nullable Visit parent;
        int lowest;
        int nextItem;
        boolean refersBack;

        Visit(int node, List<@Nullable Object> items, @Nullable Visit parent, int lowest) {
            this.node = node;
            this.items = items;
            this.parent = parent;
            this.lowest = lowest;
        }
    }

    private final List<Node> nodes;
    private final Edges edges;
    private final IntPredicate skipped;

    /** For each node, its place in {@code open}, counted from 1; or 0 if it has not been reached. */
    private final int[] places;

    /** The nodes that have been reached and not yet reported, in that order. */
    private int[] open = new int[8];

    private int openCount;

    public Components(List<Node> nodes, Edges edges, IntPredicate skipped) {
        this.nodes = nodes;
        this.edges = edges;
        this.skipped = skipped;
        this.places = new int[nodes.size()];
    }

    /**
     * Reports each new component that {@code root} leads to, after all those that the component itself leads to. If this
     * throws, the instance must not be used again.
     */
    public void from(int root, Visitor visitor) {
        Visit visit = places[root] == 0 && !skipped.test(root) ? enter(root, null) : null;
        while (visit != null) {
            int next = nextUnreached(visit);
            visit = next >= 0 ? enter(next, visit) : leave(visit, visitor);
        }
    }

    /** Returns -1 when the node has no more items that lead anywhere new. */
    private int nextUnreached(Visit visit) {
        while (visit.nextItem < visit.items.size()) {
            int item = visit.nextItem++;
            if (visit.items.get(item) instanceof Ref ref
                    && places[ref.index()] != REPORTED
                    && !skipped.test(ref.index())
                    && edges.follows(visit.node, item)) {
                if (places[ref.index()] == 0) {
                    return ref.index();
                }
                visit.lowest = Math.min(visit.lowest, places[ref.index()]);
                visit.refersBack = true;
            }
        }
        return -1;
    }

    private Visit enter(int node, @Nullable Visit parent) {
        if (openCount == open.length) {
            open = Arrays.copyOf(open, 2 * openCount);
        }
        open[openCount++] = node;
        places[node] = openCount;
        return new Visit(node, nodes.get(node).items(), parent, openCount);
    }

    private @Nullable Visit leave(Visit visit, Visitor visitor) {
        int place = places[visit.node];
        if (visit.lowest < place) {
            Visit parent = Objects.requireNonNull(visit.parent);
            parent.lowest = Math.min(parent.lowest, visit.lowest);
        } else if (place == openCount && !visit.refersBack) {
            visitor.single(close());
        } else {
            List<Integer> members = new ArrayList<>();
            while (openCount >= place) {
                members.add(close());
            }
            visitor.cycle(members);
        }
        return visit.parent;
    }

    private int close() {
        int node = open[--openCount];
        places[node] = REPORTED;
        return node;
    }
}
