package dev.weft.benchmarks.generators;

import dev.weft.LongGenerator;
import dev.weft.benchmarks.KotlinGenerators;
import dev.weft.benchmarks.RawGenerator;
import dev.weft.benchmarks.Tree;
import dev.weft.benchmarks.report.Goal;
import java.util.function.LongConsumer;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.infra.Blackhole;

/** An element of the in-order walk of a full binary tree, for a consumer that takes them all. */
@OperationsPerInvocation((1 << PushedTreeWalk.DEPTH) - 1)
public class PushedTreeWalk extends WarmedRow {
    static final int DEPTH = 20;

    private final Tree root = Tree.full(DEPTH);

    /** A full collection keeps the nodes in order. */
    @Setup
    public void settleTree() {
        System.gc();
    }

    @Benchmark
    @Goal(value = "A tree walk into a stream's `forEach`, against a plain callback", times = 1 / 1.5)
    public void weft(Blackhole sink) {
        values(root).stream().forEach(sink::consume);
    }

    @Benchmark
    public void callback(Blackhole sink) {
        visit(root, sink::consume);
    }

    @Benchmark
    public void kotlinContinuations(Blackhole sink) {
        for (RawGenerator values = KotlinGenerators.inOrder(root); values.hasNext(); ) {
            sink.consume(values.nextLong());
        }
    }

    private static LongGenerator values(Tree root) {
        return LongGenerator.of(out -> TreeWalk.walk(root, out));
    }

    private static void visit(Tree node, LongConsumer action) {
        if (node.left != null) {
            visit(node.left, action);
        }
        action.accept(node.value);
        if (node.right != null) {
            visit(node.right, action);
        }
    }
}
