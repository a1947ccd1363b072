package dev.weft.spring.internal.tx;

import dev.weft.ThreadContext;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/**
 * Makes a transaction that Spring binds to a thread, such as JDBC's or JPA's, belong to the task that began it. It leaves each
 * thread with that task, and comes back with it on the next.
 *
 * <p>A child cannot share the transaction's connection, so it only learns which transactions were open where it was started.
 * {@link GuardedDataSources} uses that to refuse its writes.
 */
public final class OpenTransactions implements ThreadContext<OpenTransactions.State> {
    private static final boolean HAS_TRANSACTIONS = ClassUtils.isPresent(
            "org.springframework.transaction.support.TransactionSynchronizationManager",
            OpenTransactions.class.getClassLoader());

    /** Null for a task that has inherited nothing and is no guest. A pooled thread then keeps nothing of this class. */
    private static final ThreadLocal<@Nullable Turn> TURN = new ThreadLocal<>();

    /** A list of transactions, innermost first. */
    record Inherited(OpenTransaction transaction, @Nullable Inherited outer) {}

    /** The transactions of a task: those that it was started inside, and its own. */
    record State(@Nullable Inherited inherited, @Nullable BoundState own) {}

    /**
     * What a thread knows of the task that it is running.
     *
     * @param guest whether the task is running inside a transaction that the thread already had, which it must leave there
     */
    private record Turn(@Nullable Inherited inherited, boolean guest) {}

    /** For {@link java.util.ServiceLoader}. */
    public OpenTransactions() {}

    /** An inherited transaction that is still open on a resource that passes the test, or null if there is none. */
    static @Nullable OpenTransaction on(Predicate<Object> resource) {
        for (Inherited each = inherited(); each != null; each = each.outer) {
            if (each.transaction.excludesThisThreadFrom(resource)) {
                return each.transaction;
            }
        }
        return null;
    }

    @Override
    public @Nullable State capture() {
        if (!HAS_TRANSACTIONS) {
            return null;
        }
        Inherited inherited = inherited();
        while (inherited != null && inherited.transaction.hasEnded()) {
            inherited = inherited.outer;
        }
        OpenTransaction own = OpenTransaction.ofThisThread();
        if (own != null && (inherited == null || inherited.transaction != own)) {
            inherited = new Inherited(own, inherited);
        }
        return inherited == null ? null : new State(inherited, null);
    }

    @Override
    public @Nullable State withdraw() {
        return hasOwn() && !BegunTransaction.isTiedToThisThread()
                ? new State(inherited(), BoundState.takeOffThisThread())
                : capture();
    }

    private static boolean hasOwn() {
        if (!HAS_TRANSACTIONS || !BoundState.isOnThisThread()) {
            return false;
        }
        Turn turn = TURN.get();
        return turn == null || !turn.guest;
    }

    private static @Nullable Inherited inherited() {
        Turn turn = TURN.get();
        return turn == null ? null : turn.inherited;
    }

    @Override
    public Runnable install(@Nullable State state) {
        boolean occupied = HAS_TRANSACTIONS && BoundState.isOnThisThread();
        if (state == null && !occupied) {
            return () -> {};
        }
        BoundState own = state == null ? null : state.own;
        BoundState threads = own != null && occupied ? BoundState.takeOffThisThread() : null;
        if (own != null) {
            own.putOnThisThread();
        }
        Turn before = TURN.get();
        TURN.set(new Turn(state == null ? null : state.inherited, occupied && own == null));
        return () -> {
            TURN.set(before);
            if (threads != null) {
                threads.putOnThisThread();
            }
        };
    }

    @Override
    public void finish(boolean abruptly) {
        if (hasOwn()) {
            BoundState.rollBackLeftovers(abruptly);
        }
    }
}
