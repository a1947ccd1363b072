package dev.weft.test;

/** {@link Simulation#explore} found a schedule under which the body fails. The cause is that failure. */
public final class ScheduleFailure extends AssertionError {
    private static final long serialVersionUID = 1;

    private final long seed;

    ScheduleFailure(long seed, Throwable cause) {
        super("Seed " + seed + " fails; replay it with run(" + seed + ", body): " + summary(cause), cause);
        this.seed = seed;
    }

    /** A dump is long, and is printed with the cause. */
    private static String summary(Throwable cause) {
        String text = cause.toString();
        boolean hasDump = cause instanceof DeadlockException || cause instanceof TimeLimitException;
        return hasDump ? text.lines().findFirst().orElse(text) : text;
    }

    /** The seed that gives the same schedule to {@link Simulation#run}. */
    public long seed() {
        return seed;
    }
}
