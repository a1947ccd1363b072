package dev.weft.durable.stack;

import dev.weft.durable.format.Outline;
import dev.weft.durable.format.Refusal;
import dev.weft.durable.values.Catalog;
import dev.weft.durable.values.GraphWriter.Size;
import java.util.List;

/** What all the saves of stacks at the same places have in common. Any thread may use it. */
final class StackPlan {
    /** {@code places} are innermost first, and each is there once. */
    record Key(String kind, String state, List<Place> places) {}

    final Catalog catalog;

    /** The encoded outline, whose sites are the key's places. */
    final byte[] outline;

    /** Only a guess, so threads may race to set it. */
    private Size expected = Size.SMALL;

    StackPlan(Rules rules, Key key) {
        List<StoredMethod> methods =
                key.places.stream().map(place -> place.method).distinct().toList();
        for (StoredMethod method : methods) {
            if (rules.directory().find(method.name) != method) {
                throw new Refusal("\"" + method.name + "\" would be loaded as a method of another class");
            }
        }
        List<Outline.Site> sites = key.places.stream().map(Place::site).toList();
        this.catalog = rules.catalogFor(methods);
        this.outline = new Outline(key.kind, key.state, sites, rules.progressAt(key.places)).encode();
    }

    /** A little more than the last save took, so that a writer seldom has to grow. */
    Size expectedSize() {
        return expected;
    }

    void noteSize(int bytes, int objects) {
        Size last = expected;
        if (!isCloseAbove(last.bytes(), bytes) || !isCloseAbove(last.objects(), objects)) {
            expected = new Size(withMargin(bytes), withMargin(objects));
        }
    }

    private static boolean isCloseAbove(int guess, int actual) {
        return guess >= actual && guess - actual <= actual / 4;
    }

    private static int withMargin(int size) {
        return (int) Math.min(Integer.MAX_VALUE, size + size / 16L);
    }
}
