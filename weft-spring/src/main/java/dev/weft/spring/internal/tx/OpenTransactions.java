package dev.weft.spring.internal.tx;

import dev.weft.ThreadContext;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/**
 * Tells each task which JDBC transactions were open where it was started. It cannot join those, since they are bound to
 * another thread; {@link GuardedDataSources} uses this to refuse its writes.
 */
public final class OpenTransactions implements ThreadContext<OpenTransactions.Inherited> {
    private static final boolean HAS_TRANSACTIONS = ClassUtils.isPresent(
            "org.springframework.transaction.support.TransactionSynchronizationManager",
            OpenTransactions.class.getClassLoader());

    private static final ThreadLocal<@Nullable Inherited> INHERITED = new ThreadLocal<>();

    /** A list of transactions, innermost first. */
    record Inherited(OpenTransaction transaction, @Nullable Inherited outer) {}

    /** For {@link java.util.ServiceLoader}. */
    public OpenTransactions() {}

    /** An inherited transaction that is still open on this data source and on another thread, or null if there is none. */
    static @Nullable OpenTransaction on(Object dataSource) {
        for (Inherited each = INHERITED.get(); each != null; each = each.outer) {
            if (each.transaction.excludesThisThreadFrom(dataSource)) {
                return each.transaction;
            }
        }
        return null;
    }

    @Override
    public @Nullable Inherited capture() {
        if (!HAS_TRANSACTIONS) {
            return null;
        }
        Inherited inherited = INHERITED.get();
        while (inherited != null && inherited.transaction.hasEnded()) {
            inherited = inherited.outer;
        }
        OpenTransaction own = OpenTransaction.ofThisThread();
        return own == null || (inherited != null && inherited.transaction == own)
                ? inherited
                : new Inherited(own, inherited);
    }

    @Override
    public Runnable install(@Nullable Inherited state) {
        Inherited before = INHERITED.get();
        if (state == before) {
            return () -> {};
        }
        INHERITED.set(state);
        return () -> INHERITED.set(before);
    }
}
