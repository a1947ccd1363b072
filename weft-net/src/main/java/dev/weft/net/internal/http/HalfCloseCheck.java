package dev.weft.net.internal.http;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Distinguishes a client that has gone from one that has only ended its output and is waiting for its answer.
 *
 * <p>Both look the same, until something is sent: a socket that is gone answers with a reset, and the write after that
 * fails and closes the connection. So while the response is silent, this sends single bytes that change nothing:
 *
 * <ul>
 *   <li>before a status line, its first letters, which are always {@code HTTP/1.}; it then drops them from the real one;
 *   <li>before a chunk, leading zeros for its size.
 * </ul>
 *
 * <p>The bytes are sent at growing intervals. A client that stays half closed through the idle time, with nothing sent to it,
 * counts as gone. This joins the pipeline, below the encoder, only once the input has ended. Confined to the loop.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class HalfCloseCheck extends ChannelOutboundHandlerAdapter {
    private static final String STATUS_LINE = "HTTP/1.";
    private static final long FIRST_DELAY = TimeUnit.MILLISECONDS.toNanos(20);
    private static final int GROWTH = 3;

    private final ResponseWriter writer;
    private final WriteQueue output;
    private final long idleLimit;
    private final Runnable giveUp;

    private @Nullable Future<?> timer;

    // Since the last real write: nanoseconds passed, bytes sent early, and how many of those to drop from the next
    // write.
    private long silence;
    private int sent;
    private int toDrop;

    HalfCloseCheck(ResponseWriter writer, WriteQueue output, Duration idleLimit, Runnable giveUp) {
        this.giveUp = giveUp;
        this.writer = writer;
        this.output = output;
        this.idleLimit = TimeUnit.NANOSECONDS.convert(idleLimit);
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        schedule(context);
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        cancel();
    }

    @Override
    public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
        if (message instanceof ByteBuf bytes && bytes.isReadable()) {
            if (toDrop > 0) {
                bytes.skipBytes(toDrop);
            }
            toDrop = sent = 0;
            if (silence > 0) {
                silence = 0;
                cancel();
                schedule(context);
            }
        }
        context.write(message, promise);
    }

    /**
     * Appends a 1 to any zeros that were sent. Some clients would take zeros followed by the end of the stream for the
     * last chunk, and so a truncated body for a complete one.
     */
    @Override
    public void close(ChannelHandlerContext context, ChannelPromise promise) {
        if (sent > 0 && writer.phase() == ResponseWriter.Phase.CHUNK) {
            send(context, '1');
            sent = 0;
        }
        context.close(promise);
    }

    private void schedule(ChannelHandlerContext context) {
        long delay = Math.min(FIRST_DELAY + (GROWTH - 1) * silence, idleLimit - silence);
        timer = context.executor().schedule(() -> tick(context, delay), delay, TimeUnit.NANOSECONDS);
    }

    private void cancel() {
        if (timer != null) {
            timer.cancel(false);
        }
    }

    private void tick(ChannelHandlerContext context, long elapsed) {
        if (!context.channel().isActive()) {
            return;
        }
        if (output.isWaiting()) {
            // Real output is pending, and it will fail if the client has gone.
            schedule(context);
            return;
        }
        silence += elapsed;
        if (silence >= idleLimit) {
            giveUp.run();
            return;
        }
        schedule(context);
        if (sent < STATUS_LINE.length()) {
            switch (writer.phase()) {
                case STATUS_LINE -> send(context, STATUS_LINE.charAt(toDrop++));
                case CHUNK -> send(context, '0');
                default -> {}
            }
        }
    }

    private void send(ChannelHandlerContext context, char letter) {
        sent++;
        context.writeAndFlush(context.alloc().ioBuffer(1).writeByte(letter), context.voidPromise());
    }
}
