package dev.weft.durable.engine;

import dev.weft.durable.store.Rows.Status;
import dev.weft.durable.store.Rows.Summary;
import dev.weft.durable.store.Runs;
import dev.weft.durable.store.Runs.UntimedWait;
import dev.weft.durable.store.States;
import dev.weft.durable.store.Store;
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
    private final States states;
    private final RunCodec codec;

    ParkedWaits(Store store, RunCodec codec) {
        this.runs = store.runs;
        this.states = store.states;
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
            Optional<byte[]> state = sample.isEmpty() ? Optional.empty() : states.of(sample.get());
            Request request = state.isEmpty() ? null : requestOf(id, state.get(), workflow);
            if (request instanceof Request.Await await) {
                return await.timeout() != null;
            } else if (request instanceof Request.JoinAll) {
                return false;
            }
        }
        return true;
    }

    private @Nullable Request requestOf(String id, byte[] state, Registration workflow) {
        try {
            return codec.loadRun(id, state).advance(workflow);
        } catch (Throwable unloadable) {
            return null; // The run is reported as stuck when it is claimed.
        }
    }
}
