package dev.weft.benchmarks.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.net.Transport;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.kqueue.KQueueIoHandler;
import io.netty.channel.kqueue.KQueueServerSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.uring.IoUring;
import io.netty.channel.uring.IoUringIoHandler;
import io.netty.channel.uring.IoUringServerSocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpHeadersFactory;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpHeadersFactory;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.HttpResponseEncoder;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.util.AsciiString;
import io.netty.util.ReferenceCountUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Locale;

/** A bare Netty handler, on the transport that Weft takes: constants made in advance, and no timeouts or back-pressure. */
@SuppressWarnings("FutureReturnValueIgnored")
public final class NettyServer extends ChannelInboundHandlerAdapter {
    private static final byte[] BODY = "Hello, World!".getBytes(UTF_8);
    private static final AsciiString LENGTH = new AsciiString(Integer.toString(BODY.length));
    private static final AsciiString TYPE = new AsciiString("text/plain; charset=utf-8");
    private static final HttpHeadersFactory HEADERS =
            DefaultHttpHeadersFactory.headersFactory().withValidation(false);

    public static void main(String[] args) throws InterruptedException {
        // Weft's own choice is not asked for, since that would change Netty's defaults.
        String transport = System.getProperty("weft.net.transport", IoUring.isAvailable() ? "io_uring" : "epoll");
        switch (Transport.valueOf(transport.toUpperCase(Locale.ROOT))) {
            case IO_URING -> serve(IoUringIoHandler.newFactory(), IoUringServerSocketChannel.class);
            case EPOLL -> serve(EpollIoHandler.newFactory(), EpollServerSocketChannel.class);
            case KQUEUE -> serve(KQueueIoHandler.newFactory(), KQueueServerSocketChannel.class);
            case NIO -> serve(NioIoHandler.newFactory(), NioServerSocketChannel.class);
        }
    }

    private static void serve(IoHandlerFactory transport, Class<? extends ServerChannel> type)
            throws InterruptedException {
        Channel server = new ServerBootstrap()
                .group(new MultiThreadIoEventLoopGroup(Runtime.getRuntime().availableProcessors(), transport))
                .channel(type)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        channel.pipeline()
                                .addLast(new HttpResponseEncoder(), new HttpRequestDecoder(), new NettyServer());
                    }
                })
                .bind(InetAddress.getLoopbackAddress(), 0)
                .sync()
                .channel();
        System.out.println(((InetSocketAddress) server.localAddress()).getPort());
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (message instanceof HttpRequest) {
            HttpHeaders headers = HEADERS.newHeaders()
                    .add(HttpHeaderNames.DATE, DateHeader.value())
                    .add(HttpHeaderNames.CONTENT_TYPE, TYPE)
                    .add(HttpHeaderNames.CONTENT_LENGTH, LENGTH);
            var response = new DefaultFullHttpResponse(
                    HttpVersion.HTTP_1_1,
                    HttpResponseStatus.OK,
                    Unpooled.wrappedBuffer(BODY),
                    headers,
                    EmptyHttpHeaders.INSTANCE);
            context.write(response, context.voidPromise());
        }
        ReferenceCountUtil.release(message);
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        context.flush();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        context.close();
    }
}
