package dev.weft.internal.pool;

/**
 * Finds out, by trying, whether a busy pool gets more done with fewer workers. Tasks whose turns last a fraction of a
 * microsecond, and that pass one lock or queue among them, can run three times as fast on one core as on two, because
 * each turn otherwise waits for cache lines. Nothing tells them from small tasks that do scale, except the outcome.
 *
 * <p>So while every worker's turns are that brief, this now and then halves or doubles the {@link #limit} for one
 * sample, and compares the rates of turns. The more often that a trial fails, the longer until the next. As soon as any
 * worker's turns are not brief, all workers run again.
 *
 * <p>Only the {@link StallMonitor}'s thread calls the methods that change it.
 */
final class Throttle {
    /** Turns that last longer than this on average are not bound by the cache. */
    private static final long BRIEF_NANOS = 2_500;

    /** Fewer workers must be this much faster, so that noise does not take a core away. */
    private static final double GAIN = 1.2;

    private static final int TICKS_PER_SAMPLE = 2;
    private static final int MIN_SAMPLES_BETWEEN_TRIALS = 2;
    private static final int MAX_SAMPLES_BETWEEN_TRIALS = 128;

    private final int size;
    private volatile int limit;

    // The sample that is being taken. After a change of the limit, it begins with a tick that does not count.
    private int ticks;
    private long turns;
    private long nanos;

    /** The limit that the trial is compared with, and its rate; zero if there is no trial. */
    private int limitBefore;

    private double rateBefore;
    private boolean lastTriedFewer;
    private int samplesBetweenTrials = MIN_SAMPLES_BETWEEN_TRIALS;
    private int samplesUntilTrial;

    Throttle(int size) {
        this.size = size;
        this.limit = size;
    }

    /** Workers with this index or a higher one are to rest. */
    int limit() {
        return limit;
    }

    /** Lets all workers run. */
    void lift() {
        setLimit(size);
        limitBefore = 0;
        ticks = -1;
    }

    /**
     * Takes the counts of one tick.
     *
     * @param allTurns how many turns the workers below the limit have begun
     * @param fewestTurns the fewest that any one of those has
     */
    void observe(long allTurns, long fewestTurns, long elapsedNanos) {
        if (ticks < 0) {
            ticks++;
        } else if (fewestTurns * BRIEF_NANOS < elapsedNanos) {
            lift();
        } else {
            turns += allTurns;
            nanos += elapsedNanos;
            if (++ticks == TICKS_PER_SAMPLE) {
                double rate = (double) turns / nanos;
                setLimit(limitBefore != 0 ? judgeTrial(rate) : maybeStartTrial(rate));
            }
        }
    }

    private int maybeStartTrial(double rate) {
        if (size == 1 || --samplesUntilTrial > 0) {
            return limit;
        }
        limitBefore = limit;
        rateBefore = rate;
        lastTriedFewer = limit == size || (limit > 1 && !lastTriedFewer);
        return lastTriedFewer ? limit / 2 : Math.min(2 * limit, size);
    }

    private int judgeTrial(double rate) {
        boolean better = limit < limitBefore ? rate > GAIN * rateBefore : GAIN * rate > rateBefore;
        int winner = better ? limit : limitBefore;
        limitBefore = 0;
        samplesBetweenTrials =
                better ? MIN_SAMPLES_BETWEEN_TRIALS : Math.min(2 * samplesBetweenTrials, MAX_SAMPLES_BETWEEN_TRIALS);
        samplesUntilTrial = samplesBetweenTrials;
        return winner;
    }

    private void setLimit(int next) {
        ticks = next == limit ? 0 : -1;
        turns = nanos = 0;
        if (next != limit) {
            limit = next;
        }
    }
}
