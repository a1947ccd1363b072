package dev.weft.net.internal.http;

import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.net.internal.http.ResponseWriter.Phase;
import dev.weft.net.internal.socket.ReadBuffer;
import dev.weft.net.internal.socket.TcpConnection;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseEncoder;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One HTTP connection, as one coroutine on its loop: read a request, call the handler, send the response, and again.
 * Pipelined requests are thus answered in order. Closing the socket cancels the coroutine. Confined to the loop.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class HttpSession {
    /**
     * How long to wait for the client to close first. Closing a socket that has unread input sends a reset, which can
     * make the client drop the last response.
     */
    private static final Duration LINGER = Duration.ofSeconds(2);

    /** What {@link #parseStart} returns when a request has begun, but its head is not complete. */
    private static final Object INCOMPLETE = new Object();

    final TcpConnection connection;
    private final Application<?> application;
    private final HttpLimits limits;
    private final RequestDecoder decoder;
    private final WriteQueue output;
    private final ResponseWriter writer;
    private final BodySender sender;
    private final IdleTimeout idle;
    private final ReadBuffer.Parser<Object> startParser = this::parseStart;

    private RequestBody body = RequestBody.EMPTY;
    private boolean stopping;

    /** Whether the last response was complete, and the kernel has all of it. */
    private boolean delivered;

    HttpSession(TcpConnection connection, Application<?> application, HttpLimits limits) {
        this.connection = connection;
        this.application = application;
        this.limits = limits;
        decoder = new RequestDecoder(connection.channel().pipeline().firstContext(), limits);
        output = new WriteQueue(connection.channel(), limits.idleTime());
        writer = new ResponseWriter(output, () -> stopping || body.hasFailed());
        sender = new BodySender(connection, writer, output);
        idle = new IdleTimeout(
                connection.channel().eventLoop(),
                limits.idleTime(),
                () -> connection.input().end(null));
    }

    /** Serves requests until the connection ends, and closes it. Given a refusal, it sends only that. */
    @Suspends
    void run(@Nullable Refusal refusal) {
        try {
            if (!connection.channel().isActive()) {
                return;
            }
            ChannelPipeline pipeline = connection.channel().pipeline();
            pipeline.addLast("encoder", new HttpResponseEncoder());
            connection
                    .inbound()
                    .whenPeerFinishes(() -> pipeline.addBefore(
                            "encoder",
                            "half-close",
                            new HalfCloseCheck(writer, output, limits.idleTime(), this::close)));
            boolean answered = refusal == null ? serveRequests() : refuse(null, refusal);
            output.awaitEmpty();
            delivered = writer.phase() == Phase.NOTHING;
            if (answered && !needsReset() && !connection.inbound().hasPeerFinished()) {
                Weft.timeoutOrNull(LINGER, this::linger);
            }
        } catch (IOException lost) {
            // The connection is lost. Any client can cause that, so it is not reported as a failure.
        } finally {
            close();
        }
    }

    /** Lets the request in progress finish, and takes no other. */
    void stopAfterRequest() {
        stopping = true;
        idle.expire();
    }

    /**
     * Answers requests in turn. Returns true if it stopped after a response, when the client may still be sending;
     * false if it stopped while waiting for a request.
     */
    @Suspends
    private boolean serveRequests() throws IOException {
        while (!stopping) {
            HttpRequest head = null;
            RequestData request;
            try {
                head = readHead();
                if (head == null) {
                    return false;
                }
                request = admit(head);
            } catch (Refusal refusal) {
                return refuse(head, refusal);
            }
            answer(application, request);
            if (!writer.keepsAlive() || !body.finish()) {
                break;
            }
            body = RequestBody.EMPTY;
        }
        return true;
    }

    /**
     * Reads a request's line and headers. Returns null if the input ends, or the idle time passes, before a request
     * begins. The header timeout is started only for a head that comes in pieces, so most requests need no timer.
     */
    @Suspends
    private @Nullable HttpRequest readHead() throws IOException {
        idle.start();
        Object start = connection.input().read(startParser);
        if (start != INCOMPLETE) {
            return (HttpRequest) start;
        }
        HttpRequest head = Weft.timeoutOrNull(limits.headerTime(), this::readRestOfHead);
        if (head == null) {
            throw new Refusal(408, "The request's headers did not come in time");
        }
        return head;
    }

    private @Nullable Object parseStart(ByteBuf bytes) {
        if (!RequestDecoder.skipBlankLines(bytes)) {
            return null;
        }
        idle.stop();
        HttpRequest head = decoder.head(bytes);
        return head != null ? head : INCOMPLETE;
    }

    @Suspends
    private HttpRequest readRestOfHead() throws IOException {
        HttpRequest head = connection.input().read(decoder::head);
        if (head == null) {
            throw new Refusal(400, "The connection ended before the request's headers did");
        }
        return head;
    }

    private RequestData admit(HttpRequest head) {
        boolean hasBody = decoder.isInBody();
        RequestRules.check(head, hasBody, limits);
        RequestTarget target = RequestTarget.parse(head.method(), head.uri());
        if (target.authority() != null) {
            // A proxy in front has routed by the target, so the handler must see that host (RFC 9112, section 3.2.2).
            head.headers().set("Host", target.authority());
        }
        if (hasBody) {
            body = new RequestBody(new RequestBody.Origin(connection, decoder, writer, limits));
        }
        writer.begin(head, hasBody);
        return new RequestData(head, target, body, connection.remoteAddress());
    }

    @Suspends
    private boolean refuse(@Nullable HttpRequest head, Refusal refusal) throws IOException {
        writer.begin(head, false);
        writer.closeAfterwards();
        sender.send(refusal.toResponse());
        return true;
    }

    @Suspends
    private <R> void answer(Application<R> user, RequestData data) throws IOException {
        R request = user.wrap(data);
        ResponseData response;
        try {
            response = user.handle(request);
        } catch (Throwable failure) {
            response = user.recover(request, failure);
        }
        try {
            sender.send(response);
        } catch (RuntimeException | Error failure) {
            ResponseData instead =
                    failure instanceof Refusal refusal ? refusal.toResponse() : user.recover(request, failure);
            if (writer.phase() == Phase.STATUS_LINE) {
                sender.send(instead);
            } else {
                writer.closeAfterwards();
            }
        }
    }

    /** Ends the output, and discards input until the client closes too. */
    @Suspends
    private void linger() throws IOException {
        connection.shutdownOutput();
        if (body.detach()) {
            connection.input().read(bytes -> {
                bytes.skipBytes(bytes.readableBytes());
                return null;
            });
        }
    }

    /**
     * Whether the body is delimited by the end of the connection and was cut short. An orderly close would then tell
     * the client that it is complete.
     */
    private boolean needsReset() {
        return writer.endsWithClose() && !delivered;
    }

    private void close() {
        idle.close();
        if (needsReset() && connection.channel().isOpen()) {
            // A linger time of zero makes the close a reset. Closing below the TLS handler skips its close_notify.
            connection.channel().config().setSoLinger(0);
            connection.channel().pipeline().firstContext().close();
        }
        connection.close();
    }
}
