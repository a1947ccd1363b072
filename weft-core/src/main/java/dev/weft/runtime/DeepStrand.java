package dev.weft.runtime;

import dev.weft.internal.reflect.DeclaredMethods;
import dev.weft.internal.reflect.MethodIds;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The strand of {@code @Deep} recursion that has gone too deep for the thread's stack, or has left its class.
 *
 * <p>It suspends after every so many calls, which moves whatever is on the thread's stack to the heap, and goes straight
 * on. Counting calls, where depth would be exact, leaves nothing to do on a return or an exception.
 */
public final class DeepStrand extends Strand {
    private static final int CALLS_PER_RUN = 256;

    /** For each class of receiver, the class whose method a virtual call selects, by the method's identity. */
    private static final ClassValue<Map<Long, Class<?>>> SELECTED = new ClassValue<>() {
        @Override
        protected Map<Long, Class<?>> computeValue(Class<?> type) {
            return new ConcurrentHashMap<>();
        }
    };

    private int callsLeft = CALLS_PER_RUN;
    private boolean callingSuper;
    private boolean driven;
    private @Nullable Throwable mended;

    public DeepStrand(int abi) {
        AbiVersion.require(abi);
    }

    /** Refuses a class that release 0.1.0 wove. */
    public DeepStrand() {
        this(AbiVersion.UNVERSIONED);
    }

    @Override
    protected Object start() {
        throw new AssertionError("A deep method starts on its caller's stack");
    }

    /** Begins every deep method. */
    public static void enter(Strand strand) {
        if (--((DeepStrand) strand).callsLeft < 0) {
            strand.unwinding = true;
        }
    }

    /** Follows a tail call, which saves no frame. If the caller had one from before, it is dropped. */
    public static void afterTailCall(@Nullable Frame frame, Strand strand) {
        if (frame != null && strand.unwinding) {
            Frame callee = Objects.requireNonNull(strand.top);
            while (callee.caller != frame) {
                callee = Objects.requireNonNull(callee.caller);
            }
            callee.caller = frame.caller;
        }
    }

    /** Precedes {@code super.m()}, which goes straight to a method that is overridden. */
    public static void beforeSuperCall(Strand strand) {
        ((DeepStrand) strand).callingSuper = true;
    }

    /**
     * Returns the deep strand that was offered to this method of {@code owner}, or null. {@code @Deep} is not inherited, so
     * even in a woven class a plain override may stand between the caller and this method, and then the offer is refused.
     */
    public static @Nullable Strand claim(Object receiver, Class<?> owner, long method) {
        Class<?> actual = receiver.getClass();
        if (!(Carrier.claim(receiver, actual, method) instanceof DeepStrand strand)) {
            return null;
        }
        boolean direct = strand.callingSuper || actual == owner || selected(actual, method) == owner;
        strand.callingSuper = false;
        return direct ? strand : null;
    }

    private static Class<?> selected(Class<?> receiver, long method) {
        Map<Long, Class<?>> known = SELECTED.get(receiver);
        Class<?> found = known.get(method);
        if (found == null) {
            found = select(receiver, method);
            known.put(method, found);
        }
        return found;
    }

    /** The nearest class that implements the method; failing that, the most specific interface with a default for it. */
    private static Class<?> select(Class<?> receiver, long method) {
        Class<?> selected = null;
        for (Class<?> type : PlainOverrides.supertypes(receiver)) {
            if (implementsMethod(type, method) && (selected == null || takesPrecedence(type, selected))) {
                selected = type;
            }
        }
        return Objects.requireNonNullElse(selected, receiver);
    }

    private static boolean takesPrecedence(Class<?> type, Class<?> other) {
        return type.isInterface() == other.isInterface() ? other.isAssignableFrom(type) : other.isInterface();
    }

    private static boolean implementsMethod(Class<?> type, long method) {
        return Arrays.stream(DeclaredMethods.of(type))
                .anyMatch(each ->
                        !Modifier.isAbstract(each.getModifiers()) && MethodIds.of(each, AbiVersion.CURRENT) == method);
    }

    /** Drives the frames that the first run left to their end. */
    public void finish() {
        driven = true;
        suspended();
        do {
            callsLeft = CALLS_PER_RUN;
        } while (!proceed());
    }

    /** Whether a trace needs mending. One exception may meet a handler in each of a million frames. */
    boolean isUnmended(Throwable thrown) {
        boolean unmended = driven && thrown != mended;
        mended = thrown;
        return unmended;
    }

    /** The first run ended without suspending. */
    public void exit() {
        releaseCarrier();
    }
}
