package dev.weft.benchmarks.generators;

import dev.weft.Generator;
import dev.weft.benchmarks.KotlinGenerators;
import dev.weft.benchmarks.Tree;
import dev.weft.benchmarks.report.Goal;
import java.util.Iterator;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.infra.Blackhole;

/** A generator of three elements, from its making to its end. */
public class ShortLived extends WarmedRow {
    private final Tree root = Tree.full(2);

    @Benchmark
    @Goal("A short-lived generator of three elements")
    public void weft(Blackhole sink) {
        for (Tree each : children(root)) {
            sink.consume(each);
        }
    }

    @Benchmark
    public void kotlinIterator(Blackhole sink) {
        for (Iterator<Tree> all = KotlinGenerators.children(root); all.hasNext(); ) {
            sink.consume(all.next());
        }
    }

    private static Generator<Tree> children(Tree node) {
        return Generator.of(out -> {
            if (node.left != null) {
                out.yield(node.left);
            }
            out.yield(node);
            if (node.right != null) {
                out.yield(node.right);
            }
        });
    }
}
