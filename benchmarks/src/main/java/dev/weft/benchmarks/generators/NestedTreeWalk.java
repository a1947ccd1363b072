package dev.weft.benchmarks.generators;

import dev.weft.Generator;
import dev.weft.benchmarks.KotlinGenerators;
import dev.weft.benchmarks.Tree;
import dev.weft.benchmarks.report.Goal;
import java.util.Iterator;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.infra.Blackhole;

/** An element of the in-order walk of a full binary tree, with a generator for each node. */
@OperationsPerInvocation((1 << NestedTreeWalk.DEPTH) - 1)
public class NestedTreeWalk extends WarmedRow {
    static final int DEPTH = 14;

    private final Tree root = Tree.full(DEPTH);

    @Benchmark
    @Goal("A tree walk that recurses through `yieldAll`")
    public void weft(Blackhole sink) {
        for (Tree node : inOrder(root)) {
            sink.consume(node);
        }
    }

    @Benchmark
    public void kotlinSequence(Blackhole sink) {
        for (Iterator<Tree> all = KotlinGenerators.nestedInOrder(root).iterator(); all.hasNext(); ) {
            sink.consume(all.next());
        }
    }

    private static Generator<Tree> inOrder(Tree node) {
        return Generator.of(out -> {
            if (node.left != null) {
                out.yieldAll(inOrder(node.left));
            }
            out.yield(node);
            if (node.right != null) {
                out.yieldAll(inOrder(node.right));
            }
        });
    }
}
