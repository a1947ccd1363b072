package dev.weft;

import dev.weft.runtime.Frameless;
import dev.weft.runtime.Root;
import dev.weft.runtime.Strand;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A stackful generator or coroutine is a stackless one whose body relays everything to and from a {@link Handoff}. So
 * states, transfers, successors and closing have one implementation.
 */
final class FiberDriver extends Stepper {
    /** The code of a generator of any element type. */
    interface Producer {
        void run(Handoff handoff) throws Exception;
    }

    private static final Cleaner CLEANER = Cleaner.create();

    private final boolean mayTransfer;

    private FiberDriver(Handoff handoff, boolean mayTransfer) {
        super(handoff, handoff);
        this.mayTransfer = mayTransfer;
    }

    static <I extends @Nullable Object, O extends @Nullable Object> FiberDriver coroutine(
            long stackBytes, Coroutine.StackfulBody<I, O> body) {
        Objects.requireNonNull(body, "body");
        @SuppressWarnings({"unchecked", "NullAway"})
        Handoff.Body run = (handoff, first) -> body.run(Fiber.enter(handoff), (I) first);
        return new FiberDriver(new Handoff(stackBytes, run), true);
    }

    static FiberDriver generator(Producer producer) {
        Handoff.Body run = (handoff, first) -> {
            Fiber.enter(handoff);
            producer.run(handoff);
            return null;
        };
        return new FiberDriver(new Handoff(FiberThreads.DEFAULT_STACK, run), false);
    }

    @Override
    Stepper copy() {
        throw new IllegalStateException("Cannot copy a stackful generator or coroutine, whose frames are on a thread's"
                + " stack. Make it with of(…) in place of stackful(…)");
    }

    @Root
    @Override
    protected @Nullable Object start() {
        return relay((Handoff) takeBody(), takeObject());
    }

    @Suspends
    private @Nullable Object relay(Handoff handoff, @Nullable Object first) {
        Cleaner.Cleanable abandonment = CLEANER.register(this, handoff::abandon);
        try {
            Object received = handoff.resume(first, null);
            while (!handoff.hasEnded()) {
                Object sent = null;
                Throwable thrown = null;
                try {
                    sent = passOn(handoff, received);
                } catch (Throwable atTheYield) {
                    thrown = atTheYield;
                }
                received = handoff.resume(sent, thrown);
            }
            return received;
        } finally {
            // If the resumer's own stack overflowed, the body has not ended, and this is its last chance to.
            handoff.abandon();
            abandonment.clean();
            Reference.reachabilityFence(this);
        }
    }

    @Suspends
    @Frameless
    private @Nullable Object passOn(Handoff handoff, @Nullable Object yielded) {
        Coroutine<?, ?> next = handoff.takeTransferee();
        Stepper stepper = Stepper.yielding(Strand.current(), handoff);
        if (next == null) {
            stepper.yieldBits(handoff.bits);
            stepper.yieldValue(yielded);
        } else if (mayTransfer) {
            stepper.transfer(next, yielded);
        } else {
            throw new IllegalStateException("A generator cannot transfer to a coroutine");
        }
        return null;
    }
}
