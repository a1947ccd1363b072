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

    exports dev.weft.net;
}
