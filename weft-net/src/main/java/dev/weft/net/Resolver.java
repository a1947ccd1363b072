package dev.weft.net;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;

/**
 * Looks up host names for a {@link Network}. It is called on {@link dev.weft.Dispatchers#io()}, so it may block. If the
 * connecting task is cancelled, the look-up runs on, and its result is dropped.
 *
 * <pre>{@code
 * Resolver everythingIsLocal = host -> List.of(InetAddress.getLoopbackAddress());
 * Network network = Network.open(Transport.preferred(), 1, everythingIsLocal);
 * }</pre>
 */
@FunctionalInterface
public interface Resolver {
    /** The addresses of a host, in the order in which to try them. */
    List<InetAddress> resolve(String host) throws UnknownHostException;

    /** The JDK's look-up, with its cache. */
    static Resolver system() {
        return host -> List.of(InetAddress.getAllByName(host));
    }
}
