package dev.weft.net;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;

/** Looks up host names. It is called on {@link dev.weft.Dispatchers#io()}, so it may block. */
@FunctionalInterface
public interface Resolver {
    /** The addresses of a host, in the order in which to try them. */
    List<InetAddress> resolve(String host) throws UnknownHostException;

    /** The JDK's look-up, with its cache. */
    static Resolver system() {
        return host -> List.of(InetAddress.getAllByName(host));
    }
}
