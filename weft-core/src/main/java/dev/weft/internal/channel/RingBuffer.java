package dev.weft.internal.channel;

import org.jspecify.annotations.Nullable;

/** A channel's buffer: a queue whose memory follows its contents. Running out of memory leaves it as it was. */
final class RingBuffer {
    private static final @Nullable Object[] NONE = {};

    /** Up to this length, the array is never given back. */
    private static final int SMALL = 1024;

    private static final int MAX_LENGTH = 1 << 30;

    /** Its length is zero or a power of two. */
    private @Nullable Object[] slots = NONE;

    private int head;
    private int size;

    int size() {
        return size;
    }

    void add(Object element) {
        if (size == slots.length) {
            if (size == MAX_LENGTH) {
                throw new IllegalStateException("A channel cannot hold more than " + MAX_LENGTH + " elements");
            }
            resize(Math.max(2, 2 * size));
        }
        slots[(head + size) & (slots.length - 1)] = element;
        size++;
    }

    /** Removes the oldest element; there must be one. Straight after it, one {@link #add} cannot fail. */
    @SuppressWarnings("NullAway")
    Object remove() {
        if (slots.length > SMALL && size <= slots.length / 8) {
            resize(slots.length / 2);
        }
        Object element = slots[head];
        slots[head] = null;
        head = (head + 1) & (slots.length - 1);
        size--;
        return element;
    }

    private void resize(int length) {
        @Nullable Object[] resized = new Object[length];
        int beforeWrap = Math.min(size, slots.length - head);
        System.arraycopy(slots, head, resized, 0, beforeWrap);
        System.arraycopy(slots, 0, resized, beforeWrap, size - beforeWrap);
        slots = resized;
        head = 0;
    }
}
