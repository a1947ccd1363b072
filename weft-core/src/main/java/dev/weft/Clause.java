package dev.weft;

import dev.weft.internal.channel.SelectClause;
import org.jspecify.annotations.Nullable;

/**
 * One thing that a {@link Select} may do, and the handler to run if it does. Making a clause has no effect. It is
 * immutable, and may be used again and again.
 *
 * <pre>{@code
 * Channel<String> inbox = Channel.unbounded();
 * Clause<String, RuntimeException> next = inbox.onReceive(message -> message);
 * String message = Select.of(next, Select.orElse(() -> "no mail"));
 * }</pre>
 *
 * @param <R> the handler's result
 * @param <E> what the handler may throw
 */
public sealed interface Clause<R extends @Nullable Object, E extends Throwable> permits SelectClause {}
