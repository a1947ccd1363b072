package dev.weft.compiler.source;

import com.sun.source.tree.Tree;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import javax.lang.model.element.TypeElement;

/**
 * What the scan learnt of one class. javac takes the trees apart before it writes the class file, so the places where
 * the weaver may find a fault are noted beforehand.
 */
public final class SourceClass {
    private record Place(Tree tree, long firstLine, long lastLine) {}

    private final TypeElement element;
    private final List<Place> places = new ArrayList<>();
    final IteratorLines iterators = new IteratorLines();

    SourceClass(TypeElement element) {
        this.element = element;
    }

    public TypeElement element() {
        return element;
    }

    /** Whether it has, inherits or runs anything that suspends, or uses a generator. Any other class is left as javac wrote it. */
    public boolean needsWeaving() {
        return !places.isEmpty();
    }

    /** The lines that put an iterator in a variable, and have no for-each. */
    public Set<Integer> iteratorLines() {
        return iterators.unambiguous();
    }

    /** The tree at which to report a problem: the innermost suspending call, lambda or method on a line, or failing that the first one noted. */
    public Tree treeAt(int line) {
        Tree found = places.get(0).tree();
        for (Place place : places) {
            if (place.firstLine() <= line && line <= place.lastLine()) {
                found = place.tree();
            }
        }
        return found;
    }

    /** Notes a tree that involves suspension. Outer trees come before those inside them. */
    void note(Tree tree, long firstLine, long lastLine) {
        places.add(new Place(tree, firstLine, lastLine));
    }
}
