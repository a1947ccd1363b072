package dev.weft.examples;

import dev.weft.Suspends;
import dev.weft.control.Control;
import dev.weft.control.Prompt;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * N queens, written as if every choice were right the first time. {@code shift} supplies the backtracking.
 *
 * <pre>./weft run examples/src/main/java/dev/weft/examples/Queens.java [SIZE]</pre>
 */
public final class Queens {
    private Queens() {}

    /** Each solution gives the column of the queen in each row. */
    static List<List<Integer>> solve(int size) {
        return Control.reset(prompt -> {
            // Branches share objects but not variables, so each makes a new list.
            List<Integer> placed = List.of();
            for (int row = 0; row < size; row++) {
                int column = choose(prompt, safeColumns(placed, size));
                placed = Stream.concat(placed.stream(), Stream.of(column)).toList();
            }
            return List.of(placed);
        });
    }

    /** Returns once for each option, and gathers the answers that follow. With no options, the branch ends here. */
    @Suspends
    static <T, A> T choose(Prompt<List<A>> prompt, List<T> options) {
        return prompt.shift(rest -> {
            List<A> answers = new ArrayList<>();
            for (T option : options) {
                answers.addAll(rest.resume(option));
            }
            return answers;
        });
    }

    private static List<Integer> safeColumns(List<Integer> placed, int size) {
        return IntStream.range(0, size)
                .filter(column -> IntStream.range(0, placed.size())
                        .noneMatch(row ->
                                placed.get(row) == column || Math.abs(placed.get(row) - column) == placed.size() - row))
                .boxed()
                .toList();
    }

    public static void main(String[] args) {
        if (args.length > 1 || (args.length == 1 && !args[0].matches("[1-9]|1[0-2]"))) {
            System.err.println("usage: Queens [SIZE], where SIZE is from 1 to 12");
            System.exit(2);
        }
        int size = args.length == 0 ? 8 : Integer.parseInt(args[0]);
        List<List<Integer>> solutions = solve(size);
        System.out.println("Solutions: " + solutions.size());
        for (int column : solutions.isEmpty() ? List.<Integer>of() : solutions.get(0)) {
            System.out.println(". ".repeat(column) + "Q" + " .".repeat(size - column - 1));
        }
    }
}
