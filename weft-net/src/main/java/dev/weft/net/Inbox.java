package dev.weft.net;

import dev.weft.Awaitable;
import dev.weft.Handle;
import dev.weft.Suspends;
import dev.weft.Weft;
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
final class Inbox {
    static final int READ_AHEAD = 64 * 1024;

    interface Parser<T> {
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

    Inbox(Channel channel) {
        this.channel = channel;
    }

    /** Returns the parser's result, or null if the input ends first. Cancellation ends the wait, and consumes nothing. */
    @Suspends
    <T> @Nullable T read(Parser<T> parser) throws IOException {
        return Weft.await(new Read<>(parser)).outcome();
    }

    /** Offers a parser what is here now. */
    synchronized <T> @Nullable T poll(Parser<T> parser) throws IOException {
        return parser.parse(held);
    }

    synchronized int available() {
        return held.readableBytes();
    }

    /** Takes newly received bytes. The caller keeps the buffer. */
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

    /** No more will come. What is held can still be read. The first call decides the reason. */
    void end(@Nullable IOException reason) {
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
            // A new array, twice what is needed: growth is amortised, and the room for one huge read is given back.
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

    /** Completes a read if it can, and otherwise queues it if it has a handle. Returns true if it is complete. */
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
                throw Faults.rethrow(thrown);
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
            synchronized (Inbox.this) {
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
