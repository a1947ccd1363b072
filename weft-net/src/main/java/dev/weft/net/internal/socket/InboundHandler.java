package dev.weft.net.internal.socket;

import dev.weft.net.internal.util.Failures;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.ssl.SslCloseCompletionEvent;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import java.nio.channels.ClosedChannelException;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** The end of a connection's pipeline: it turns Netty's events into calls on the {@link ReadBuffer}. Confined to the loop. */
@SuppressWarnings("FutureReturnValueIgnored")
public final class InboundHandler extends ChannelInboundHandlerAdapter {
    private final ReadBuffer input;
    private final boolean secure;
    private boolean peerFinished;
    private @Nullable Runnable onPeerFinished;

    InboundHandler(ReadBuffer input, boolean secure) {
        this.input = input;
        this.secure = secure;
    }

    /** Whether the peer has ended its output in good order. */
    public boolean hasPeerFinished() {
        return peerFinished;
    }

    /** Runs the action when the peer ends its output in good order, or now if it has. */
    public void whenPeerFinishes(Runnable action) {
        if (peerFinished) {
            action.run();
        } else {
            onPeerFinished = action;
        }
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        context.read();
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf bytes = (ByteBuf) message;
        try {
            input.offer(bytes);
        } finally {
            bytes.release();
        }
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        if (input.wantsMore()) {
            context.read();
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof SslHandshakeCompletionEvent handshake && !handshake.isSuccess()) {
            exceptionCaught(context, handshake.cause());
        } else if (event instanceof SslCloseCompletionEvent closure && closure.isSuccess()) {
            finish();
        } else if (event instanceof ChannelInputShutdownEvent && !secure) {
            finish();
        } else if (event instanceof ChannelInputShutdownEvent && !peerFinished) {
            // Anyone on the path can end a TCP stream, so that alone does not show that all the data came.
            exceptionCaught(context, new SSLException("The peer closed the connection without ending its TLS session"));
        }
    }

    private void finish() {
        peerFinished = true;
        input.end(null);
        if (onPeerFinished != null) {
            onPeerFinished.run();
            onPeerFinished = null;
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        input.end(Failures.ofSocket(cause));
        context.close();
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        input.end(new ClosedChannelException());
    }
}
