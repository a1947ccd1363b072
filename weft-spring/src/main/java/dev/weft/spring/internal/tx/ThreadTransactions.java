package dev.weft.spring.internal.tx;

import static java.util.Objects.requireNonNull;

import dev.weft.Blocking;
import dev.weft.SuspendingFunction;
import dev.weft.Weft;
import dev.weft.runtime.Strand;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.TransactionOperations;

/** Runs a body under the plain frames of a {@code TransactionTemplate}, which make its task keep its thread. */
public final class ThreadTransactions {
    /** Carries a checked exception through the template, which would otherwise log it and wrap it for good. */
    private static final class Checked extends RuntimeException {
        private static final long serialVersionUID = 1;

        Checked(Throwable cause) {
            super(cause);
        }
    }

    private ThreadTransactions() {}

    @Blocking
    @SuppressWarnings("NullAway") // The template returns what the body does.
    public static <T extends @Nullable Object, E extends Throwable> T execute(
            TransactionOperations template, SuspendingFunction<TransactionStatus, T, E> body) throws E {
        Weft.checkpoint();
        try {
            return template.execute(status -> {
                try {
                    return body.apply(status);
                } catch (RuntimeException | Error unchecked) {
                    throw unchecked;
                } catch (Throwable checked) {
                    throw new Checked(checked);
                }
            });
        } catch (Checked carrier) {
            throw Strand.<RuntimeException>rethrow(requireNonNull(carrier.getCause()));
        }
    }
}
