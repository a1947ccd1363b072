package dev.weft.net;

import dev.weft.net.internal.socket.NettyTransport;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * How a {@link Network} talks to the operating system. The constants are in order of preference, and {@link
 * Network#shared()} takes the first that works.
 *
 * <pre>{@code
 * try (Network network = Network.open(Transport.preferred(), 1)) {
 *     System.out.println(network.transport() + " of " + Transport.available());
 * }
 * }</pre>
 */
public enum Transport {
    /** Linux's completion queues. Container runtimes often forbid them. */
    IO_URING(NettyTransport.IO_URING),
    /** Linux's readiness events. */
    EPOLL(NettyTransport.EPOLL),
    /** The readiness events of macOS. */
    KQUEUE(NettyTransport.KQUEUE),
    /** The JDK's selector, which works everywhere. */
    NIO(NettyTransport.NIO);

    private static final String PROPERTY = "weft.net.transport";

    final NettyTransport netty;

    Transport(NettyTransport netty) {
        this.netty = netty;
    }

    /** Returns the transports that work in this process, best first. */
    public static List<Transport> available() {
        return Arrays.stream(values()).filter(Transport::isAvailable).toList();
    }

    /**
     * Returns the transport that the system property {@code weft.net.transport} names, or else the best that works.
     *
     * @throws IllegalArgumentException if the property names no transport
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
        return netty.unavailabilityCause() == null;
    }
}
