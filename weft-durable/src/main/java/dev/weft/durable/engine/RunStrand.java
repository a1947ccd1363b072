package dev.weft.durable.engine;

import dev.weft.durable.format.Document;
import dev.weft.durable.format.Refusal;
import dev.weft.durable.runtime.Checkpoints;
import dev.weft.durable.stack.Rules;
import dev.weft.durable.stack.StackReader;
import dev.weft.durable.stack.StackWriter;
import dev.weft.durable.store.Columns;
import dev.weft.runtime.Frame;
import dev.weft.runtime.Root;
import dev.weft.runtime.Strand;
import dev.weft.runtime.thread.Locks;
import dev.weft.runtime.thread.ThreadLocals;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The stack of one run. It does nothing itself: it runs to the next {@link Request}, and is told the outcome. */
public final class RunStrand extends Strand implements Checkpoints.Taker {
    // The kind and the states of a run's snapshots. These words are stored.
    static final String KIND = "Run";
    static final String NEW = "new";
    static final String BEFORE = "before";
    static final String SLEEPING = "sleeping";
    static final String COMMITTED = "committed";

    private static final Request CHECKPOINT = new Request.Checkpoint();

    /** The state that it was loaded in. */
    final String loadedAs;

    private final Rules rules;
    private final Object handle;
    private Registration.@Nullable Body body;
    private @Nullable Request request;

    /** Whether a migration has left it before a call for which there is no checkpoint yet. */
    private boolean owesCheckpoint;

    RunStrand(Rules rules, Object handle, Document document) {
        this.rules = rules;
        this.handle = handle;
        Set<String> possible = document.frames().isEmpty() ? Set.of(NEW) : Set.of(BEFORE, SLEEPING, COMMITTED);
        if (!document.kind().equals(KIND) || !possible.contains(document.state())) {
            throw Refusal.malformed("it holds no run");
        }
        StackReader reader = new StackReader(rules, document, handle);
        adopt(reader.frames());
        value = reader.result();
        owesCheckpoint = reader.beginsAnotherCall();
        loadedAs = owesCheckpoint ? BEFORE : document.state();
    }

    /** Suspends the running strand with a request, which must come through that strand's own {@code Run}. */
    public static void ask(Strand running, Object handle, Request request) {
        if (!(running instanceof RunStrand strand) || strand.handle != handle) {
            throw new IllegalStateException(handle + " was called from outside its own @Durable methods, or through a"
                    + " plain frame. Every method from the workflow to the call must be @Suspends and @Durable, and"
                    + " built with weft-compiler");
        }
        String lock = Locks.placeOfHeldLock();
        if (lock != null) {
            throw new IllegalStateException(handle + " was called while holding the lock that was taken at " + lock
                    + ". A run may go on in another process, without it. Take and release the lock inside one step");
        }
        if (ThreadLocals.anyIsSet()) {
            throw new IllegalStateException(
                    handle + " was called while its code had a ThreadLocal set. A run may go on in"
                            + " another process, without it. Keep the value in a variable, and set the ThreadLocal inside each step");
        }
        strand.request = request;
        strand.unwinding = true;
    }

    /** Runs on. Returns null at the end, after which {@link #takeObject} returns or throws the outcome. */
    @Nullable
    Request advance(Registration workflow) {
        if (!(request instanceof Request.Checkpoint)) {
            ThreadLocals.removeAll(); // What a step has left behind would not be there after a load.
        }
        request = CHECKPOINT;
        if (owesCheckpoint) {
            owesCheckpoint = false;
            return request;
        }
        body = workflow.body();
        boolean ended = top() == null ? begin() : proceed();
        return ended ? null : request;
    }

    @Root
    @Override
    protected @Nullable Object start() throws Exception {
        return Objects.requireNonNull(body).run(handle, takeObject());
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
        return StackWriter.write(rules, KIND, state, handle, top(), result);
    }

    String place() {
        Frame top = top();
        return top == null ? "" : Columns.text(StackWriter.place(top));
    }
}
