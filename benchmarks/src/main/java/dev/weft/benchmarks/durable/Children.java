package dev.weft.benchmarks.durable;

import dev.weft.Blocking;
import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.durable.Child;
import dev.weft.durable.Durable;
import dev.weft.durable.Engine;
import dev.weft.durable.Run;
import dev.weft.durable.Snapshots;
import java.util.Collections;
import java.util.List;
import java.util.UUID;

/** Times parents that spawn children of one step each and join them, on 64 places. Each argument is a {@link Target}. */
public final class Children {
    private Children() {}

    @Durable("parent")
    @Suspends
    static int parent(Run run, int count) {
        List<Child<Integer>> children = run.spawnAll("spawn", "child", Collections.nCopies(count, 1));
        List<Integer> results = run.joinAll("join", children);
        return results.stream().mapToInt(Integer::intValue).sum();
    }

    @Durable("child")
    @Suspends
    static int child(Run run, int number) {
        return run.step("work", key -> number);
    }

    @Blocking
    public static void main(String[] args) throws Exception {
        System.out.println("database    parents  children each  seconds  children/s");
        for (String where : args) {
            try (Target target = new Target(where, Snapshots.builder().build())) {
                target.engine.register("parent", Children::parent);
                target.engine.register("child", Children::child);
                measure(target.engine, 100, 100);
                for (int[] shape : new int[][] {{1_000, 10}, {1, 1_000}, {1, 10_000}}) {
                    double seconds = measure(target.engine, shape[0], shape[1]);
                    System.out.printf(
                            "%-10s %8d %14d %8.2f %11.0f%n",
                            target.name, shape[0], shape[1], seconds, shape[0] * shape[1] / seconds);
                }
            }
        }
    }

    @Blocking
    private static double measure(Engine engine, int parents, int children) {
        long start = System.nanoTime();
        Weft.run(scope -> {
            for (int i = 0; i < parents; i++) {
                scope.launch(() -> {
                    String id = UUID.randomUUID().toString();
                    engine.start("parent", id, children);
                    if (engine.<Integer>result(id) != children) {
                        throw new AssertionError("a child was lost");
                    }
                });
            }
        });
        return (System.nanoTime() - start) / 1e9;
    }
}
