package dev.weft.durable;

import dev.weft.durable.format.Document;
import dev.weft.durable.format.Refusal;
import dev.weft.durable.runtime.Checkpoints;
import dev.weft.durable.stack.Rules;
import dev.weft.durable.stack.StackReader;
import dev.weft.durable.stack.StackWriter;
import dev.weft.durable.store.Rows.Signal;
import dev.weft.runtime.Frame;
import dev.weft.runtime.Root;
import dev.weft.runtime.Strand;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The stack of one run. It does nothing itself: it runs to the next {@link Request}, and is told the outcome. */
final class RunStrand extends Strand implements Checkpoints.Taker {
    // The kinds and states of snapshots, which are stored.
    static final String RUN = "Run";
    static final String RESULT = "Result";
    static final String SIGNAL = "Signal";
    static final String NEW = "new";
    static final String BEFORE = "before";
    static final String SLEEPING = "sleeping";
    static final String COMMITTED = "committed";

    private static final Request CHECKPOINT = new Request.Checkpoint();

    /** The state that it was loaded in. */
    final String loadedAs;

    private final Rules rules;
    private final Run run;
    private Engine.@Nullable Workflow<@Nullable Object, ?> body;
    private @Nullable Request request;

    /** Loads a run, and runs none of it. */
    RunStrand(Snapshots snapshots, String id, byte[] state) {
        this.rules = snapshots.rules;
        this.run = new Run(id);
        Document document = snapshots.decode(state);
        loadedAs = document.state();
        Set<String> possible = document.frames().isEmpty() ? Set.of(NEW) : Set.of(BEFORE, SLEEPING, COMMITTED);
        if (!document.kind().equals(RUN) || !possible.contains(loadedAs)) {
            throw Refusal.malformed("it holds no run");
        }
        StackReader reader = new StackReader(rules, document, run);
        adopt(reader.frames());
        value = reader.result();
    }

    /** Stores a value alone: a run's input, its result, or a signal. */
    static byte[] pack(Snapshots snapshots, String kind, @Nullable Object value) {
        return StackWriter.write(snapshots.rules, kind, kind.equals(RUN) ? NEW : "done", null, null, value);
    }

    static @Nullable Object unpack(Snapshots snapshots, byte[] bytes) {
        return new StackReader(snapshots.rules, snapshots.decode(bytes), null).value();
    }

    static @Nullable Object unpack(Snapshots snapshots, Signal signal) {
        try {
            return unpack(snapshots, signal.payload());
        } catch (Refusal refusal) {
            throw refusal.at("the signal \"" + signal.name() + "\"");
        }
    }

    static void ask(Strand running, Run run, Request request) {
        if (!(running instanceof RunStrand strand) || strand.run != run) {
            throw new IllegalStateException(run + " was called from outside its own @Durable methods, or through a"
                    + " plain frame. Every method from the workflow to the call must be @Suspends and @Durable, and"
                    + " built with weft-compiler");
        }
        strand.request = request;
        strand.unwinding = true;
    }

    /** Runs on. Returns null at the end, after which {@link #takeObject} returns or throws the outcome. */
    @Nullable
    Request advance(Engine.Workflow<@Nullable Object, ?> workflow) {
        request = CHECKPOINT;
        body = workflow;
        boolean ended = top() == null ? begin() : proceed();
        return ended ? null : request;
    }

    @Root
    @Override
    protected @Nullable Object start() throws Exception {
        return Objects.requireNonNull(body).run(run, takeObject());
    }

    void answer(@Nullable Object result) {
        value = result;
        failure = null;
    }

    void fail(Throwable thrown) {
        value = null;
        failure = thrown;
    }

    byte[] save(String state, @Nullable Object result) {
        return StackWriter.write(rules, RUN, state, run, top(), result);
    }

    String place() {
        Frame top = top();
        return top == null ? "" : Checks.text(StackWriter.place(top));
    }
}
