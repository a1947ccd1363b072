package dev.weft.net.internal.socket;

import io.netty.channel.IoHandlerFactory;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.kqueue.KQueue;
import io.netty.channel.kqueue.KQueueIoHandler;
import io.netty.channel.kqueue.KQueueServerSocketChannel;
import io.netty.channel.kqueue.KQueueSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.ServerSocketChannel;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.channel.uring.IoUring;
import io.netty.channel.uring.IoUringIoHandler;
import io.netty.channel.uring.IoUringServerSocketChannel;
import io.netty.channel.uring.IoUringSocketChannel;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Netty's classes for each constant of the public {@code Transport}. */
public enum NettyTransport {
    IO_URING,
    EPOLL,
    KQUEUE,
    NIO;

    private static final String MULTISHOT_POLLS = "io.netty.iouring.pollAddMultishotEnabled";

    /** Returns the name as thread names and messages spell it. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Returns the reason why this transport does not work in this process, or null if it works. */
    public @Nullable Throwable unavailabilityCause() {
        return switch (this) {
            case IO_URING -> ioUringUnavailabilityCause();
            case EPOLL -> Epoll.unavailabilityCause();
            case KQUEUE -> KQueue.unavailabilityCause();
            case NIO -> null;
        };
    }

    /**
     * With multishot polls, Netty 4.2.21 misses a reset that arrives right behind data, and the reader waits for ever. They
     * can be switched off only for the whole process, and only before Netty first looks at io_uring.
     */
    private static @Nullable Throwable ioUringUnavailabilityCause() {
        System.getProperties().putIfAbsent(MULTISHOT_POLLS, "false");
        if (IoUring.isAvailable() && IoUring.isPollAddMultishotEnabled()) {
            return new IllegalStateException("Netty's multishot polls are on, and can miss a reset; start Java with -D"
                    + MULTISHOT_POLLS + "=false");
        }
        return IoUring.unavailabilityCause();
    }

    IoHandlerFactory handlers() {
        return switch (this) {
            case IO_URING -> IoUringIoHandler.newFactory();
            case EPOLL -> HalfCloseSafeEpoll.factory();
            case KQUEUE -> KQueueIoHandler.newFactory();
            case NIO -> NioIoHandler.newFactory();
        };
    }

    SocketChannel newSocket() {
        return switch (this) {
            case IO_URING -> new IoUringSocketChannel();
            case EPOLL -> new EpollSocketChannel();
            case KQUEUE -> new KQueueSocketChannel();
            case NIO -> new NioSocketChannel();
        };
    }

    ServerSocketChannel newServerSocket() {
        return switch (this) {
            case IO_URING -> new IoUringServerSocketChannel();
            case EPOLL -> new EpollServerSocketChannel();
            case KQUEUE -> new KQueueServerSocketChannel();
            case NIO -> new NioServerSocketChannel();
        };
    }
}
