package dev.weft.runtime.jdk;

import java.util.List;

/**
 * Guards a suspending method whose place is in mutable objects, which a copy of its frame would share with the original.
 * The method does its work inside a for-each over {@link #ONCE}, and no frame can be copied inside a loop over
 * something other than a collection.
 */
final class Uncopyable {
    @SuppressWarnings("UnnecessaryMethodReference") // It must not be a collection.
    static final Iterable<Boolean> ONCE = List.of(true)::iterator;

    private Uncopyable() {}
}
