package dev.weft.net;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.ssl.SslCloseCompletionEvent;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import java.nio.channels.ClosedChannelException;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** The end of a connection's pipeline: it turns Netty's events into calls on the {@link Inbox}. Confined to the loop. */
@SuppressWarnings("FutureReturnValueIgnored")
final class Receiver extends ChannelInboundHandlerAdapter {
    private final Inbox inbox;
    private final boolean secure;
    private boolean peerFinished;
    private @Nullable Runnable onPeerFinished;

    Receiver(Inbox inbox, boolean secure) {
        this.inbox = inbox;
        this.secure = secure;
    }

    /** Whether the peer has ended its output in good order. */
    boolean hasPeerFinished() {
        return peerFinished;
    }

    /** Runs the action when the peer ends its output in good order, or now if it has. */
    void whenPeerFinishes(Runnable action) {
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
            inbox.offer(bytes);
        } finally {
            bytes.release();
        }
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        if (inbox.wantsMore()) {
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
        inbox.end(null);
        if (onPeerFinished != null) {
            onPeerFinished.run();
            onPeerFinished = null;
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        inbox.end(Faults.ofSocket(cause));
        context.close();
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        inbox.end(new ClosedChannelException());
    }
}
