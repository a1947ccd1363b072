package dev.weft.durable.engine;

import dev.weft.durable.store.Rows.Status;
import dev.weft.durable.store.Rows.Summary;
import dev.weft.durable.store.Runs;
import dev.weft.durable.store.Runs.UntimedWait;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Wakes the runs whose wait for a signal a deploy has changed. A run that waits with no timeout is never due, so nothing
 * else would show it a timeout that the new code has added.
 *
 * <p>Whether a call has a timeout is the same for every run that waits there. So one run at each call is loaded and taken
 * as far as that call's arguments, in memory only, and the rest are left alone unless the call has changed.
 */
final class ParkedWaits {
    private final Runs runs;
    private final RunCodec codec;

    ParkedWaits(Runs runs, RunCodec codec) {
        this.runs = runs;
        this.codec = codec;
    }

    /** Returns whether it woke any. The call may also await another type now, which suits a signal that was set aside. */
    boolean wakeChanged(String name, Registration workflow) throws SQLException {
        long woken = runs.wakeWithSignalsSetAside(name);
        for (UntimedWait wait : runs.untimedWaits(name)) {
            if (hasChanged(wait, workflow)) {
                woken += runs.wakeUntimed(name, wait.place());
            }
        }
        return woken > 0;
    }

    /** If no sample tells, because each has moved on or cannot be loaded, the others must find out for themselves. */
    private boolean hasChanged(UntimedWait wait, Registration workflow) throws SQLException {
        for (String id : wait.samples()) {
            Optional<Summary> sample = runs.find(id)
                    .filter(run -> run.status() == Status.WAITING && run.place().equals(wait.place()));
            if (sample.isPresent() && requestOf(sample.get(), workflow) instanceof Request.Await await) {
                return await.timeoutMillis() != null;
            }
        }
        return true;
    }

    private @Nullable Request requestOf(Summary run, Registration workflow) {
        try {
            return codec.loadRun(run.id(), run.state()).advance(workflow);
        } catch (Throwable unloadable) {
            return null; // The run is reported as stuck when it is claimed.
        }
    }
}
