package dev.weft.net;

import dev.weft.Cancelled;
import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.net.ResponseWriter.Phase;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseEncoder;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One HTTP connection, as one coroutine on its loop: read a request, call the handler, send the response, and again.
 * Pipelined requests are thus answered in order. Closing the socket cancels the coroutine. Confined to the loop.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class HttpSession {
    /** Closing with input unread sends a reset, which could destroy the last response. This is how long it is put off. */
    private static final Duration LINGER = Duration.ofSeconds(2);

    private static final Response SERVER_ERROR = Response.of(500).text("Internal Server Error\n");
    private static final Object INCOMPLETE = new Object();

    /** What a server's sessions share. */
    record Service(HttpHandler handler, HttpLimits limits, BiConsumer<Request, Throwable> onFailure) {}

    final Connection connection;
    private final Service service;
    private final HttpLimits limits;
    private final RequestDecoder decoder;
    private final Outbox outbox;
    private final ResponseWriter writer;
    private final BodySender sender;
    private final IdleWatch idle;
    private final Inbox.Parser<Object> startParser = this::parseStart;

    private RequestBody body = RequestBody.EMPTY;
    private boolean retiring;

    /** Whether the last response was complete, and the kernel has all of it. */
    private boolean delivered;

    HttpSession(Connection connection, Service service) {
        this.connection = connection;
        this.service = service;
        limits = service.limits();
        decoder = new RequestDecoder(connection.channel.pipeline().firstContext(), limits);
        outbox = new Outbox(connection.channel, limits.idleTime());
        writer = new ResponseWriter(outbox, () -> retiring || body.hasFailed());
        sender = new BodySender(connection, writer, outbox);
        idle = new IdleWatch(connection.channel.eventLoop(), limits.idleTime(), () -> connection.inbox.end(null));
    }

    /** Serves the connection, or else gives it only the refusal; and closes it. */
    @Suspends
    void run(@Nullable HttpException refusal) {
        try {
            if (!connection.channel.isActive()) {
                return;
            }
            ChannelPipeline pipeline = connection.channel.pipeline();
            pipeline.addLast("encoder", new HttpResponseEncoder());
            connection.receiver.whenPeerFinishes(() ->
                    pipeline.addBefore("encoder", "probe", new Probe(writer, outbox, limits.idleTime(), this::close)));
            boolean answered = refusal == null ? serveRequests() : refuse(null, refusal);
            outbox.awaitEmpty();
            delivered = writer.phase() == Phase.NOTHING;
            if (answered && !needsReset() && !connection.receiver.hasPeerFinished()) {
                Weft.timeoutOrNull(LINGER, this::linger);
            }
        } catch (IOException lost) {
            // Any client can do this, and there is nobody to tell.
        } finally {
            close();
        }
    }

    /** Lets the request in progress finish, and takes no other. */
    void retire() {
        retiring = true;
        idle.expire();
    }

    /** Returns true if it ends after a response, so that the client may still be sending; false if it ends idle. */
    @Suspends
    private boolean serveRequests() throws IOException {
        while (!retiring) {
            HttpRequest head = null;
            Request request;
            try {
                head = readHead();
                if (head == null) {
                    return false;
                }
                request = admit(head);
            } catch (HttpException refusal) {
                return refuse(head, refusal);
            }
            answer(request);
            if (!writer.keepsAlive() || !body.finish()) {
                break;
            }
            body = RequestBody.EMPTY;
        }
        return true;
    }

    /** Null if no request begins before the idle time or the input ends. A head that comes whole needs no timer. */
    @Suspends
    private @Nullable HttpRequest readHead() throws IOException {
        idle.start();
        Object start = connection.inbox.read(startParser);
        if (start != INCOMPLETE) {
            return (HttpRequest) start;
        }
        HttpRequest head = Weft.timeoutOrNull(limits.headerTime(), this::readRestOfHead);
        if (head == null) {
            throw new HttpException(408, "The request's headers did not come in time");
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
        HttpRequest head = connection.inbox.read(decoder::head);
        if (head == null) {
            throw new HttpException(400, "The connection ended before the request's headers did");
        }
        return head;
    }

    private Request admit(HttpRequest head) {
        boolean hasBody = decoder.isInBody();
        RequestRules.check(head, hasBody, limits);
        Target target = Target.parse(head.method(), head.uri());
        if (hasBody) {
            body = new RequestBody(new RequestBody.Origin(connection, decoder, writer, limits));
        }
        writer.begin(head, hasBody);
        return new Request(head, target, body, connection.remoteAddress());
    }

    @Suspends
    private boolean refuse(@Nullable HttpRequest head, HttpException refusal) throws IOException {
        writer.begin(head, false);
        writer.closeAfterwards();
        sender.send(refusal.toResponse());
        return true;
    }

    @Suspends
    private void answer(Request request) throws IOException {
        Response response;
        try {
            response = Objects.requireNonNull(service.handler().handle(request), "The handler returned null");
        } catch (Throwable failure) {
            response = recover(request, failure);
        }
        try {
            sender.send(response);
        } catch (RuntimeException | Error failure) {
            Response instead = recover(request, failure);
            if (writer.phase() == Phase.STATUS_LINE) {
                sender.send(instead);
            } else {
                writer.closeAfterwards();
            }
        }
    }

    private Response recover(Request request, Throwable failure) {
        if (failure instanceof Cancelled cancelled) {
            throw cancelled;
        }
        Throwable real =
                failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
        if (real instanceof HttpException refusal) {
            for (Throwable suppressed : refusal.getSuppressed()) {
                recover(request, suppressed);
            }
            return refusal.toResponse();
        }
        service.onFailure().accept(request, failure);
        return SERVER_ERROR;
    }

    @Suspends
    private void linger() throws IOException {
        connection.shutdownOutput();
        if (body.detach()) {
            connection.inbox.read(bytes -> {
                bytes.skipBytes(bytes.readableBytes());
                return null;
            });
        }
    }

    /** Whether an orderly close would pass for the end of a body that the client does not have in full. */
    private boolean needsReset() {
        return writer.endsWithClose() && !delivered;
    }

    private void close() {
        idle.close();
        if (needsReset() && connection.channel.isOpen()) {
            // This sends a reset, and bypasses TLS's farewell.
            connection.channel.config().setSoLinger(0);
            connection.channel.pipeline().firstContext().close();
        }
        connection.close();
    }
}
