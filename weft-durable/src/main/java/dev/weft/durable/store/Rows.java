package dev.weft.durable.store;

import dev.weft.durable.RunEvent;
import java.sql.ResultSet;
import java.sql.SQLException;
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

    /**
     * What a worker learns of a run's row each time that it writes or reads it. The first three only grow.
     *
     * @param signals how many signals the run has been sent, and how many of its children have ended with no result
     * @param childrenDone how many of its children have ended with a result
     * @param historyLength how many bytes of history the row holds
     */
    public record Counters(long signals, long cancels, long childrenDone, int historyLength) {
        /** The columns that {@link #read} needs. */
        public static final String COLUMNS =
                "signals_sent, cancels, children_done, octet_length(history) AS history_length";

        public static Counters read(ResultSet row) throws SQLException {
            return new Counters(
                    row.getLong("signals_sent"),
                    row.getLong("cancels"),
                    row.getLong("children_done"),
                    row.getInt("history_length"));
        }
    }

    /** A run to create. It waits for {@code delay} before it is first due. */
    public record NewRun(String id, String workflow, byte[] input, long delay) {}

    /** An event that has been added to a run's history. */
    public record Logged(String id, String workflow, RunEvent event) {}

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
     * @param state empty if it is in {@link States}
     * @param deadline when the wait that it was stored in ends. A step with none may have begun
     * @param hasInput whether its row holds a copy of its input
     * @param takenOver whether its last worker died or went silent while holding it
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
            boolean isChild,
            boolean hasInput,
            boolean takenOver,
            long created,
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
     * @param signal the name that is awaited, or empty if there are several or none. Either way, any signal wakes the run
     * @param signalsSeen the count from before the run last looked for {@code signal}
     * @param childrenDone the value of that counter at which to wake
     */
    public record Wake(
            @Nullable Long deadline,
            @Nullable Long delay,
            @Nullable String signal,
            long signalsSeen,
            @Nullable Long childrenDone) {
        public static final Wake NONE = new Wake(null, null, null, 0, null);

        /** A deadline of now. On a run that is not waiting, it records that the stored call is not in flight. */
        public static final Wake NOW = until(null, 0L);

        /** A wait that only time ends. */
        public static Wake until(@Nullable Long deadline, @Nullable Long delay) {
            return new Wake(deadline, delay, null, 0, null);
        }
    }

    /**
     * One checkpoint. Writing it twice does no harm. Any status but {@code RUNNING} ends the lease.
     *
     * @param number rises with each write under one lease. A write that arrives after one with a higher number is refused
     * @param state null to keep the one that is stored, and empty if it is in {@link States}
     * @param consumed the signal that the run has taken since its last checkpoint
     * @param history the events since its last checkpoint, as {@link History#encode} gives them
     */
    public record Change(
            Lease lease,
            long number,
            Status status,
            byte @Nullable [] state,
            Progress progress,
            Wake wake,
            @Nullable Long consumed,
            @Nullable String error,
            String history,
            Effects effects) {}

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

    /**
     * A run as anyone may see it.
     *
     * @param state empty if it is in {@link States}, or was not asked for
     * @param due when a worker should next claim it
     */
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
            @Nullable String parent,
            long created,
            long updated,
            long now) {}
}
