package dev.weft.net;

import dev.weft.Cancelled;
import dev.weft.Suspends;
import dev.weft.net.internal.http.Application;
import dev.weft.net.internal.http.RequestData;
import dev.weft.net.internal.http.ResponseData;
import dev.weft.net.internal.util.Failures;
import java.util.Objects;
import java.util.function.BiConsumer;

/** Connects a user's handler and failure callback to the server, and decides which response a failure gets. */
record HandlerAdapter(HttpHandler handler, BiConsumer<Request, Throwable> onFailure) implements Application<Request> {
    private static final Response SERVER_ERROR = Response.of(500).text("Internal Server Error\n");

    @Override
    public Request wrap(RequestData request) {
        return new Request(request);
    }

    @Override
    @Suspends
    public ResponseData handle(Request request) throws Exception {
        return Objects.requireNonNull(handler.handle(request), "The handler returned null").data;
    }

    @Override
    public ResponseData recover(Request request, Throwable failure) {
        if (failure instanceof Cancelled cancelled) {
            throw cancelled;
        }
        if (Failures.unwrap(failure) instanceof HttpException refusal) {
            for (Throwable suppressed : refusal.getSuppressed()) {
                recover(request, suppressed);
            }
            return ResponseData.error(refusal.status(), refusal);
        }
        onFailure.accept(request, failure);
        return SERVER_ERROR.data;
    }
}
