package dev.weft.internal.generator;

import dev.weft.Suspends;
import dev.weft.runtime.Frameless;
import dev.weft.runtime.Root;
import dev.weft.runtime.Strand;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/**
 * A stackful generator or coroutine is a stackless one whose body relays everything to and from a {@link FiberExchange}. So
 * states, transfers, successors and closing have one implementation.
 */
public final class FiberStepper extends Stepper {

    private static final Cleaner CLEANER = Cleaner.create();

    private final boolean mayTransfer;

    private FiberStepper(FiberExchange exchange, boolean mayTransfer) {
        super(exchange, exchange);
        this.mayTransfer = mayTransfer;
    }

    public static Stepper coroutine(long stackBytes, FiberExchange.Body body) {
        return new FiberStepper(new FiberExchange(stackBytes, body), true);
    }

    public static Stepper generator(FiberExchange.Body body) {
        return new FiberStepper(new FiberExchange(FiberThreads.DEFAULT_STACK, body), false);
    }

    @Override
    public Stepper copy() {
        throw new IllegalStateException("Cannot copy a stackful generator or coroutine, whose frames are on a thread's"
                + " stack. Make it with of(…) in place of stackful(…)");
    }

    @Root
    @Override
    protected @Nullable Object start() {
        return relay((FiberExchange) takeBody(), takeObject());
    }

    @Suspends
    private @Nullable Object relay(FiberExchange exchange, @Nullable Object first) {
        Cleaner.Cleanable abandonment = CLEANER.register(this, exchange::abandon);
        try {
            Object received = exchange.resume(first, null);
            while (!exchange.hasEnded()) {
                Object sent = null;
                Throwable thrown = null;
                try {
                    sent = passOn(exchange, received);
                } catch (Throwable atTheYield) {
                    thrown = atTheYield;
                }
                received = exchange.resume(sent, thrown);
            }
            return received;
        } finally {
            // If the resumer's own stack overflowed, the body has not ended, and this is its last chance to.
            exchange.abandon();
            abandonment.clean();
            Reference.reachabilityFence(this);
        }
    }

    @Suspends
    @Frameless
    private @Nullable Object passOn(FiberExchange exchange, @Nullable Object yielded) {
        CoroutineState next = exchange.takeTransferee();
        Stepper stepper = Stepper.yielding(Strand.current(), exchange);
        if (next == null) {
            stepper.yieldBits(exchange.bits);
            stepper.yieldValue(yielded);
        } else if (mayTransfer) {
            stepper.transfer(next, yielded);
        } else {
            throw new IllegalStateException("A generator cannot transfer to a coroutine");
        }
        return null;
    }
}
