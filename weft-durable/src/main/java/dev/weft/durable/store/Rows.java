package dev.weft.durable.store;

import org.jspecify.annotations.Nullable;

/** What goes into the tables and comes out of them. Times are milliseconds since 1970, on the store's clock. */
@SuppressWarnings("ArrayRecordComponent") // They are carried, never compared.
public final class Rows {
    private Rows() {}

    /** The names are stored. */
    public enum Status {
        READY,
        RUNNING,
        WAITING,
        STUCK,
        DONE,
        FAILED,
        CANCELLED,
        TERMINATED
    }

    /** The right to write a run. Each claim raises the epoch, and so ends all earlier leases. */
    public record Lease(String id, long epoch) {}

    /** How many signals and cancellations a run has been sent. They only grow. */
    public record Counters(long signals, long cancels) {}

    /**
     * How far a run has come.
     *
     * @param place for people
     * @param sequence how many operations it has begun
     * @param attempts how often the current step has failed
     * @param cancelsSeen how many cancellations it has been told of
     */
    public record Progress(String place, long sequence, int attempts, long cancelsSeen) {}

    /**
     * A run that a worker now holds.
     *
     * @param nonce tells it from an earlier run that had its id
     * @param deadline when the wait that it was stored in ends. A step with none may have begun
     * @param updated when it was last written, or last started alone
     */
    public record Claim(
            Lease lease,
            String workflow,
            String nonce,
            byte[] state,
            Progress progress,
            Counters counters,
            Deaths deaths,
            @Nullable Long deadline,
            long updated,
            long now) {}

    /**
     * How many workers have died while they held a run, since it last made progress.
     *
     * @param lapses all of them
     * @param crashes those that were executing no other run
     */
    public record Deaths(int lapses, int crashes) {}

    /**
     * What ends a wait, besides a cancellation.
     *
     * @param deadline one that was fixed earlier; otherwise it is {@code delay} from now, and with neither there is none
     * @param signalsSeen the count from before the run last looked for {@code signal}
     */
    public record Wake(
            @Nullable Long deadline,
            @Nullable Long delay,
            @Nullable String signal,
            long signalsSeen) {
        public static final Wake NONE = new Wake(null, null, null, 0);

        /** A deadline of now. On a run that is not waiting, it records that the stored call is not in flight. */
        public static final Wake NOW = new Wake(null, 0L, null, 0);
    }

    /**
     * One checkpoint. Writing it twice does no harm. Any status but {@code RUNNING} ends the lease.
     *
     * @param number rises with each write under one lease. A write that arrives after one with a higher number is refused
     * @param state null to keep the one that is stored
     * @param consumed the signal that the run has taken since its last checkpoint
     */
    public record Change(
            Lease lease,
            long number,
            Status status,
            byte @Nullable [] state,
            Progress progress,
            Wake wake,
            @Nullable Long consumed,
            @Nullable String error) {}

    /**
     * A signal that has not been consumed.
     *
     * @param refusedAs the type that the run was waiting for when it set the signal aside
     */
    public record Signal(
            long sequence,
            String name,
            byte[] payload,
            long sent,
            @Nullable String refusedAs) {}

    /** How many signals a run has not taken, and how many of those it has set aside. */
    public record Backlog(long signals, long setAside) {}

    /** A run as anyone may see it. {@code due} is when a worker should next claim it. */
    public record Summary(
            String id,
            String workflow,
            Status status,
            byte[] state,
            String place,
            int attempts,
            @Nullable Long deadline,
            @Nullable Long due,
            @Nullable String error,
            String stuckOn,
            long signals,
            long created,
            long updated,
            long now) {}
}
