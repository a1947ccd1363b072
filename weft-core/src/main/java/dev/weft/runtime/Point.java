package dev.weft.runtime;

import java.util.ArrayList;
import java.util.List;

/**
 * A suspension point, and what a frame holds there.
 *
 * <p>The compiler writes it as text: the line number, after a {@code ^} if the point is outside any {@code try}; the callee; then one line for each value with its role, field
 * index, descriptor and name, separated by single spaces.
 *
 * @param line the source line, or -1 if the class has no line numbers
 */
public record Point(int line, String callee, List<Value> values) {
    static final char OUTSIDE_TRY = '^';

    /** Why a value is in the frame. */
    public enum Role {
        /** A local variable or parameter. */
        LOCAL,
        /** Part of an expression that is still being evaluated. */
        OPERAND,
        /** The hidden iterator of a for-each loop. Its {@link #SOURCE} and {@link #COUNT} follow it. */
        ITERATOR,
        /** What that loop runs over. */
        SOURCE,
        /** How many elements that loop has taken. */
        COUNT
    }

    /**
     * One saved value.
     *
     * @param index its place among the frame's references, or among its primitives
     * @param name empty if it has none, or if the class was compiled without {@code -g}
     */
    public record Value(Role role, int index, String descriptor, String name) {}

    static Point parse(String text) {
        List<String> lines = List.of(text.split("\n", -1));
        List<Value> values = new ArrayList<>();
        for (String line : lines.subList(2, lines.size())) {
            String[] parts = line.split(" ", 4);
            values.add(new Value(Role.valueOf(parts[0]), Integer.parseInt(parts[1]), parts[2], parts[3]));
        }
        return new Point(parseLine(text), lines.get(1), List.copyOf(values));
    }

    static int parseLine(String text) {
        return Integer.parseInt(text, text.charAt(0) == OUTSIDE_TRY ? 1 : 0, text.indexOf('\n'), 10);
    }
}
