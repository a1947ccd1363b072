package dev.weft.net.internal.http;

import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.net.internal.socket.FutureWait;
import dev.weft.net.internal.util.Failures;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.socket.SocketChannel;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;

/**
 * An HTTP connection's queue of output: when to flush it, when to wait for it, and when to give up on a client that takes
 * none. Confined to the loop. A message is Netty's to release from the moment that it is passed in.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class WriteQueue {
    private final SocketChannel channel;
    private final Duration idleLimit;
    private boolean flushScheduled;
    private boolean waiting;

    WriteQueue(SocketChannel channel, Duration idleLimit) {
        this.channel = channel;
        this.idleLimit = idleLimit;
    }

    /** Queues a message. If it cannot be sent, the connection closes. */
    void add(Object message) {
        channel.write(message, channel.voidPromise());
    }

    void flush() {
        channel.flush();
    }

    /** Flushes once the coroutine has given up the loop, so that what it adds until then shares a system call. */
    void flushSoon() {
        if (!flushScheduled) {
            flushScheduled = true;
            channel.eventLoop().execute(() -> {
                flushScheduled = false;
                channel.flush();
            });
        }
    }

    /** Whether the coroutine is waiting for the client to take output. */
    boolean isWaiting() {
        return waiting;
    }

    /** Waits if the queue holds more than Netty's high-water mark of 64 KB. */
    @Suspends
    void awaitRoom() throws IOException {
        if (!channel.isWritable()) {
            awaitEmpty();
        }
    }

    @Suspends
    void awaitEmpty() throws IOException {
        await(channel.writeAndFlush(Unpooled.EMPTY_BUFFER));
    }

    @Suspends
    void transfer(FileTransfer file) throws IOException {
        await(channel.writeAndFlush(file, channel.newProgressivePromise().addListener(file)));
    }

    @Suspends
    private void await(ChannelFuture sent) throws IOException {
        waiting = true;
        try {
            while (!sent.isDone()) {
                long before = backlog();
                Weft.timeoutOrNull(idleLimit, () -> FutureWait.join(sent));
                if (!sent.isDone() && backlog() == before) {
                    throw new SocketTimeoutException("The client stopped reading");
                }
            }
        } finally {
            waiting = false;
        }
        if (!sent.isSuccess()) {
            throw Failures.ofSocket(sent.cause());
        }
    }

    /**
     * Returns a measure of the unsent output. It is only compared with itself: it changes whenever the kernel takes a
     * byte of a buffer or a file.
     */
    private long backlog() {
        ChannelOutboundBuffer queue = channel.unsafe().outboundBuffer();
        return queue == null ? 0 : queue.totalPendingWriteBytes() - queue.currentProgress();
    }
}
