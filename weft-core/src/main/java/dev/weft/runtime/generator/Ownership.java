package dev.weft.runtime.generator;

import org.jspecify.annotations.Nullable;

/**
 * Follows a generator from the method that makes it to the one that consumes it, to show that nothing else can reach it.
 * Such a generator may run its consumer from inside {@code yield}, since the consumer cannot then ask it for anything.
 *
 * <p>The compiler sees one class at a time. It calls {@link #made} or {@link #received} only for a generator that the
 * method keeps to itself or returns, and such a method calls {@link #returning} on all that it returns. The stamp that this
 * leaves counts only for a caller that called that very method, so code in between that might have kept the generator,
 * woven or not, breaks the proof.
 */
public final class Ownership {
    /** In place of a stamp, while one method has the only reference. */
    static final Class<?> HELD = Ownership.class;

    private Ownership() {}

    /** It is the result of {@code of}. */
    public static void made(@Nullable Steppable generator) {
        if (generator != null) {
            generator.returnedBy = HELD;
        }
    }

    /** It is the result of a virtual call. {@code method} is a constant, with the name and the descriptor. */
    public static void receivedFrom(Object receiver, @Nullable Steppable generator, String method) {
        received(generator, receiver.getClass(), method);
    }

    /** It is the result of a call to a method of this class. */
    @SuppressWarnings({"ReferenceEquality", "StringEquality"})
    public static void received(@Nullable Steppable generator, Class<?> owner, String method) {
        if (generator != null && generator.returnedBy == owner && generator.returnedFrom == method) {
            generator.returnedBy = HELD;
        }
    }

    /** A method of this class is returning it. Any older stamp goes, since the method may have got it from anywhere. */
    public static void returning(@Nullable Steppable generator, Class<?> owner, String method) {
        if (generator != null) {
            generator.returnedBy = generator.isUnshared() ? owner : null;
            generator.returnedFrom = method;
        }
    }
}
