package dev.weft.net;

import dev.weft.Source;
import dev.weft.Suspends;
import dev.weft.net.internal.http.Refusal;
import dev.weft.net.internal.http.RequestData;
import java.net.InetSocketAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP request whose line and headers have arrived. Its body can be read once, until the response has been sent.
 *
 * <pre>{@code
 * HttpHandler handler = request -> {
 *     String name = request.method().equals("POST") ? request.text() : request.parameter("name");
 *     return Response.ok().text("Hello, " + name);
 * };
 * }</pre>
 */
public final class Request {
    private final RequestData data;

    Request(RequestData data) {
        this.data = data;
    }

    /**
     * The method, such as {@code GET}. Answer {@code HEAD} as you would {@code GET}: the server leaves the body out.
     */
    public String method() {
        return data.head().method().name();
    }

    /** The path and query, still percent-encoded. */
    public String target() {
        return data.target().encoded();
    }

    /**
     * The path, decoded as UTF-8. It may hold anything, {@code ..} included.
     *
     * @throws HttpException with status 400, if it is not UTF-8
     */
    public String path() {
        try {
            return data.target().path();
        } catch (Refusal refusal) {
            throw HttpException.from(refusal);
        }
    }

    /**
     * The first value of a query parameter, decoded as UTF-8; or null if there is none. A {@code +} is a space, and a
     * {@code %} that begins no escape stands for itself.
     *
     * @throws HttpException with status 400, if that value is not UTF-8
     */
    public @Nullable String parameter(String name) {
        List<String> values = parameters(name, 1);
        return values.isEmpty() ? null : values.get(0);
    }

    /**
     * Every value of a query parameter, in order, decoded as UTF-8. A {@code +} is a space, and a {@code %} that begins
     * no escape stands for itself.
     *
     * @throws HttpException with status 400, if one of them is not UTF-8
     */
    public List<String> parameters(String name) {
        return parameters(name, Integer.MAX_VALUE);
    }

    private List<String> parameters(String name, int limit) {
        try {
            return data.target().parameters(name, limit);
        } catch (Refusal refusal) {
            throw HttpException.from(refusal);
        }
    }

    /**
     * The first value of a header, whatever the case of its name; or null. If the request's target was an absolute URL,
     * {@code Host} is that URL's host and port.
     */
    public @Nullable String header(String name) {
        return data.head().headers().get(name);
    }

    /** Every value of a header, in order. */
    public List<String> headers(String name) {
        return List.copyOf(data.head().headers().getAll(name));
    }

    /** The names of the headers, as they were sent. */
    public List<String> headerNames() {
        return List.copyOf(data.head().headers().names());
    }

    /** The client's address. */
    public InetSocketAddress remoteAddress() {
        return data.remoteAddress();
    }

    /**
     * The body, piece by piece as it is wanted. A client that sent {@code Expect: 100-continue} is told to go on when the
     * source starts. It fails with an {@link HttpException} if the body is too large, stalls, or ends early.
     */
    public Source<byte[]> body() {
        return Source.of(out -> {
            try {
                data.body().read(out::yield);
            } catch (Refusal refusal) {
                throw HttpException.from(refusal);
            }
        });
    }

    /**
     * Waits for the whole body. Cancellation ends the wait, and the body cannot be read again.
     *
     * @throws HttpException if the body is too large, stalls, or ends early
     */
    @Suspends
    public byte[] bytes() {
        try {
            return data.bytes();
        } catch (Refusal refusal) {
            throw HttpException.from(refusal);
        }
    }

    /**
     * Waits for the whole body, and decodes it in the charset that its {@code Content-Type} declares, or else as UTF-8.
     * Cancellation ends the wait, and the body cannot be read again.
     *
     * @throws HttpException with status 415 if the charset is unknown or the body has a {@code Content-Encoding}, in
     *     which case {@link #bytes()} can still read it; with 400 if it is not valid in its charset; or if it is too
     *     large, stalls, or ends early
     */
    @Suspends
    public String text() {
        try {
            return data.text();
        } catch (Refusal refusal) {
            throw HttpException.from(refusal);
        }
    }

    @Override
    public String toString() {
        return method() + " " + target();
    }
}
