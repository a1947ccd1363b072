/** Sockets, files and an HTTP server for coroutines, on Netty. */
module dev.weft.net {
    requires transitive dev.weft;
    requires transitive io.netty.common;
    requires transitive io.netty.handler;
    requires io.netty.buffer;
    requires io.netty.codec;
    requires io.netty.codec.http;
    requires io.netty.transport;
    requires io.netty.transport.classes.epoll;
    requires io.netty.transport.classes.io_uring;
    requires io.netty.transport.classes.kqueue;
    requires io.netty.transport.unix.common;
    requires static org.jspecify;

    // These hold only native libraries, which Netty loads as resources. It cannot see them unless they are resolved.
    requires io.netty.transport.epoll.linux.aarch_64;
    requires io.netty.transport.epoll.linux.x86_64;
    requires io.netty.transport.io_uring.linux.x86_64;
    requires io.netty.transport.kqueue.osx.aarch_64;
    requires io.netty.transport.kqueue.osx.x86_64;

    exports dev.weft.net;
}
