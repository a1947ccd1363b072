package dev.weft.durable;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A run as it was when it was read.
 *
 * @param place the method and label of its last checkpoint, such as {@code order: charge}; empty if there is none
 * @param attempts how often the step there has failed so far
 * @param deadline when its sleep, its timeout or its pause before a retry ends
 * @param error why it failed, is stuck or was terminated, or what its step last threw; failing those, a note of the
 *     {@linkplain Engine#signals signals} that it has set aside, or that it ended without taking
 * @param parent the id of the run that spawned it; null if none did, or that one has been purged
 */
public record RunInfo(
        String id,
        String workflow,
        Status status,
        String place,
        int attempts,
        @Nullable Instant deadline,
        @Nullable String error,
        Instant created,
        Instant updated,
        @Nullable String parent) {

    /**
     * What a run holds, as {@link RunReader#inspect} shows it. Each value is text for people, and a long one is cut short.
     *
     * @param input null if release 0.1.0 began the run, and so did not keep it
     * @param result null unless it is done
     * @param stack the methods of its last checkpoint, innermost first; empty before its first call, and once it is done
     */
    public record Contents(@Nullable String input, @Nullable String result, List<Frame> stack) {
        public Contents {
            stack = List.copyOf(stack);
        }
    }

    /**
     * One suspended method of a run.
     *
     * @param method the name in its {@link Durable}
     * @param label that of the call at which it is suspended
     * @param callee what it called there, such as {@code Run.sleep}
     * @param line the line of that call, in the code that stored it; negative if unknown
     * @param variables those that were stored, but for the {@link Run} itself
     */
    public record Frame(String method, String label, String callee, int line, List<Variable> variables) {
        public Frame {
            variables = List.copyOf(variables);
        }
    }

    /** A stored variable, with the simple name of its declared type, and its value as text. */
    public record Variable(String name, String type, String value) {}

    /** Where a run is in its life. */
    public enum Status {
        /** It can go on as soon as a worker has room. */
        READY,
        /** A worker holds it, or did until it died. */
        RUNNING,
        /** It is sleeping, awaiting signals or children, pausing before a retry, or yet to begin after a delay. */
        WAITING,
        /** It has been due for over a minute. No worker has registered its workflow, all are busy, or its limits hold it back. */
        OVERDUE,
        /** Today's code cannot load it. Its bytes are kept, and each worker that starts has a try. */
        STUCK,
        /** It returned a result. */
        DONE,
        /** An exception ended it, or it kept killing its workers. {@link Engine#retry} resumes it from its last checkpoint. */
        FAILED,
        /** It was cancelled, and ended by throwing {@link dev.weft.Cancelled}, after its handlers had run. */
        CANCELLED,
        /** {@link Engine#terminate} ended it. None of its handlers ran. */
        TERMINATED
    }
}
