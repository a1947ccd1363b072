package dev.weft.durable.cli;

import dev.weft.Blocking;
import dev.weft.durable.RunClient;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What an operator can do to a run, from the command line or the console, and the words for how it went. */
@Blocking
public final class Actions {
    /** {@code accepted} is false if the run's state ruled the action out, so that nothing was changed. */
    public record Outcome(String id, boolean accepted, String message) {}

    private final RunClient client;
    private final String id;

    public Actions(RunClient client, String id) {
        this.client = client;
        this.id = id;
    }

    public Outcome start(String workflow, @Nullable Object input, Duration delay) {
        return outcome(client.start(workflow, id, input, delay), "was started", "exists already");
    }

    public Outcome signal(String name, @Nullable Object payload, @Nullable String key) {
        if (payload == null) {
            throw new IllegalArgumentException("A signal's payload must not be null");
        }
        boolean sent = key == null ? client.signal(id, name, payload) : client.signal(id, name, payload, key);
        return outcome(sent, "was sent \"" + name + "\"", "has ended, and takes no signals");
    }

    public Outcome cancel() {
        return outcome(client.cancel(id), "was asked to stop", "has ended already");
    }

    public Outcome terminate(String reason) {
        return outcome(client.terminate(id, reason), "was terminated", "has ended already");
    }

    public Outcome retry() {
        return outcome(client.retry(id), "will resume from its last checkpoint", "has not failed, and is not stuck");
    }

    public Outcome restart() {
        try {
            return outcome(client.restart(id), "will start again from its input", "has not ended");
        } catch (IllegalStateException noInput) {
            return new Outcome(id, false, String.valueOf(noInput.getMessage()));
        }
    }

    private Outcome outcome(boolean accepted, String ifSo, String ifNot) {
        return new Outcome(id, accepted, "Run " + id + " " + (accepted ? ifSo : ifNot) + ".");
    }
}
