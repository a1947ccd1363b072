package dev.weft.net.internal.socket;

import dev.weft.Suspends;
import dev.weft.Weft;
import io.netty.channel.Channel;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * Records that a listening socket of this process holds a port. Closing a socket does not wait for the kernel to free
 * its port, so the next bind to that port waits for the claim to be released instead of failing.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class PortClaim {
    private static final Set<PortClaim> HELD = ConcurrentHashMap.newKeySet();

    private final CompletableFuture<Void> released = new CompletableFuture<>();
    private final BooleanSupplier closing;
    private volatile int port;

    /** The supplier tells whether the socket has been asked to close. */
    PortClaim(BooleanSupplier closing) {
        this.closing = closing;
    }

    /** Waits for the sockets of this process that are closing, and still have the port. */
    @Suspends
    static void awaitClosing(int port) {
        for (PortClaim claim : HELD) {
            if (claim.port == port && claim.closing.getAsBoolean()) {
                claim.awaitRelease();
            }
        }
    }

    /** Begins the hold, for a socket that is registered and about to be bound. */
    void begin(Channel socket, int wanted) {
        port = wanted;
        HELD.add(this);
        socket.closeFuture().addListener(closed -> releaseAfterNextPoll(socket));
    }

    /** Records the port that the operating system gave. */
    void boundTo(int actual) {
        port = actual;
    }

    @Suspends
    void awaitRelease() {
        Weft.await(released);
    }

    /**
     * Releases the claim from a timer. The JDK's selector keeps a closed socket's descriptor until its next poll, and a
     * loop always polls before it runs timers.
     */
    private void releaseAfterNextPoll(Channel socket) {
        socket.eventLoop().schedule(() -> {}, 0, TimeUnit.NANOSECONDS).addListener(ranOrCancelled -> {
            HELD.remove(this);
            released.complete(null);
        });
    }
}
