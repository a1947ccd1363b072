package dev.weft.net;

import dev.weft.Source;
import dev.weft.Suspends;
import dev.weft.Weft;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The body of one request. The handler may read it from any task, and may even leak it; {@link #state} sees to it that
 * such a reader never meets the bytes of the next request.
 */
final class RequestBody {
    static final RequestBody EMPTY = new RequestBody(null);

    private enum State {
        UNREAD,
        READING,
        SPENT
    }

    /** Where a body that is not empty comes from. */
    record Origin(Connection connection, RequestDecoder decoder, ResponseWriter writer, HttpLimits limits) {}

    private final @Nullable Origin origin;
    private final AtomicReference<State> state = new AtomicReference<>(State.UNREAD);
    private volatile boolean complete;
    private volatile boolean failed;

    /** Under the inbox's monitor. */
    private long received;

    RequestBody(@Nullable Origin origin) {
        this.origin = origin;
        this.complete = origin == null;
    }

    /** Whether reading failed, so that nobody knows where the next request starts. */
    boolean hasFailed() {
        return failed;
    }

    Source<byte[]> source() {
        Origin from = origin;
        if (from == null) {
            return Source.from(List.of());
        }
        return Source.of(out -> {
            if (!state.compareAndSet(State.UNREAD, State.READING)) {
                throw new IllegalStateException("A request's body can be read once, until its response has been sent");
            }
            try {
                if (from.writer().owesContinue()) {
                    Weft.on(from.connection().dispatcher(), from.writer()::sendContinue);
                }
                while (!complete) {
                    byte[] piece = next(from);
                    if (piece.length > 0) {
                        out.yield(piece);
                    }
                }
            } finally {
                state.set(State.SPENT);
            }
        });
    }

    /** Lets nobody start to read this body. Returns false if someone is still at it, and so may be using the inbox. */
    boolean detach() {
        return state.compareAndExchange(State.UNREAD, State.SPENT) != State.READING || complete;
    }

    /** Ends the handler's access, and discards what it left unread. Returns true if the next request can now be read. */
    @Suspends
    boolean finish() {
        Origin from = origin;
        if (from == null) {
            return true;
        }
        if (detach() && !complete && !failed) {
            try {
                Weft.timeoutOrNull(from.limits().headerTime(), () -> {
                    while (!complete) {
                        next(from);
                    }
                });
            } catch (HttpException tooLateToRefuse) {
                return false;
            }
        }
        return complete;
    }

    @Suspends
    private byte[] next(Origin from) {
        try {
            byte[] piece = Weft.timeoutOrNull(from.limits().idleTime(), () -> read(from));
            if (piece == null) {
                throw new HttpException(408, "The rest of the body did not come in time");
            }
            return piece;
        } catch (HttpException refusal) {
            failed = true;
            throw refusal;
        }
    }

    @Suspends
    private byte[] read(Origin from) {
        IOException lost = null;
        try {
            byte[] piece = from.connection().inbox.<byte[]>read(bytes -> parse(from, bytes));
            if (piece != null) {
                return piece;
            }
        } catch (IOException failure) {
            lost = failure;
        }
        throw (HttpException) new HttpException(400, "The connection ended before the body did").initCause(lost);
    }

    private byte @Nullable [] parse(Origin from, ByteBuf bytes) {
        byte[] piece = from.decoder().piece(bytes);
        if (piece != null) {
            received += piece.length;
            if (received > from.limits().bodyBytes()) {
                throw from.limits().bodyTooLarge();
            }
            complete = !from.decoder().isInBody();
        }
        return piece;
    }
}
