package dev.weft.net.internal.http;

import dev.weft.SuspendingConsumer;
import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.net.internal.socket.TcpConnection;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The body of one request. The handler may read it from any task, even one that outlives the handler. {@link #state}
 * allows one reader, and none after the response, so no reader can get bytes of the next request.
 */
public final class RequestBody {
    static final RequestBody EMPTY = new RequestBody(null);

    /**
     * Bounds chunk extensions, which do not count towards the body's limit (RFC 9112, section 7.1.1). The smallest chunk
     * needs five bytes of framing for its one byte.
     */
    private static final int MAX_FRAMING_PER_BYTE = 16;

    private enum State {
        UNREAD,
        READING,
        SPENT
    }

    /** Where a body that is not empty comes from. */
    record Origin(TcpConnection connection, RequestDecoder decoder, ResponseWriter writer, HttpLimits limits) {}

    private final @Nullable Origin origin;
    private final AtomicReference<State> state = new AtomicReference<>(State.UNREAD);
    private volatile boolean complete;
    private volatile boolean failed;

    /** How many bytes of content have been read. Guarded by the read buffer's monitor. */
    private long received;

    /** How many bytes have been read in all, with the chunks' framing. Guarded by the read buffer's monitor. */
    private long consumed;

    RequestBody(@Nullable Origin origin) {
        this.origin = origin;
        this.complete = origin == null;
    }

    /** Whether reading failed, in which case the start of the next request cannot be found. */
    boolean hasFailed() {
        return failed;
    }

    /**
     * Passes each piece of the body to {@code out} as it arrives. Cancellation ends the wait, and the body cannot be read
     * again.
     *
     * @throws Refusal if the body is too large, too slow, malformed or cut short
     */
    @Suspends
    public void read(SuspendingConsumer<byte[], RuntimeException> out) {
        Origin from = origin;
        if (from == null) {
            return;
        }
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
                    out.accept(piece);
                }
            }
        } finally {
            state.set(State.SPENT);
        }
    }

    /**
     * Prevents any further reader from starting. Returns false if one is still reading, and so may be using the
     * connection's read buffer.
     */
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
            } catch (Refusal tooLateToRefuse) {
                return false;
            }
        }
        return complete;
    }

    @Suspends
    private byte[] next(Origin from) {
        try {
            byte[] piece = Weft.timeoutOrNull(from.limits().idleTime(), () -> receive(from));
            if (piece == null) {
                throw new Refusal(408, "The rest of the body did not come in time");
            }
            return piece;
        } catch (Refusal refusal) {
            failed = true;
            throw refusal;
        }
    }

    @Suspends
    private byte[] receive(Origin from) {
        IOException lost = null;
        try {
            byte[] piece = from.connection().input().<byte[]>read(bytes -> parse(from, bytes));
            if (piece != null) {
                return piece;
            }
        } catch (IOException failure) {
            lost = failure;
        }
        throw (Refusal) new Refusal(400, "The connection ended before the body did").initCause(lost);
    }

    private byte @Nullable [] parse(Origin from, ByteBuf bytes) {
        int before = bytes.readableBytes();
        byte[] piece = from.decoder().piece(bytes);
        consumed += before - bytes.readableBytes();
        if (piece != null) {
            received += piece.length;
            if (received > from.limits().bodyBytes()) {
                throw from.limits().bodyTooLarge();
            }
            long allowance = (long) from.limits().lineBytes() + from.limits().headerBytes();
            if (consumed - received > allowance + MAX_FRAMING_PER_BYTE * received) {
                throw new Refusal(413, "The body's chunk extensions are too large for its content");
            }
            complete = !from.decoder().isInBody();
        }
        return piece;
    }
}
