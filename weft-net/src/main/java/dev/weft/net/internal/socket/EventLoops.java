package dev.weft.net.internal.socket;

import dev.weft.internal.env.NonBlockingThread;
import io.netty.channel.EventLoop;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.FastThreadLocalThread;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A network's event loops.
 *
 * <p>An io_uring loop is never shut down, but kept, asleep, for the next network. Shutting one down can corrupt the C heap
 * and abort the JVM (Netty 4.2.21): a program that only starts and stops empty groups shows it within seconds. Netty frees
 * the buffer of the loop's eventfd read while that read may still be in flight, and the kernel then writes into it.
 */
final class EventLoops {
    private static final Queue<EventLoop> SPARE_RINGS = new ConcurrentLinkedQueue<>();

    /** A loop ends once it has had no work for this long, so that tasks whose sockets closed can unwind on it. */
    private static final int QUIET_MILLIS = 100;

    private static final int MAX_MILLIS = 2_000;

    private final NettyTransport transport;
    private final List<EventLoop> loops = new ArrayList<>();
    private final AtomicInteger turn = new AtomicInteger();

    EventLoops(NettyTransport transport, int count) {
        this.transport = transport;
        ThreadFactory threads = new DefaultThreadFactory("weft-net-" + transport.label(), true) {
            @Override
            protected Thread newThread(Runnable loop, String name) {
                return new LoopThread(threadGroup, loop, name);
            }
        };
        try {
            while (loops.size() < count) {
                EventLoop spare = transport == NettyTransport.IO_URING ? SPARE_RINGS.poll() : null;
                loops.add(
                        spare != null
                                ? spare
                                : new MultiThreadIoEventLoopGroup(1, threads, transport.handlers()).next());
            }
        } catch (RuntimeException failure) {
            release();
            throw failure;
        }
    }

    /** Weft refuses to let plain code wait on this thread, since that would stop every socket of the loop. */
    private static final class LoopThread extends FastThreadLocalThread implements NonBlockingThread {
        LoopThread(ThreadGroup group, Runnable loop, String name) {
            super(group, loop, name);
        }
    }

    EventLoop next() {
        return loops.get(Math.floorMod(turn.getAndIncrement(), loops.size()));
    }

    /** The loop that is running now, if it is one of these; otherwise the next. */
    EventLoop nearest() {
        for (EventLoop loop : loops) {
            if (loop.inEventLoop()) {
                return loop;
            }
        }
        return next();
    }

    /** Shuts the loops down, or keeps those of io_uring for the next network. It must be called only once. */
    @SuppressWarnings("FutureReturnValueIgnored")
    void release() {
        if (transport == NettyTransport.IO_URING) {
            SPARE_RINGS.addAll(loops);
        } else {
            for (EventLoop loop : loops) {
                // Shutting down cancels timers. Scheduling it lets those that are due run first, which PortClaim needs.
                Runnable shutDown = () -> loop.shutdownGracefully(QUIET_MILLIS, MAX_MILLIS, TimeUnit.MILLISECONDS);
                loop.schedule(shutDown, 0, TimeUnit.NANOSECONDS);
            }
        }
    }
}
