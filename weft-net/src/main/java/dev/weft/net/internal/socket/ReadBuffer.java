package dev.weft.net.internal.socket;

import dev.weft.Awaitable;
import dev.weft.Handle;
import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.net.internal.util.Failures;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The bytes that a connection has received and nobody has read yet.
 *
 * <p>A read is a {@link Parser}, which is offered the bytes each time that there are more. It runs under this object's
 * monitor, as does cancellation, so a read either takes its bytes and returns or takes none. The monitor guards every
 * field, and is never held while a reader is resumed.
 *
 * <p>Netty's pooled buffers are only borrowed, for the length of {@link #offer}. What a waiting parser leaves of one is
 * copied to the heap, so nothing needs releasing later, and an idle connection holds no buffer here.
 *
 * <p>The socket is asked for one batch at a time, and only while a reader waits or less than {@link #READ_AHEAD} is held.
 */
public final class ReadBuffer {
    public static final int READ_AHEAD = 64 * 1024;

    public interface Parser<T> {
        /** Consumes a result from the front of {@code bytes}, or returns null for want of more. It keeps no view of them. */
        @Nullable
        T parse(ByteBuf bytes) throws IOException;
    }

    private final Channel channel;
    private ByteBuf held = Unpooled.EMPTY_BUFFER;
    private @Nullable Read<?> waiting;

    /** Whether the loop has stopped asking for input, so that the next reader must. */
    private boolean paused;

    private boolean ended;

    /** Why the input ended, unless the peer ended it in good order. */
    private @Nullable IOException failure;

    ReadBuffer(Channel channel) {
        this.channel = channel;
    }

    /** Consumes {@code count} bytes into a new array. */
    public static byte[] take(ByteBuf bytes, int count) {
        byte[] taken = new byte[count];
        bytes.readBytes(taken);
        return taken;
    }

    /** Returns the parser's result, or null if the input ends first. Cancellation ends the wait, and consumes nothing. */
    @Suspends
    public <T> @Nullable T read(Parser<T> parser) throws IOException {
        return Weft.await(new Read<>(parser)).outcome();
    }

    /** Runs a parser on the bytes that are held now, without waiting for more. */
    public synchronized <T> @Nullable T poll(Parser<T> parser) throws IOException {
        return parser.parse(held);
    }

    public synchronized int available() {
        return held.readableBytes();
    }

    /**
     * Passes newly received bytes to the waiting reader, and copies what it leaves. The caller still owns the buffer.
     */
    void offer(ByteBuf bytes) {
        Read<?> satisfied = null;
        synchronized (this) {
            if (ended) {
                return;
            }
            boolean inPlace = !held.isReadable();
            if (!inPlace) {
                hold(bytes);
            }
            if (waiting != null && waiting.attempt(inPlace ? bytes : held)) {
                satisfied = waiting;
                waiting = null;
            }
            hold(bytes);
            dropIfEmpty();
        }
        if (satisfied != null) {
            satisfied.resume();
        }
    }

    /** Called after each batch. Returns true if the loop should ask for another. */
    synchronized boolean wantsMore() {
        paused = !hasRoom();
        return !paused;
    }

    /**
     * Marks the end of the input. Bytes that are held can still be read; after them a read throws {@code reason}, or
     * returns null if there is none. Only the first call counts.
     */
    public void end(@Nullable IOException reason) {
        Read<?> unsatisfied;
        synchronized (this) {
            if (ended) {
                return;
            }
            ended = true;
            failure = reason;
            unsatisfied = waiting;
            waiting = null;
            if (unsatisfied != null) {
                unsatisfied.thrown = reason;
            }
        }
        if (unsatisfied != null) {
            unsatisfied.resume();
        }
    }

    /** Drops what is held, and makes every read fail. */
    void close(IOException reason) {
        end(reason);
        synchronized (this) {
            failure = reason;
            held.skipBytes(held.readableBytes());
            dropIfEmpty();
        }
    }

    private boolean hasRoom() {
        return !ended && (waiting != null || held.readableBytes() < READ_AHEAD);
    }

    private void hold(ByteBuf bytes) {
        if (!bytes.isReadable()) {
            return;
        }
        if (held.capacity() == 0) {
            held = Unpooled.buffer(bytes.readableBytes());
        } else if (held.writableBytes() < bytes.readableBytes()) {
            // Doubling the unread bytes, not the capacity, amortises growth and also shrinks the array after a huge
            // read.
            int needed = held.readableBytes() + bytes.readableBytes();
            ByteBuf old = held;
            held = Unpooled.buffer(Math.max(needed, 2 * old.readableBytes())).writeBytes(old);
            old.release();
        }
        held.writeBytes(bytes);
    }

    private void dropIfEmpty() {
        if (!held.isReadable()) {
            held.release();
            held = Unpooled.EMPTY_BUFFER;
        }
    }

    /**
     * Tries a read on the bytes that are held, and returns true if that completes it. Otherwise the read becomes the
     * waiting one, provided that its caller has suspended.
     */
    private boolean begin(Read<?> read) {
        boolean complete;
        boolean unpause;
        synchronized (this) {
            if (waiting != null) {
                throw new IllegalStateException("Another task is reading from this connection");
            }
            complete = read.attempt(held);
            dropIfEmpty();
            if (!complete && ended) {
                read.thrown = failure;
                return true;
            }
            if (!complete && read.handle != null) {
                waiting = read;
            }
            unpause = paused && hasRoom();
            paused &= !unpause;
        }
        if (unpause && !channel.eventLoop().isShuttingDown()) {
            channel.read();
        }
        return complete;
    }

    /** One read, with its result or failure. Its fields are guarded by the monitor until the reader is resumed. */
    private final class Read<T> implements Awaitable<Read<T>> {
        private final Parser<T> parser;
        private @Nullable Handle handle;
        private @Nullable T result;
        private @Nullable Throwable thrown;

        Read(Parser<T> parser) {
            this.parser = parser;
        }

        boolean attempt(ByteBuf bytes) {
            try {
                result = parser.parse(bytes);
            } catch (Throwable refusal) {
                thrown = refusal;
            }
            return result != null || thrown != null;
        }

        void resume() {
            if (handle != null) {
                handle.resume();
            }
        }

        @Nullable
        T outcome() throws IOException {
            if (thrown != null) {
                throw Failures.rethrow(thrown);
            }
            return result;
        }

        @Override
        public boolean isReady() {
            return begin(this);
        }

        @Override
        public void onSuspend(Handle reader) {
            handle = reader;
            if (begin(this)) {
                reader.resume();
            }
        }

        @Override
        public Read<T> onResume() {
            return this;
        }

        @Override
        public boolean onCancel() {
            synchronized (ReadBuffer.this) {
                boolean withdrawn = waiting == this;
                if (withdrawn) {
                    waiting = null;
                }
                return withdrawn;
            }
        }

        @Override
        public String toString() {
            return "input from " + channel.remoteAddress();
        }
    }
}
