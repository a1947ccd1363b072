package dev.weft.durable.values;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The objects that a save has reached, numbered in that order and looked up by identity. Each has an origin: an item of
 * its parent, or a root.
 */
final class FoundObjects {
    /** The parent of an object that a variable holds. Its item is then the number of that root. */
    static final int ROOT = -1;

    static final int NOT_FOUND = -1;

    /** More than one variable, field or element refers to it. */
    static final int SHARED = 1;

    /** It has been written, and refers to no object, so it is in no cycle. */
    static final int LEAF = 2;

    private static final int MIN_CAPACITY = 4;

    // The ints of an object.
    private static final int PARENT = 0;
    private static final int ITEM = 1;
    private static final int FLAGS = 2;
    private static final int FACTS = 3;

    private @Nullable Object[] objects;
    private int[] facts;
    private int size;

    /** An open-addressing table of numbers counted from 1, at most half full. Ints spare the collector its barriers. */
    private int[] slots;

    FoundObjects(int expected) {
        objects = new Object[Math.max(MIN_CAPACITY, expected)];
        facts = new int[FACTS * objects.length];
        slots = newSlots();
    }

    private int[] newSlots() {
        return new int[4 * Integer.highestOneBit(objects.length - 1)];
    }

    int size() {
        return size;
    }

    int indexOf(@Nullable Object value) {
        return slots[slotOf(value)] - 1;
    }

    /** The number of an object. A new one gets the next number, and this origin; any other is now {@link #SHARED}. */
    int reach(Object value, int parent, int item) {
        int slot = slotOf(value);
        int index = slots[slot] - 1;
        if (index != NOT_FOUND) {
            mark(index, SHARED);
            return index;
        } else if (size == objects.length) {
            grow();
            slot = slotOf(value);
        }
        slots[slot] = size + 1;
        return append(value, parent, item);
    }

    /** Gives an object a second number, by which it cannot be looked up. */
    int duplicate(int index) {
        if (size == objects.length) {
            grow();
        }
        return append(get(index), parentOf(index), itemOf(index));
    }

    private int append(Object value, int parent, int item) {
        objects[size] = value;
        facts[FACTS * size + PARENT] = parent;
        facts[FACTS * size + ITEM] = item;
        return size++;
    }

    /** The slot that has an object, or else the empty one where it belongs. */
    private int slotOf(@Nullable Object value) {
        int mask = slots.length - 1;
        int slot = System.identityHashCode(value) & mask;
        while (slots[slot] != 0 && objects[slots[slot] - 1] != value) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    private void grow() {
        objects = Arrays.copyOf(objects, 2 * size);
        facts = Arrays.copyOf(facts, FACTS * objects.length);
        slots = newSlots();
        for (int index = size - 1; index >= 0; index--) { // Backwards, so that an original replaces its duplicate.
            slots[slotOf(objects[index])] = index + 1;
        }
    }

    Object get(int index) {
        return Objects.requireNonNull(objects[index]);
    }

    /** A copy. */
    Object[] toArray() {
        return Arrays.copyOf(objects, size);
    }

    int parentOf(int index) {
        return facts[FACTS * index + PARENT];
    }

    int itemOf(int index) {
        return facts[FACTS * index + ITEM];
    }

    boolean is(int index, int flag) {
        return (facts[FACTS * index + FLAGS] & flag) != 0;
    }

    void mark(int index, int flag) {
        facts[FACTS * index + FLAGS] |= flag;
    }
}
