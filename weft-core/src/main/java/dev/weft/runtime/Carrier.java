package dev.weft.runtime;

import dev.weft.internal.loader.ThreadSlots;
import dev.weft.internal.reflect.Mocks;
import java.lang.reflect.Proxy;
import org.jspecify.annotations.Nullable;

/**
 * A thread's slot for passing the strand across a virtual call, which keeps its source signature.
 *
 * <p>The caller offers its strand to one method of one receiver. The callee claims it only if it is that method of that
 * receiver and the call came straight to it. Anything in between, such as a proxy, could not save its frame, so the
 * callee then runs as if plain code had called it. {@code MethodIds} says how a method is identified.
 */
public final class Carrier {
    private static final long NONE = 0;
    private static final ThreadLocal<Carrier> CURRENT = ThreadSlots.withInitial(Carrier::new);

    private @Nullable Strand strand;
    private @Nullable Object receiver;
    private long method = NONE;

    private Carrier() {}

    /** A thread that holds its carrier in a field. Looking one up in a thread-local takes as long as the rest of a call. */
    public static class Host extends Thread {
        private final Carrier carrier = new Carrier();

        /** Makes a thread that inherits no thread-locals. */
        protected Host(String name, @Nullable Runnable loop) {
            super(null, loop, name, 0, false);
        }
    }

    /** Precedes every virtual call to a suspending method. */
    public static void offer(@Nullable Object receiver, Strand strand, long method) {
        Carrier carrier = strand.carrier;
        if (carrier == null) {
            strand.carrier = carrier = current();
        }
        // A carrier is long-lived, so a comparison costs less than the write barrier of a store in it.
        if (carrier.strand != strand) {
            carrier.strand = strand;
        }
        if (carrier.receiver != receiver) {
            carrier.receiver = receiver;
        }
        carrier.method = method;
    }

    /** Returns the strand that was offered to this method of {@code owner}, or null if the caller is plain. */
    public static @Nullable Strand claim(Object receiver, Class<?> owner, long method) {
        Carrier carrier = current();
        if (carrier.method != method || carrier.receiver != receiver) {
            return null;
        }
        carrier.method = NONE;
        if (Mocks.POSSIBLE && Mocks.isMock(receiver) && Mocks.isUnderAnswer(owner, PlainStrand::isTwin)) {
            return null;
        }
        Class<?> actual = receiver.getClass();
        return actual == owner || !PlainOverrides.intervene(actual, owner, method) ? carrier.strand : null;
    }

    public static Carrier current() {
        return Thread.currentThread() instanceof Host host ? host.carrier : CURRENT.get();
    }

    /** The receiver of the last offer. */
    public @Nullable Object receiver() {
        return receiver;
    }

    /**
     * Like {@link #claim} for a lambda's body, which cannot see its receiver; but if that is a {@link WovenLambda},
     * nothing runs between the offer and the body. The exception is a proxy that took all of a lambda's interfaces.
     *
     * @param woven whether {@link #receiver} is one. Each body makes that test itself, where the JIT sees only one class.
     *     Made here, it would search the class's interfaces on every call before Java 23.
     */
    public @Nullable Strand claimLambda(boolean woven, long wanted) {
        if (method != wanted || !woven || receiver instanceof Proxy) {
            return null;
        }
        method = NONE;
        return strand;
    }

    /** Lets go of the strand and receiver, so that a thread keeps no finished or abandoned coroutine alive. */
    void clear() {
        strand = null;
        receiver = null;
        method = NONE;
    }
}
