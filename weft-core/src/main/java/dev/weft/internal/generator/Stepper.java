package dev.weft.internal.generator;

import dev.weft.Cancelled;
import dev.weft.internal.job.Failures;
import dev.weft.runtime.Code;
import dev.weft.runtime.Code.Resumer;
import dev.weft.runtime.Copies;
import dev.weft.runtime.Frame;
import dev.weft.runtime.PlainStrand;
import dev.weft.runtime.Strand;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The strand under a generator or a {@code Coroutine}: it runs on its caller's thread, from one yield to the next.
 *
 * <pre>
 * NEW ──▶ RUNNING ──▶ DONE          close() leads from any state but RUNNING to DONE
 *          ▲   │
 *   SUSPENDED ◀┴─▶ HOLDING ──▶ SUSPENDED     (a generator holds what it yielded until next() takes it)
 * </pre>
 */
public abstract class Stepper extends Strand {
    // Bytes, not an enum: the state changes three times an element, and storing a reference costs a barrier.
    public static final byte NEW = 0;
    public static final byte RUNNING = 1;
    static final byte SUSPENDED = 2;
    public static final byte HOLDING = 3;
    public static final byte DONE = 4;

    /** Like DONE, but a for-each closed it, which {@code value} names. Its user may not expect that, so using it throws. */
    static final byte CLOSED_BY_LOOP = 5;

    /**
     * The {@code out} or {@code self} that was handed to the body. It yields for this strand and no other. While the body of
     * another generator runs on this strand, it is that one's.
     */
    protected Object port;

    /** While a yield may call the consumer, that {@code Consumer}, or its kin for the generator's primitive type. */
    @Nullable
    Object consumer;

    private @Nullable Object body;
    boolean closing;
    boolean traversed;

    /** Whether {@link #runAhead} has done the step of the {@code resume} that is being called. */
    boolean ranAhead;

    public byte state = NEW;

    /** Set by a transfer, in which case the yielded value is for that coroutine and not for the resumer. */
    @Nullable
    CoroutineState transferee;

    protected Stepper(Object port, Object body) {
        this.port = port;
        this.body = body;
    }

    /** Makes a copy. It shares the port, which therefore means whichever of the two is running. */
    protected Stepper(Stepper original) {
        if (original.state == RUNNING) {
            throw new IllegalStateException("Cannot copy a generator or coroutine while it is running");
        }
        original.requireNotClosedByLoop();
        port = original.port;
        body = original.body;
        state = original.state;
        value = original.value;
        bits = original.bits;
        adopt(Copies.toRun(original.top()));
    }

    public abstract Stepper copy();

    /** Hands over the body, so that what it captured lives no longer than its frames need it. */
    protected final Object takeBody() {
        Object taken = Objects.requireNonNull(body);
        body = null;
        return taken;
    }

    /** Checks that {@code port} may yield from the running strand, which it returns. */
    public static Stepper yielding(Strand running, Object port) {
        if (running instanceof Stepper stepper && stepper.port == port && !stepper.closing) {
            return stepper;
        }
        throw cannotYield(running, port);
    }

    private static IllegalStateException cannotYield(Strand running, Object port) {
        if (running instanceof PlainStrand plain) {
            return new IllegalStateException("Cannot yield through " + plain.caller()
                    + ", which is a plain frame. " + plain.remedy() + ", or use"
                    + " the stackful form, which yields from under any frame");
        }
        if (running instanceof Stepper stepper && stepper.port == port) {
            return new IllegalStateException("Cannot yield while being closed");
        }
        return new IllegalStateException("Cannot yield for a generator or coroutine from outside its own body:"
                + " this out or self belongs to another one than that which is running");
    }

    public final void yieldValue(@Nullable Object yielded) {
        value = yielded;
        unwinding = true;
    }

    public final void yieldBits(long yielded) {
        bits = yielded;
        unwinding = true;
    }

    /** Makes the element that is about to be yielded throw when it is taken. */
    final void failElement(Throwable thrown) {
        failure = thrown;
    }

    /** Suspends in favour of {@code next}, which is to be resumed with {@code passed}. */
    public final void transfer(CoroutineState next, @Nullable Object passed) {
        next.requireResumable();
        transferee = next;
        yieldValue(passed);
    }

    /** Sets what the suspension point returns, or throws, when the body goes on. */
    final void deliver(@Nullable Object result, @Nullable Throwable thrown) {
        value = result;
        failure = thrown;
    }

    /** Runs a body that is NEW or SUSPENDED. Returns true if it yielded, and false if it ended. */
    final boolean step() {
        boolean fresh = state == NEW;
        state = RUNNING;
        boolean ended = true;
        try {
            ended = fresh ? begin() : proceed();
        } finally {
            state = ended ? DONE : SUSPENDED;
        }
        if (ended) {
            throwFailure();
        }
        return !ended;
    }

    /**
     * Runs a body that is SUSPENDED, by its {@link #nextResumer}. It is apart from {@link #step}, and has its own loop over
     * the frames of one method, because the JIT inlines only small methods, and only fifteen deep.
     */
    @SuppressWarnings("NullAway") // A suspended body has a frame.
    public final boolean stepBy(Resumer resumer, byte ifYielded) {
        state = RUNNING;
        boolean ended = true;
        try {
            Code code = top().code();
            do {
                ended = reenter(top(), resumer);
            } while (ended && top() != null && top().code() == code);
            ended = ended && proceed();
        } finally {
            state = ended ? DONE : ifYielded;
        }
        if (ended) {
            throwFailure();
        }
        return !ended;
    }

    private void throwFailure() {
        Throwable thrown = failure;
        if (thrown != null) {
            failure = null;
            throwUnlessAbsorbed(thrown);
        }
    }

    /** Passes on what a body threw, except for the {@link Cancelled} of a close. */
    final void throwUnlessAbsorbed(Throwable thrown) {
        Throwable left = closing ? Failures.absorb(thrown) : thrown;
        if (left != null) {
            throw Failures.propagate(left);
        }
    }

    /** The resumer that the next step will begin with; or null, if there is none or no step is due. */
    public final @Nullable Resumer nextResumer() {
        return state == SUSPENDED ? topResumer() : null;
    }

    /** Does the step of a {@link CoroutineState#resume}. Unless that was a plain yield, that method must do the rest. */
    public final boolean runAhead(Resumer resumer, @Nullable Object passed) {
        value = passed;
        if (stepBy(resumer, SUSPENDED) && transferee == null) {
            return true;
        }
        ranAhead = true;
        return false;
    }

    /** Makes sure that a generator holds its next element, if there is one. */
    public final boolean advance() {
        if (state == HOLDING) {
            return true;
        }
        if (state == RUNNING) {
            throw new IllegalStateException("The generator is already running");
        }
        if (state >= DONE) {
            requireNotClosedByLoop();
            return false;
        }
        if (!step()) {
            return false;
        }
        state = HOLDING;
        return true;
    }

    private void requireNotClosedByLoop() {
        if (state == CLOSED_BY_LOOP) {
            throw new IllegalStateException("This generator was closed when the for-each loop at " + value
                    + " was left early, because that loop took it straight from a call. To keep it open, put it in a"
                    + " variable and loop over that");
        }
    }

    /** Releases the next element, for {@link #takeObject} or {@link #takeBits}. */
    public final void release() {
        // advance() tests for HOLDING too. Repeating the test here gives it a branch profile of its own, so that in a
        // loop that calls hasNext() first, the JIT does not inline the body a second time.
        if (state != HOLDING && !advance()) {
            throw new NoSuchElementException("The generator has no more elements");
        }
        state = SUSPENDED;
    }

    /**
     * An iterable that gives this stepper once for each element, which the loop's body must take with {@link
     * #takeBits}. A for-each over it boxes nothing, and {@code copy} refuses it as it does any loop over a generator.
     */
    public final Iterable<Stepper> turns() {
        traverseOnce();
        return () -> new Iterator<>() {
            @Override
            public boolean hasNext() {
                return advance();
            }

            @Override
            public Stepper next() {
                release();
                return Stepper.this;
            }
        };
    }

    final @Nullable Object held(boolean primitive) {
        return primitive ? Long.valueOf(bits) : value;
    }

    /** Takes over frames and an element from a snapshot. */
    final void restore(byte restored, Frame innermost, @Nullable Object element, long elementBits) {
        adopt(innermost);
        state = restored;
        value = element;
        bits = elementBits;
    }

    public final void traverseOnce() {
        requireNotClosedByLoop();
        if (traversed) {
            throw new IllegalStateException(
                    "A generator is consumed once, and iterator() or stream() was already called on this one");
        }
        traversed = true;
    }

    /** Closes a generator on behalf of the for-each at {@code where}, unless it is running or has ended. */
    public final void closeByLoop(String where) {
        if (state != RUNNING && state < DONE) {
            try {
                close();
            } finally {
                state = CLOSED_BY_LOOP;
                value = where;
            }
        }
    }

    public final void close() {
        if (state == CLOSED_BY_LOOP) {
            return;
        }
        if (state == RUNNING) {
            throw new IllegalStateException("Cannot close a generator or coroutine while it is running");
        }
        if (state == SUSPENDED || state == HOLDING) {
            closing = true;
            deliver(null, new Cancelled("Closed"));
            step();
        }
        if (body instanceof FiberExchange unstarted) {
            unstarted.dropBody();
        }
        state = DONE;
        body = null;
        value = null;
    }
}
