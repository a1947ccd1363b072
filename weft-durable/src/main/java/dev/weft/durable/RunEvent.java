package dev.weft.durable;

import java.time.Duration;
import java.time.Instant;

/**
 * One thing that a run did, or that was done to it, as {@link RunReader#history} lists it and a {@link RunListener} hears it.
 *
 * @param time when it happened or ended, by the database's clock
 * @param place the method and label of the call, such as {@code order: charge}; empty if it belongs to none
 * @param attempt which attempt at a step this was, from 1; otherwise 0
 * @param duration to the millisecond. Each kind says what it measures, and for the rest it is zero
 * @param detail text for people, of at most 500 characters. It may be empty
 */
public record RunEvent(Instant time, Kind kind, String place, int attempt, Duration duration, String detail) {
    /** What happened. */
    public enum Kind {
        /** The run was stored. Listeners are not told of this. */
        CREATED,
        /** Stands for the oldest events, which are no longer kept. Listeners are not told of this. */
        OMITTED,
        /** A worker began the run. The duration is how long it had been due. */
        STARTED,
        /** A step returned, or the last of a {@link Run#stepAll} did. The duration is the attempt's. */
        STEP,
        /** An attempt at a step threw or timed out. The duration is the attempt's, and the detail is the exception. */
        STEP_FAILED,
        /** A transaction committed. The duration is its body's. */
        TRANSACTION,
        /** A transaction was rolled back. The duration is the attempt's, and the detail is the exception. */
        TRANSACTION_FAILED,
        /** It began a sleep. */
        SLEEPING,
        /** It began to wait for signals or children, which the detail names. */
        WAITING,
        /** It took a signal, whose name is the detail. The duration is the time since that was sent. */
        SIGNAL,
        /** It set aside one or more signals of the wrong type. */
        SIGNAL_SET_ASIDE,
        /** A wait's timeout ran out. */
        TIMED_OUT,
        /** It started children. */
        SPAWNED,
        /** It took the results of children. */
        JOINED,
        /** A child that it waited for ended with no result. */
        CHILD_FAILED,
        /** Its worker died or went silent, and another took it. The events since its last checkpoint are lost. */
        TAKEN_OVER,
        /** A worker could not load it. */
        STUCK,
        /** It was asked to stop. */
        CANCEL_REQUESTED,
        /** It was resumed after it had failed or was stuck. */
        RETRIED,
        /** It was started again from its input. */
        RESTARTED,
        /** It returned. The duration is the time since it was created. */
        DONE,
        /** It failed. The duration is the time since it was created, and the detail is the exception. */
        FAILED,
        /** It ended by throwing its cancellation. The duration is the time since it was created. */
        CANCELLED,
        /** It was terminated, for the reason that is the detail. */
        TERMINATED
    }
}
