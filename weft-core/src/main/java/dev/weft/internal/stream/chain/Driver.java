package dev.weft.internal.stream.chain;

import dev.weft.Cancelled;
import dev.weft.Suspends;
import dev.weft.internal.env.Environment;
import dev.weft.internal.job.Job;
import dev.weft.internal.job.Pause;
import dev.weft.internal.job.ThreadJob;
import dev.weft.runtime.Direct;
import dev.weft.runtime.Frameless;
import dev.weft.runtime.Strand;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * The head of a chain, for one run. It does the work that pushes leave, notices cancellation after each element, lets
 * other tasks have their turns, and changes to the {@linkplain Sink#specialised specialised} chain once the run has
 * proved long.
 */
@Direct
public final class Driver<T extends @Nullable Object> {
    private static final int PUSHES_BEFORE_SPECIALISING = 8192;

    private static final long TURN_NANOS = 1_000_000;

    /** Reading the clock takes as long as ten cheap elements. If two readings are this close, some bursts go untimed. */
    private static final long FAST_NANOS = 20_000;

    private static final int UNTIMED_BURSTS = 3;

    private final Job job;
    private Sink<T> sink;

    /** Negative once the chain has been specialised. */
    private int pushesLeft = PUSHES_BEFORE_SPECIALISING;

    /** Whether {@code turnStart} is set. The first burst to end after a turn was given up sets it. */
    private boolean timing;

    private long turnStart;
    private long lastReading;
    private int untimedBursts;

    public Driver(Sink<T> sink, Job job) {
        this.sink = sink;
        this.job = job;
    }

    /** Whether plain code that is pushing elements should return, so that the job can throw {@link Cancelled}. */
    public static boolean mustUnwind(Job job) {
        return job.isCancelled()
                || (job instanceof ThreadJob && Thread.currentThread().isInterrupted());
    }

    /** How many elements that come one by one make a burst. A simulation may switch tasks after any of them. */
    public static int burstLength(Job job) {
        return job.context.environment() == Environment.REAL ? Pump.BURST : 1;
    }

    /**
     * Pushes one element, and finishes that push. Cancellation ends any wait in the sink, and is checked afterwards.
     */
    @Suspends
    @Frameless
    public @Nullable Stop deliver(T element) throws Throwable {
        return settle(sinkFor(1).push(element, Strand.current()));
    }

    /** Pushes elements until the iterator has no more, or the sink stops. Cancellation is checked after each. */
    @Suspends
    public @Nullable Stop drain(Iterator<? extends T> elements) throws Throwable {
        while (true) {
            Rest rest = pushBurst(elements, Strand.current());
            if (rest == null) {
                return null;
            }
            Stop stop = settle(rest);
            if (stop != null) {
                return stop;
            }
        }
    }

    /** Pushes a burst. Returns null if the elements ran out, and otherwise something to {@link #settle}. */
    public @Nullable Rest pushBurst(Iterator<? extends T> elements, Strand strand) throws Throwable {
        Sink<T> target = sinkFor(Pump.BURST);
        return target.site.pump().<T>push(elements, target, job, strand);
    }

    /** Gets a burst, and pushes it. Returns null if there will be no more, and otherwise something to settle. */
    public @Nullable Rest pullBurst(Intermittent<? extends T> elements, Strand strand) throws Throwable {
        elements.pull();
        Rest rest = pushBurst(elements, strand);
        return rest == null && !elements.isOver() ? Pump.BREAK : rest;
    }

    /** The rest of a run whose first burst left {@code unfinished}. */
    Rest remainder(Rest unfinished, Iterator<? extends T> elements) {
        return () -> {
            Stop stop = settle(unfinished);
            return stop != null ? stop : drain(elements);
        };
    }

    /** Finishes a push. Unless the sink has stopped, it then throws if the job is cancelled, and may let others run. */
    @Suspends
    public @Nullable Stop settle(@Nullable Rest rest) throws Throwable {
        if (rest == Pump.BREAK) {
            Job.checkpoint(Strand.current());
            endBurst();
            return null;
        }
        Stop stop = Rest.finish(rest);
        return stop != null ? stop : Job.checkpoint(Strand.current()).<@Nullable Stop>ready(null);
    }

    /** Lets others run, if the job has had its turn. One that keeps its thread would take up a thread meanwhile. */
    @Suspends
    @Frameless
    public void endBurst() {
        if (!job.keepsThread(Strand.current()) && isTurnOver()) {
            job.park(Pause.YIELD);
        } else {
            job.<@Nullable Void>ready(null);
        }
    }

    /** A burst may take nanoseconds or seconds, so counting bursts is not enough to keep turns short. */
    private boolean isTurnOver() {
        if (--untimedBursts >= 0) {
            return false;
        }
        long now = job.context.environment().nanoTime();
        untimedBursts = timing && now - lastReading < FAST_NANOS ? UNTIMED_BURSTS : 0;
        lastReading = now;
        if (timing && now - turnStart < TURN_NANOS) {
            return false;
        }
        boolean over = timing;
        timing = !over;
        turnStart = now;
        return over;
    }

    /** Returns the sink for about this many more pushes. */
    public Sink<T> sinkFor(int pushes) {
        if (pushesLeft >= 0) {
            pushesLeft -= pushes;
            if (pushesLeft < 0) {
                sink = sink.specialised();
                sink.site.markHot();
            }
        }
        return sink;
    }
}
