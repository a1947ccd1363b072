package dev.weft.internal.env;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A hierarchical timing wheel: adding and removing take constant time. Not thread-safe.
 *
 * <p>Times are ticks, read as digits in base 64. A timer sits at the level of the highest digit in which its due time
 * differs from {@code now}, in the slot of that digit. So everything at one level is due before anything at the next,
 * and when {@code now} reaches a slot, its timers move down, until at level 0 they are due. Each slot is a ring, oldest
 * first.
 */
final class TimerWheel {
    static final long NEVER = Long.MAX_VALUE;

    private static final int BITS = 6;
    private static final int SLOTS = 1 << BITS;
    private static final int LEVELS = 9;

    private final @Nullable Timer[] rings = new Timer[LEVELS * SLOTS];
    private final long[] occupied = new long[LEVELS];
    private long now;

    /** {@code due} must be less than 2<sup>54</sup>. */
    void add(Timer timer, long due) {
        timer.due = Math.max(due, now);
        int level = (Long.SIZE - 1 - Long.numberOfLeadingZeros((timer.due ^ now) | 1)) / BITS;
        int digit = (int) (timer.due >>> (level * BITS)) & (SLOTS - 1);
        timer.slot = level * SLOTS + digit;
        Timer first = rings[timer.slot];
        if (first == null) {
            rings[timer.slot] = timer.previous = timer.next = timer;
            occupied[level] |= 1L << digit;
        } else {
            Timer last = Objects.requireNonNull(first.previous);
            timer.previous = last;
            timer.next = first;
            first.previous = last.next = timer;
        }
    }

    /** Returns false if the timer is not in the wheel. */
    boolean remove(Timer timer) {
        Timer previous = timer.previous;
        Timer next = timer.next;
        if (previous == null || next == null) {
            return false;
        }
        if (next == timer) {
            rings[timer.slot] = null;
            occupied[timer.slot / SLOTS] &= ~(1L << (timer.slot % SLOTS));
        } else {
            previous.next = next;
            next.previous = previous;
            if (rings[timer.slot] == timer) {
                rings[timer.slot] = next;
            }
        }
        timer.previous = timer.next = null;
        return true;
    }

    /** The earliest tick at which {@link #poll} has anything to do, or {@link #NEVER}. */
    long nextEvent() {
        int slot = firstSlot();
        return slot < 0 ? NEVER : startOf(slot);
    }

    /** Removes and returns the first timer that is due by {@code time}, or returns null. */
    @Nullable
    Timer poll(long time) {
        for (int slot = firstSlot(); slot >= 0 && startOf(slot) <= time; slot = firstSlot()) {
            now = startOf(slot);
            for (Timer timer = rings[slot]; timer != null; timer = rings[slot]) {
                remove(timer);
                if (slot < SLOTS) {
                    return timer;
                }
                add(timer, timer.due);
            }
        }
        return null;
    }

    private int firstSlot() {
        for (int level = 0; level < LEVELS; level++) {
            if (occupied[level] != 0) {
                return level * SLOTS + Long.numberOfTrailingZeros(occupied[level]);
            }
        }
        return -1;
    }

    private long startOf(int slot) {
        int shift = slot / SLOTS * BITS;
        return (now >>> shift >>> BITS << BITS | slot % SLOTS) << shift;
    }
}
