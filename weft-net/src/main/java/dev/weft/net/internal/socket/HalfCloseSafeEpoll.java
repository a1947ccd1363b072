package dev.weft.net.internal.socket;

import io.netty.channel.IoHandle;
import io.netty.channel.IoHandler;
import io.netty.channel.IoHandlerContext;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.IoOps;
import io.netty.channel.IoRegistration;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollIoOps;

/**
 * Netty's epoll handler, kept from dropping a socket that is waiting for no event.
 *
 * <p>A socket is in that state once its peer has half-closed. Netty 4.2.21 then takes it out of the epoll set, but later
 * tries to modify its entry, so the first write that has to wait fails. A mask of {@code EPOLLET} alone keeps the entry
 * and asks for nothing; being edge-triggered, it cannot spin on a hang-up.
 */
record HalfCloseSafeEpoll(IoHandler epoll) implements IoHandler {
    static IoHandlerFactory factory() {
        IoHandlerFactory factory = EpollIoHandler.newFactory();
        return executor -> new HalfCloseSafeEpoll(factory.newHandler(executor));
    }

    @Override
    public IoRegistration register(IoHandle handle) throws Exception {
        return new Registration(epoll.register(handle));
    }

    @Override
    public void initialize() {
        epoll.initialize();
    }

    @Override
    public int run(IoHandlerContext context) {
        return epoll.run(context);
    }

    @Override
    public void prepareToDestroy() {
        epoll.prepareToDestroy();
    }

    @Override
    public void destroy() {
        epoll.destroy();
    }

    @Override
    public void wakeup() {
        epoll.wakeup();
    }

    @Override
    public boolean isCompatible(Class<? extends IoHandle> handleType) {
        return epoll.isCompatible(handleType);
    }

    private record Registration(IoRegistration entry) implements IoRegistration {
        @Override
        public long submit(IoOps ops) {
            return entry.submit(EpollIoOps.NONE.equals(ops) ? EpollIoOps.EPOLLET : ops);
        }

        @Override
        @SuppressWarnings("TypeParameterUnusedInFormals")
        public <T> T attachment() {
            return entry.attachment();
        }

        @Override
        public boolean isValid() {
            return entry.isValid();
        }

        @Override
        public boolean cancel() {
            return entry.cancel();
        }
    }
}
