package dev.weft.compiler.source;

import com.sun.source.tree.Tree;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Where one class takes iterators by hand, and where it has a for-each. Without {@code -g}, only the line tells the two apart
 * in a class file. If that has no lines either, everything counts as being on one.
 */
final class IteratorLines {
    static final String AMBIGUOUS =
            "In the class file this iterator cannot be told from that of a for-each, which would close"
                    + " the generator. Put the generator in a variable first";

    private final Set<Integer> byHand = new HashSet<>();
    private final Set<Integer> forEach = new HashSet<>();

    /** The iterators of generators that come straight from a call. */
    private final Map<Tree, Integer> closable = new LinkedHashMap<>();

    void addByHand(Tree call, int line, boolean wouldBeClosed) {
        byHand.add(line);
        if (wouldBeClosed) {
            closable.put(call, line);
        }
    }

    void addForEach(int firstLine, int lastLine) {
        for (int line = firstLine; line <= lastLine; line++) {
            forEach.add(line);
        }
    }

    Set<Integer> unambiguous() {
        Set<Integer> lines = new HashSet<>(byHand);
        lines.removeAll(forEach);
        return lines;
    }

    List<Tree> ambiguous() {
        return closable.keySet().stream()
                .filter(call -> forEach.contains(closable.get(call)))
                .toList();
    }
}
