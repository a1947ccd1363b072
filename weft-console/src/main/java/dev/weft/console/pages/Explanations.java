package dev.weft.console.pages;

import dev.weft.Blocking;
import dev.weft.durable.Limits;
import dev.weft.durable.RunEvent;
import dev.weft.durable.RunEvent.Kind;
import dev.weft.durable.RunInfo;
import dev.weft.durable.RunReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Says why a run is where it is, and what would move it on. */
@Blocking
final class Explanations {
    /** The events that others cause, which say nothing of what the run itself last did. */
    private static final Set<Kind> INCIDENTAL =
            Set.of(Kind.CANCEL_REQUESTED, Kind.RETRIED, Kind.STUCK, Kind.TAKEN_OVER, Kind.SIGNAL_SET_ASIDE);

    private Explanations() {}

    static String of(RunReader reader, RunInfo run, List<RunEvent> newestFirst) {
        return switch (run.status()) {
            case READY -> "It goes on as soon as a worker has room." + limitsOn(reader, run);
            case RUNNING -> "A worker holds it. If that worker has died, another will take it over.";
            case WAITING -> waiting(run, newestFirst);
            case OVERDUE ->
                "It has been due for over a minute. No worker has registered its workflow, all are busy, or a limit"
                        + " holds it back." + limitsOn(reader, run);
            case STUCK ->
                "A worker could not load it, for the reason below. Its checkpoint is kept, and it resumes once code that"
                        + " can load it is deployed.";
            case FAILED ->
                "It failed. Retry resumes it from its last checkpoint, and Restart begins again from its input.";
            case DONE -> "It returned its result.";
            case CANCELLED -> "It was cancelled, and its catch and finally blocks have run.";
            case TERMINATED -> "It was terminated. Its catch and finally blocks did not run.";
        };
    }

    private static String waiting(RunInfo run, List<RunEvent> newestFirst) {
        String until = run.deadline() == null
                ? ""
                : " until " + Words.time(run.deadline()).utc() + " UTC ("
                        + Words.time(run.deadline()).relative() + ")";
        if (run.attempts() > 0) {
            return "Attempt " + run.attempts() + " at its step failed. It pauses" + until + ", and then tries again.";
        } else if (run.place().isEmpty()) {
            return "Its start is delayed" + until + ".";
        }
        RunEvent last = newestFirst.stream()
                .filter(event -> !INCIDENTAL.contains(event.kind()))
                .findFirst()
                .orElse(null);
        if (last != null && last.kind() == Kind.WAITING) {
            return "It is waiting " + last.detail() + (until.isEmpty() ? ", with no timeout." : "," + until + ".");
        }
        return (last != null && last.kind() == Kind.SLEEPING ? "It sleeps" : "It is waiting") + until + ".";
    }

    private static String limitsOn(RunReader reader, RunInfo run) {
        String limits = describe(reader.limits().get(run.workflow()));
        return limits.isEmpty() ? "" : " Its workflow is " + limits + ".";
    }

    /** Empty if there are none. */
    static String describe(@Nullable Limits limits) {
        if (limits == null) {
            return "";
        } else if (limits.concurrency() == 0) {
            return "paused";
        }
        List<String> parts = new ArrayList<>();
        if (limits.concurrency() < Integer.MAX_VALUE) {
            parts.add(Words.number(limits.concurrency()) + " at once");
        }
        if (limits.starts() < Integer.MAX_VALUE) {
            parts.add(Words.number(limits.starts()) + " starts in " + Words.duration(limits.period()));
        }
        return parts.isEmpty() ? "" : "limited to " + String.join(" and ", parts);
    }
}
