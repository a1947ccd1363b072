package dev.weft.durable.engine;

import static java.util.Objects.requireNonNull;

import dev.weft.CoroutineLocal;
import dev.weft.Suspends;
import dev.weft.durable.store.Values.Kind;
import dev.weft.durable.store.Values.Value;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * How a {@code Run}'s plain methods reach the engine. They may be called from a step, and so from any thread. A run that is
 * loaded only to be looked at has no journal, and writes nothing.
 */
public final class RunLink {
    /** In a step with a timeout, its key. Such a step may still be running after the run has gone on without it. */
    private static final CoroutineLocal<String> ABANDONABLE = CoroutineLocal.create();

    private final String id;
    private final RunCodec codec;

    /** The keys of the steps that are in progress. */
    private final Set<String> steps = ConcurrentHashMap.newKeySet();

    private @Nullable Worker worker;
    private volatile @Nullable Journal journal;

    RunLink(String id, RunCodec codec) {
        this.id = id;
        this.codec = codec;
    }

    void attach(Worker executor, Journal writer) {
        worker = executor;
        journal = writer;
    }

    void enter(String key) {
        steps.add(key);
    }

    void leave(String key) {
        steps.remove(key);
    }

    @Suspends
    @Nullable
    Object runAbandonable(String key, Request.StepBody body) throws Throwable {
        return ABANDONABLE.<@Nullable Object, Throwable>with(key, () -> body.run(key));
    }

    public String id() {
        return id;
    }

    public void publish(String key, Object value) {
        Value published = new Value(Kind.PUBLISHED, key, codec.saveResult(value));
        String step = ABANDONABLE.get();
        Journal writer = step == null ? journal : journalOfStep(step);
        if (writer != null && steps.isEmpty()) {
            writer.put(published);
        } else if (writer != null) {
            putSoon(writer, published);
        }
    }

    public void heartbeat(String key, Object progress) {
        Journal writer = journalOfStep(key);
        writer.hasStepValues = true;
        if (!putSoon(writer, new Value(Kind.STEP, "progress " + key, codec.saveResult(progress)))) {
            throw new IllegalStateException("Run " + id + " was terminated, or another worker has taken it over");
        }
    }

    public @Nullable Object progress(String key) throws SQLException {
        Optional<byte[]> stored = journalOfStep(key).hasStepValues
                ? requireNonNull(worker).store.values.get(id, Kind.STEP, "progress " + key)
                : Optional.empty();
        return stored.isEmpty() ? null : codec.loadValue(stored.get());
    }

    /** An outage must not fail the step, so the value then waits for the next checkpoint. False if the lease has ended. */
    private boolean putSoon(Journal writer, Value value) {
        try {
            return writer.putNow(value);
        } catch (SQLException failure) {
            requireNonNull(worker).log.report("Run " + id + " could not record its progress", failure);
            writer.put(value);
            return true;
        }
    }

    private Journal journalOfStep(String key) {
        Journal writer = journal;
        if (writer == null || !steps.contains(key)) {
            throw new IllegalStateException(
                    "Run " + id + " has no step in progress with the key " + key
                            + ". Pass the key that the step's body was given. A step that has timed out is no longer in progress");
        }
        return writer;
    }
}
