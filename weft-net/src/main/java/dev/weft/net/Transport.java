package dev.weft.net;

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
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** How a {@link Network} talks to the operating system, in order of preference. */
public enum Transport {
    /** Linux's completion queues. Container runtimes often forbid them. */
    IO_URING,
    /** Linux's readiness events. */
    EPOLL,
    /** The readiness events of macOS. */
    KQUEUE,
    /** The JDK's selector, which works everywhere. */
    NIO;

    private static final String PROPERTY = "weft.net.transport";
    private static final String MULTISHOT_POLLS = "io.netty.iouring.pollAddMultishotEnabled";

    /** Those that work in this process, best first. */
    public static List<Transport> available() {
        return Arrays.stream(values()).filter(Transport::isAvailable).toList();
    }

    /**
     * The one that the system property {@code weft.net.transport} names, or else the best that works.
     *
     * @throws IllegalArgumentException if the property names none
     */
    public static Transport preferred() {
        String name = System.getProperty(PROPERTY);
        return Arrays.stream(values())
                .filter(each -> name == null ? each.isAvailable() : each.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(PROPERTY + " is \"" + name + "\", but must be one of "
                        + Arrays.toString(values()).toLowerCase(Locale.ROOT)));
    }

    /** Those that the shared network may take, best first. */
    static List<Transport> candidates() {
        return System.getProperty(PROPERTY) == null ? available() : List.of(preferred());
    }

    /** Whether this transport works in this process. */
    public boolean isAvailable() {
        return obstacle() == null;
    }

    @Nullable
    Throwable obstacle() {
        return switch (this) {
            case IO_URING -> ioUringObstacle();
            case EPOLL -> Epoll.unavailabilityCause();
            case KQUEUE -> KQueue.unavailabilityCause();
            case NIO -> null;
        };
    }

    /**
     * With multishot polls, Netty 4.2.21 misses a reset that arrives right behind data, and the reader waits for ever. They
     * can be switched off only for the whole process, and only before Netty first looks at io_uring.
     */
    private static @Nullable Throwable ioUringObstacle() {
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
            case EPOLL -> SteadyEpoll.factory();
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
