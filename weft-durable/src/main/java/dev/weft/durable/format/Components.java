package dev.weft.durable.format;

import java.util.Arrays;

/** Tarjan's strongly connected components over a table, with its stack on the heap. */
public final class Components {
    /** Whether to follow one item of a node to its target. */
    public interface Edges {
        boolean follows(int node, int item, int target);
    }

    /** Is told of each component. */
    public interface Visitor {
        /** Nodes that each lead to all the others, or one node that refers to itself. */
        void cycle(int[] members);

        /** A node that is in no cycle. */
        default void single(int node) {
            cycle(new int[] {node});
        }
    }

    /** The place of a node whose component has been reported. */
    private static final int REPORTED = Integer.MAX_VALUE;

    // The ints of a step on the path: its node, the next edge to try, and the lowest open place that it leads to.
    private static final int NODE = 0;
    private static final int EDGE = 1;
    private static final int LOWEST = 2;
    private static final int STEP = 3;

    private final Table table;
    private final Edges edges;

    /** For each node, its place in {@code open}, counted from 1; or 0 if it has not been reached. */
    private final int[] places;

    /** The nodes that have been reached and not yet reported, in that order. */
    private int[] open = new int[4];

    private int openCount;

    /** The steps from the root to the node that is being visited. There are never more than there are open nodes. */
    private int[] path = new int[STEP * open.length];

    public Components(Table table, Edges edges) {
        this.table = table;
        this.edges = edges;
        this.places = new int[table.size()];
    }

    /**
     * Reports each new component that {@code root} leads to, after all those that the component itself leads to. If this
     * throws, the instance must not be used again.
     */
    public void from(int root, Visitor visitor) {
        if (places[root] != 0) {
            return;
        }
        enter(root, 0);
        for (int step = 0; step >= 0; ) {
            int next = nextUnreached(step);
            if (next >= 0 && table.firstEdge(next) == table.edgesEnd(next)) {
                places[next] = REPORTED;
                visitor.single(next);
            } else if (next >= 0) {
                step += STEP;
                enter(next, step);
            } else {
                leave(step, visitor);
                step -= STEP;
            }
        }
    }

    /** Returns -1 when the step's node has no more edges that lead anywhere new. */
    private int nextUnreached(int step) {
        int node = path[step + NODE];
        for (int edge = path[step + EDGE], end = table.edgesEnd(node); edge < end; edge++) {
            int target = table.targetOf(edge);
            int place = places[target];
            if (place != REPORTED && edges.follows(node, table.itemOf(edge), target)) {
                if (place == 0) {
                    path[step + EDGE] = edge + 1;
                    return target;
                }
                path[step + LOWEST] = Math.min(path[step + LOWEST], place);
            }
        }
        return -1;
    }

    private void enter(int node, int step) {
        if (openCount == open.length) {
            open = Arrays.copyOf(open, 2 * openCount);
            path = Arrays.copyOf(path, STEP * open.length);
        }
        open[openCount++] = node;
        places[node] = openCount;
        path[step + NODE] = node;
        path[step + EDGE] = table.firstEdge(node);
        path[step + LOWEST] = REPORTED;
    }

    private void leave(int step, Visitor visitor) {
        int place = places[path[step + NODE]];
        int lowest = path[step + LOWEST];
        if (lowest < place) {
            path[step - STEP + LOWEST] = Math.min(path[step - STEP + LOWEST], lowest);
        } else if (lowest > place) {
            visitor.single(close());
        } else {
            int[] members = new int[openCount - place + 1];
            Arrays.setAll(members, i -> close());
            visitor.cycle(members);
        }
    }

    private int close() {
        int node = open[--openCount];
        places[node] = REPORTED;
        return node;
    }
}
