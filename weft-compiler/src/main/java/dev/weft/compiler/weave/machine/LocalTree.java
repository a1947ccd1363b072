package dev.weft.compiler.weave.machine;

import dev.weft.compiler.weave.code.Types;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.LabelNode;

/**
 * The locals of all of a method's suspension points, arranged so that the points can share the code that saves and restores
 * them. Each node but the root stands for one local, and the locals of a point are those on the path from the root to its
 * node. Locals that more points have lie nearer the root. Since scopes nest, each variable then has about one node.
 */
final class LocalTree {
    static final int NO_FIELD = -1;

    /**
     * A local that the verifier knows at some point, whether or not it is live there.
     *
     * @param type its verification type
     * @param field where the frame keeps it, or {@link #NO_FIELD} if it comes back as null or zero
     */
    record Local(int slot, Object type, int field) {
        Type asType() {
            return Types.fromVerification(type);
        }
    }

    final LabelNode label = new LabelNode();

    /** The locals from the root to this node, whose own is the last. */
    final List<Local> path;

    /** The indices of the points whose locals are exactly those of the path. */
    final List<Integer> points = new ArrayList<>();

    /** The indices of the points at this node or below it. */
    final List<Integer> pointsBelow = new ArrayList<>();

    final Map<Local, LocalTree> children = new LinkedHashMap<>();

    private LocalTree(List<Local> path) {
        this.path = path;
    }

    /** Builds the tree from the locals of each point, and returns its root. */
    static LocalTree of(List<List<Local>> localsByPoint) {
        Map<Local, Integer> uses = new HashMap<>();
        localsByPoint.forEach(locals -> locals.forEach(local -> uses.merge(local, 1, Integer::sum)));
        Comparator<Local> order = Comparator.<Local>comparingInt(local -> -uses.getOrDefault(local, 0))
                .thenComparingInt(Local::slot);
        LocalTree root = new LocalTree(List.of());
        for (int point = 0; point < localsByPoint.size(); point++) {
            List<Local> sorted = localsByPoint.get(point).stream().sorted(order).toList();
            LocalTree node = root;
            for (Local local : sorted) {
                List<Local> path = sorted.subList(0, node.path.size() + 1);
                node = node.children.computeIfAbsent(local, key -> new LocalTree(path));
                node.pointsBelow.add(point);
            }
            node.points.add(point);
        }
        return root;
    }

    Local local() {
        return path.get(path.size() - 1);
    }
}
