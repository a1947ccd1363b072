package dev.weft.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.Source;
import dev.weft.Suspends;
import io.netty.handler.codec.http.HttpRequest;
import java.io.ByteArrayOutputStream;
import java.net.InetSocketAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An HTTP request whose head has arrived. Its body can be read once, until the response has been sent. */
public final class Request {
    private final HttpRequest head;
    private final Target target;
    private final RequestBody body;
    private final InetSocketAddress remote;

    Request(HttpRequest head, Target target, RequestBody body, InetSocketAddress remote) {
        this.head = head;
        this.target = target;
        this.body = body;
        this.remote = remote;
    }

    /** Such as {@code GET}. Answer {@code HEAD} as you would {@code GET}: the server leaves the body out. */
    public String method() {
        return head.method().name();
    }

    /** The path and query, still percent-encoded. */
    public String target() {
        return target.encoded();
    }

    /** The path, decoded as UTF-8. It may hold anything, {@code ..} included. */
    public String path() {
        return target.path();
    }

    /** The first value of a query parameter, decoded; or null. */
    public @Nullable String parameter(String name) {
        List<String> values = parameters(name);
        return values.isEmpty() ? null : values.get(0);
    }

    /** Every value of a query parameter, decoded. */
    public List<String> parameters(String name) {
        return target.parameters(name);
    }

    /** The first value of a header, whatever the case of its name; or null. */
    public @Nullable String header(String name) {
        return head.headers().get(name);
    }

    /** Every value of a header, in order. */
    public List<String> headers(String name) {
        return List.copyOf(head.headers().getAll(name));
    }

    /** The names of the headers, as they were sent. */
    public List<String> headerNames() {
        return List.copyOf(head.headers().names());
    }

    /** The client's address. */
    public InetSocketAddress remoteAddress() {
        return remote;
    }

    /**
     * The body, piece by piece as it is wanted. A client that sent {@code Expect: 100-continue} is told to go on when the
     * source starts. It fails with an {@link HttpException} if the body is too large, stalls, or ends early.
     */
    public Source<byte[]> body() {
        return body.source();
    }

    /** Waits for the whole {@link #body()}. Cancellation ends the wait, and the body cannot be read again. */
    @Suspends
    public byte[] bytes() {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        body().forEach(all::writeBytes);
        return all.toByteArray();
    }

    /** Like {@link #bytes()}, as UTF-8. Cancellation ends the wait, and the body cannot be read again. */
    @Suspends
    public String text() {
        return new String(bytes(), UTF_8);
    }

    @Override
    public String toString() {
        return method() + " " + target();
    }
}
