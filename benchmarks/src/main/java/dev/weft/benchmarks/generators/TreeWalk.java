package dev.weft.benchmarks.generators;

import dev.weft.LongGenerator;
import dev.weft.Suspends;
import dev.weft.benchmarks.KotlinGenerators;
import dev.weft.benchmarks.RawGenerator;
import dev.weft.benchmarks.Tree;
import dev.weft.benchmarks.report.Goal;
import dev.weft.benchmarks.report.Reference;
import java.util.PrimitiveIterator;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.infra.Blackhole;

/** An element of the in-order walk of a full binary tree. */
@OperationsPerInvocation((1 << TreeWalk.DEPTH) - 1)
public class TreeWalk extends WarmedRow {
    static final int DEPTH = 22;

    private final Tree root = Tree.full(DEPTH);

    /** A full collection keeps the nodes in order. Young ones would copy them again and again, in a new order each run. */
    @Setup
    public void settleTree() {
        System.gc();
    }

    @Benchmark
    @Goal(value = "Recursive in-order walk of a tree of depth 22", times = 2)
    public void weft(Blackhole sink) {
        LongGenerator values = LongGenerator.of(out -> walk(root, out));
        while (values.hasNext()) {
            sink.consume(values.nextLong());
        }
    }

    @Benchmark
    public void kotlinContinuations(Blackhole sink) {
        for (RawGenerator values = KotlinGenerators.inOrder(root); values.hasNext(); ) {
            sink.consume(values.nextLong());
        }
    }

    @Benchmark
    @Reference
    public void handWritten(Blackhole sink) {
        for (var values = new InOrder(root); values.hasNext(); ) {
            sink.consume(values.nextLong());
        }
    }

    @Suspends
    static void walk(Tree node, LongGenerator.Out out) {
        if (node.left != null) {
            walk(node.left, out);
        }
        out.yield(node.value);
        if (node.right != null) {
            walk(node.right, out);
        }
    }

    private static final class InOrder implements PrimitiveIterator.OfLong {
        private final Tree[] path = new Tree[DEPTH];
        private int size;

        InOrder(Tree root) {
            descend(root);
        }

        @Override
        public boolean hasNext() {
            return size > 0;
        }

        @Override
        public long nextLong() {
            Tree node = path[--size];
            descend(node.right);
            return node.value;
        }

        private void descend(@Nullable Tree from) {
            for (Tree node = from; node != null; node = node.left) {
                path[size++] = node;
            }
        }
    }
}
