package dev.weft.net.internal.socket;

import dev.weft.net.internal.util.Failures;
import io.netty.channel.Channel;
import io.netty.channel.ChannelException;
import io.netty.channel.ChannelFuture;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.util.concurrent.ImmediateEventExecutor;
import java.io.IOException;
import java.net.SocketException;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The event loops of one network, and the sockets that are registered with them. Any thread may use it. */
public final class SocketGroup implements AutoCloseable {
    private final NettyTransport transport;
    private final EventLoops loops;
    private final AtomicBoolean closed = new AtomicBoolean();

    /** The open sockets, for {@link #close}. It is null in a group that never closes, which need not track them. */
    private final @Nullable ChannelGroup sockets;

    public SocketGroup(NettyTransport transport, int threads, boolean closeable) {
        this.transport = transport;
        this.sockets = closeable ? new DefaultChannelGroup(ImmediateEventExecutor.INSTANCE, true) : null;
        this.loops = new EventLoops(transport, threads);
    }

    /** Returns one of the loops, each in turn. */
    public Executor nextLoop() {
        return loops.next();
    }

    /** Opens a socket of this group's transport. It is not yet registered with a loop. */
    <C extends Channel> C open(Function<NettyTransport, C> kind) throws IOException {
        try {
            return kind.apply(transport);
        } catch (ChannelException noSocket) {
            throw Failures.ofSocket(noSocket);
        }
    }

    /** Registers a socket with the next loop. An outgoing one stays on the caller's loop, if that is one of these. */
    ChannelFuture register(Channel socket, boolean outgoing) {
        ChannelFuture registered = (outgoing ? loops.nearest() : loops.next()).register(socket);
        if (sockets != null) {
            sockets.add(socket);
        }
        return registered;
    }

    boolean isClosed() {
        return closed.get();
    }

    void requireOpen() throws SocketException {
        if (isClosed()) {
            throw new SocketException("The network is closed");
        }
    }

    /** Closes every socket and then releases the loops, without waiting. It does nothing unless the group is closeable. */
    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public void close() {
        if (sockets != null && !closed.getAndSet(true)) {
            sockets.close().addListener(allClosed -> loops.release());
        }
    }
}
