package dev.weft.test.internal.engine;

import dev.weft.internal.env.Timer;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Virtual time, and the timers that are set on it. Any thread may read the time; the rest is under the environment's lock. */
final class VirtualTime {
    private record Alarm(Instant due, long order, Timer timer) {}

    private static final Comparator<Alarm> EARLIEST_FIRST =
            Comparator.comparing(Alarm::due).thenComparingLong(Alarm::order);

    /** Timers that have been neither cancelled nor claimed. Those that are due have left the queue, but not this. */
    private final IdentityHashMap<Timer, Alarm> pending = new IdentityHashMap<>();

    private final TreeSet<Alarm> queue = new TreeSet<>(EARLIEST_FIRST);
    private final Instant start;
    private volatile Instant now;
    private long scheduled;

    VirtualTime(Instant start) {
        this.start = start;
        this.now = start;
    }

    Instant now() {
        return now;
    }

    Duration elapsed() {
        Instant time = now;
        return Duration.ofSeconds(time.getEpochSecond() - start.getEpochSecond(), time.getNano() - start.getNano());
    }

    /** It wraps around after 292 years, as {@link System#nanoTime} may. */
    long nanoTime() {
        Duration elapsed = elapsed();
        return elapsed.getSeconds() * 1_000_000_000 + elapsed.getNano();
    }

    /** A delay too long to count in nanoseconds means for ever, so it neither fires nor hides a deadlock. */
    void schedule(Timer timer, long delayNanos) {
        Alarm alarm = new Alarm(now.plusNanos(delayNanos), scheduled++, timer);
        pending.put(timer, alarm);
        if (delayNanos != Long.MAX_VALUE) {
            queue.add(alarm);
        }
    }

    /** Returns true to the first caller, who may then either run the timer or count it as cancelled. */
    boolean claim(Timer timer) {
        Alarm alarm = pending.remove(timer);
        if (alarm != null) {
            queue.remove(alarm);
        }
        return alarm != null;
    }

    @Nullable
    Instant nextDue() {
        return queue.isEmpty() ? null : queue.first().due;
    }

    /** Moves towards {@code target}, but stops at the first timers on the way, and hands them over. */
    void advance(Instant target, Consumer<Timer> due) {
        Instant next = nextDue();
        now = next != null && next.isBefore(target) ? next : target;
        while (now.equals(nextDue())) {
            Alarm first = queue.first();
            queue.remove(first);
            due.accept(first.timer);
        }
    }
}
